//! Which cells of a picture show the table, and the parts of it that each come to rest by themselves.

use super::grid::Cells;
use crate::table::polygon;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use std::collections::BTreeSet;

/// A part is about 4 in square on a 6 ft table.
const PART_CELLS: isize = 8;
/// A hand is seen this far outside the table as it reaches in.
const MARGIN_IN: f64 = 1.0;
/// A cell this near one that is not watched is on the table's border, and a part's middle this near is by its edge.
const BORDER_CELLS: isize = 2;
const EDGE_CELLS: isize = 14;

/// By its column and row.
pub type Part = [isize; 2];
pub type Parts = BTreeSet<Part>;

#[derive(Default)]
pub struct Layout {
    pub size: (u32, u32),
    cells: Cells,
    is_watched: Vec<bool>,
    pub watched: Vec<usize>,
}

impl Layout {
    /// With a calibration it watches only the table, and not the people around it.
    pub fn new(size: (u32, u32), calibration: Option<&Calibration>) -> Self {
        let cells = Cells::over(size);
        let outline =
            calibration.filter(|it| it.image_size() == [size.0, size.1]).and_then(table_in_photo).unwrap_or_default();
        let middle = |index: usize| (index as f64 + 0.5) * f64::from(cells.side_px);
        let on_table = |cell: usize| {
            polygon::contains(&outline, TablePoint::new(middle(cell % cells.columns), middle(cell / cells.columns)))
        };
        let mut is_watched: Vec<_> = (0..cells.columns * cells.rows).map(on_table).collect();
        if !is_watched.contains(&true) {
            is_watched.fill(true);
        }
        Self { size, cells, watched: (0..is_watched.len()).filter(|cell| is_watched[*cell]).collect(), is_watched }
    }

    pub fn part_of(&self, cell: usize) -> Part {
        self.place(cell).map(|index| index / PART_CELLS)
    }

    pub fn share_of_table(&self, parts: &Parts) -> f64 {
        (parts.len() * PART_CELLS.pow(2) as usize) as f64 / self.watched.len() as f64
    }

    /// An arm cannot reach over the table without changing some of these.
    pub fn is_on_border(&self, cell: usize) -> bool {
        self.is_near_outside(self.place(cell), BORDER_CELLS)
    }

    pub fn is_by_edge(&self, part: Part) -> bool {
        self.is_near_outside(part.map(|index| index * PART_CELLS + PART_CELLS / 2), EDGE_CELLS)
    }

    /// Where in the picture the middle of these parts lies, in words.
    pub fn whereabouts(&self, parts: &Parts) -> &'static str {
        const NAMES: [[&str; 3]; 3] =
            [["top left", "top", "top right"], ["left", "middle", "right"], ["bottom left", "bottom", "bottom right"]];
        let third = |axis: usize, cells: usize| {
            let mean = parts.iter().map(|part| part[axis] as f64 + 0.5).sum::<f64>() / parts.len() as f64;
            ((3.0 * mean * PART_CELLS as f64 / cells as f64) as usize).min(2)
        };
        NAMES[third(1, self.cells.rows)][third(0, self.cells.columns)]
    }

    fn place(&self, cell: usize) -> [isize; 2] {
        [cell % self.cells.columns, cell / self.cells.columns].map(usize::cast_signed)
    }

    fn is_near_outside(&self, [column, row]: [isize; 2], reach: isize) -> bool {
        let is_watched = |column: isize, row: isize| {
            let (column, row) = (column.cast_unsigned(), row.cast_unsigned());
            column < self.cells.columns && row < self.cells.rows && self.is_watched[row * self.cells.columns + column]
        };
        [(-reach, 0), (reach, 0), (0, -reach), (0, reach)].iter().any(|(dx, dy)| !is_watched(column + dx, row + dy))
    }
}

/// These parts and all that touch them.
pub fn grown(parts: &Parts) -> Parts {
    parts.iter().flat_map(|&[column, row]| (0..9).map(move |n| [column + n % 3 - 1, row + n / 3 - 1])).collect()
}

/// These parts, and those of `others` that are joined to them.
pub fn joined(mut parts: Parts, others: &Parts) -> Parts {
    loop {
        let count = parts.len();
        parts.extend(&grown(&parts) & others);
        if parts.len() == count {
            return parts;
        }
    }
}

/// The table's corners and the middles of its sides, in pixels.
fn table_in_photo(calibration: &Calibration) -> Option<Vec<TablePoint>> {
    let [x, y] = calibration.size_in().map(|side| [-MARGIN_IN, side / 2.0, side + MARGIN_IN]);
    let pixel = |(column, row): (usize, usize)| {
        let pixel = calibration.image_from_table(TablePoint::new(x[column], y[row]), 0.0)?;
        Some(TablePoint::new(pixel.x, pixel.y))
    };
    [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)].into_iter().map(pixel).collect()
}
