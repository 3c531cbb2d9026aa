//! The corner cards and the chessboard as a true-size PDF.

use super::Chessboard;
use super::cards::{CARD_IN, MARKER_IN};
use super::markers::CODES;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

const POINTS_PER_INCH: f32 = 72.0;
/// Ten by seven of these leave a white margin on either paper.
const SQUARE_IN: f32 = 0.875;
const FONT: Name = Name(b"Text");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    pub fn size_in(self) -> [f64; 2] {
        match self {
            Self::A4 => [210.0 / 25.4, 297.0 / 25.4],
            Self::Letter => [8.5, 11.0],
        }
    }
}

/// Two pages: the four cards, then the chessboard.
pub fn targets_pdf(paper: Paper) -> Vec<u8> {
    let [catalog, tree, font] = [1, 2, 3].map(Ref::new);
    let pages = [(Ref::new(4), Ref::new(5), cards_page(paper)), (Ref::new(6), Ref::new(7), chessboard_page(paper))];
    let [width, height] = paper.size_in().map(|side| side as f32).map(|side| side * POINTS_PER_INCH);
    let mut pdf = Pdf::new();
    // Asks the print dialogue to start at actual size.
    pdf.catalog(catalog).pages(tree).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
    pdf.pages(tree).kids(pages.iter().map(|page| page.0)).count(pages.len() as i32);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    for (id, contents, sheet) in pages {
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
        page.resources().fonts().pair(FONT, font);
        page.finish();
        pdf.stream(contents, &sheet.content.finish());
    }
    pdf.finish()
}

/// A cell of a card. Its marker, with the black border, is columns and rows 0 to 5.
pub(super) fn is_white(id: usize, column: i32, row: i32) -> bool {
    match column.min(row).min(5 - column).min(5 - row) {
        ..0 => true,
        0 => false,
        _ => CODES[id] >> (15 - (row - 1) * 4 - (column - 1)) & 1 == 1,
    }
}

fn cards_page(paper: Paper) -> Sheet {
    const GAP_IN: f32 = 0.6;
    let mut sheet = Sheet::new(paper);
    let (card, cell) = (CARD_IN as f32, MARKER_IN as f32 / 6.0);
    let left = (paper.size_in().map(|side| side as f32)[0] - 2.0 * card - GAP_IN) / 2.0;
    sheet.text([left, 0.9], 14.0, "tablesight corner cards");
    sheet.text(
        [left, 1.2],
        9.5,
        "Print at actual size on matt paper, and cut along the grey lines, keeping the white borders.",
    );
    sheet.text(
        [left, 1.4],
        9.5,
        "Lay card 0 flush in one corner of the table, then 1, 2 and 3 clockwise. Any way round will do.",
    );
    for (id, [column, row]) in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].into_iter().enumerate() {
        let [x, y] = [left + column * (card + GAP_IN), 2.0 + row * (card + GAP_IN)];
        sheet.content.set_stroke_gray(0.7).set_line_width(0.3);
        sheet.rect([x, y], [card, card]).stroke();
        for index in 0..36 {
            let (column, row) = (index % 6, index / 6);
            if !is_white(id, column, row) {
                sheet.rect([x + cell * (column + 1) as f32, y + cell * (row + 1) as f32], [cell, cell]);
            }
        }
        // One fill for all the cells leaves no hairlines between them.
        sheet.content.fill_nonzero().set_fill_gray(0.6);
        sheet.text([x + 0.08, y + card - 0.07], 7.0, &format!("card {id}"));
        sheet.content.set_fill_gray(0.0);
    }
    sheet.ruler([left, 9.3]);
    sheet
}

fn chessboard_page(paper: Paper) -> Sheet {
    let mut sheet = Sheet::new(paper);
    let [rows, columns] = Chessboard::PRINTED.0.map(|corners| corners + 1);
    let [width, height] = paper.size_in().map(|side| side as f32);
    let [left, top] = [(width - columns as f32 * SQUARE_IN) / 2.0, (height - rows as f32 * SQUARE_IN) / 2.0];
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        if (column + row) % 2 == 0 {
            sheet.rect([left + column as f32 * SQUARE_IN, top + row as f32 * SQUARE_IN], [SQUARE_IN; 2]);
        }
    }
    sheet.content.fill_nonzero().set_fill_gray(0.4);
    let caption = format!(
        "tablesight chessboard: {} inner corners, 7/8 in squares. Fix it to something flat.",
        Chessboard::PRINTED
    );
    sheet.text([left, height - 0.45], 9.0, &caption);
    sheet
}

/// A page measured in inches from its top left.
struct Sheet {
    content: Content,
    height_in: f32,
}

impl Sheet {
    fn new(paper: Paper) -> Self {
        Self { content: Content::new(), height_in: paper.size_in().map(|side| side as f32)[1] }
    }

    fn rect(&mut self, [left, top]: [f32; 2], [width, height]: [f32; 2]) -> &mut Content {
        let [x, y, width, height] =
            [left, self.height_in - top - height, width, height].map(|inches| inches * POINTS_PER_INCH);
        self.content.rect(x, y, width, height)
    }

    fn text(&mut self, [left, baseline]: [f32; 2], points: f32, text: &str) {
        let [x, y] = [left, self.height_in - baseline].map(|inches| inches * POINTS_PER_INCH);
        self.content.begin_text().set_font(FONT, points).next_line(x, y).show(Str(text.as_bytes())).end_text();
    }

    fn ruler(&mut self, [left, top]: [f32; 2]) {
        self.rect([left, top], [6.0, 0.01]);
        for inch in 0..=6 {
            self.rect([left + inch as f32 - 0.005, top], [0.01, 0.15]);
        }
        self.content.fill_nonzero();
        self.text(
            [left, top + 0.35],
            9.5,
            "At actual size this line is 6 in (152.4 mm). A few percent either way does no harm.",
        );
    }
}
