//! Marks for the table itself: its scenery, its grid, and lines at a distance from a base.

use super::labels::Bounds;
use super::mark::{Anchor, Form, Ink, Mark, Pen, Spot};
use super::words::length;
use crate::measure::bearing_deg;
use crate::record::State;
use crate::table::{Base, Footprint, Piece, polygon};
use crate::units::PixelPoint;
use crate::units::{LengthUnit, TablePoint, sentence};
use crate::vision::calib::Calibration;
use crate::vision::map::Mapped;

/// What stands of every piece, faintly, the smoke and the objectives.
pub fn scenery(state: &State) -> Vec<Mark> {
    let terrain = &state.terrain;
    let remains = |it: &Piece| -> Vec<_> {
        let part = |outline| piece(&Piece { outline, ..it.clone() }, terrain.foot_of(it), Pen::Faint(1.5), Ink::Plain);
        state.battle.remains(it).into_iter().flat_map(part).collect()
    };
    let pieces = terrain.pieces().iter().flat_map(remains);
    let smoke =
        state.battle.smoke().iter().map(|it| Mark::area(&Footprint::round(it.at, it.diameter_in), 0.0, Ink::Plain));
    pieces.chain(smoke).map(|mark| mark.faded(0.4)).chain(objectives(state)).collect()
}

/// Each in the colour of the side that holds it, with the ground that it is held from.
pub fn objectives(state: &State) -> Vec<Mark> {
    let Some(scenario) = state.scenario() else { return Vec::new() };
    let marks = |((at, holder), number): ((TablePoint, Option<usize>), u32)| {
        let (ink, spot) = (holder.map_or(Ink::Plain, Ink::Side), Spot::on_ground(at, &state.terrain));
        let held_from =
            Base::declared(Footprint::round(at, 2.0 * scenario.victory.reach.inches().max(0.1)), spot.height_in);
        let label = Mark::label(Anchor::Near(spot), format!("Objective {number}"), 15.0, ink);
        [Mark::rim(&held_from, Pen::Dashed(2.0), ink), Mark::dot(spot, ink), label]
    };
    scenario.objectives.iter().copied().zip(state.holders()).zip(1..).flat_map(marks).collect()
}

/// A solid piece is drawn at its top, which is what the camera sees of it, with its foot fainter.
pub fn piece(piece: &Piece, foot_in: f64, pen: Pen, ink: Ink) -> Vec<Mark> {
    let top_in = foot_in + piece.kind.outlined_at(piece.height_in);
    let mut marks = Vec::new();
    if top_in > foot_in + 0.3 && !matches!(pen, Pen::Faint(_)) {
        let upright = |&at| Mark::line(vec![Spot::new(at, foot_in), Spot::new(at, top_in)], Pen::Faint(1.5), ink);
        let foot = Mark::ring(&piece.outline, foot_in, Pen::Faint(1.5), ink);
        marks.extend(piece.outline.iter().map(upright).chain([foot]).map(|mark| mark.faded(0.7)));
    }
    marks.push(Mark::ring(&piece.outline, top_in, pen, ink));
    marks.extend(piece.openings_on_walls().map(|opening| Mark::dot(Spot::new(opening.at, top_in), ink)));
    marks
}

/// A piece with its name on it, and its height if that is not the usual one.
pub fn named_piece(it: &Piece, foot_in: f64, ink: Ink, unit: LengthUnit) -> Vec<Mark> {
    let centre = polygon::bounding_circle(&it.outline).0;
    let is_strip = it.kind.usual_width_in().is_some() || !it.contains(centre);
    let on_it = if is_strip { polygon::nearest_on_outline(&it.outline, centre) } else { centre };
    let middle = Spot::new(on_it, foot_in + it.kind.outlined_at(it.height_in));
    let is_usual = it.height_in == it.kind.usual_height_in();
    let height = if is_usual { String::new() } else { format!(", {}", length(it.height_in, unit)) };
    let name = Mark::label(
        if is_strip { Anchor::Near(middle) } else { Anchor::At(middle) },
        sentence(it.label()) + &height,
        14.0,
        ink,
    );
    [piece(it, foot_in, Pen::Solid(2.0), ink), vec![name]].concat()
}

/// A map that has just been made: its terrain, what too few photos show, and the side that each photo is from.
pub fn mapped(Mapped { table, terrain, struck_out, unseen, viewpoints, .. }: &Mapped, unit: LengthUnit) -> Vec<Mark> {
    let [width, depth] = table.size_in();
    let unseen = unseen.iter().map(|square| Mark::new(Form::Area(Spot::level(square, 0.0)), Ink::Shade).faded(0.6));
    let at_edge = |at: &TablePoint| TablePoint::new(at.x.min(width - 0.5).max(0.5), at.y.min(depth - 0.5).max(0.5));
    let viewpoints = viewpoints.iter().map(|at| Mark::dot(Spot::new(at_edge(at), 0.0), Ink::Accent));
    let pieces = terrain.pieces().iter().flat_map(|it| named_piece(it, terrain.foot_of(it), Ink::Plain, unit));
    let struck_out = struck_out.iter().flat_map(|it| piece(it, 0.0, Pen::Dashed(1.5), Ink::Bad));
    unseen.chain(viewpoints).chain(struck_out).chain(pieces).collect()
}

/// A line every inch, a bolder and numbered one every six, and any real edges with their lengths in `unit`.
pub fn grid(calibration: &Calibration, unit: LengthUnit) -> Vec<Mark> {
    let (size_in, mut marks) = (calibration.size_in(), Vec::new());
    for (axis, [side_in, other_in]) in [size_in, [size_in[1], size_in[0]]].into_iter().enumerate() {
        let spot = |along: f64, across: f64| Spot::new([[along, across], [across, along]][axis].into(), 0.0);
        let line = |along: f64, pen, ink| Mark::line(vec![spot(along, 0.0), spot(along, other_in)], pen, ink);
        for inch in 1..side_in.ceil() as u32 {
            if inch % 6 == 0 {
                marks.push(line(inch.into(), Pen::Faint(1.5), Ink::Accent).faded(0.85));
                marks.push(Mark::label(Anchor::At(spot(inch.into(), 0.0)), format!("{inch} in"), 15.0, Ink::Accent));
            } else {
                marks.push(line(inch.into(), Pen::Faint(1.0), Ink::Plain).faded(0.35));
            }
        }
        if calibration.has_table_edges() {
            marks.extend([0.0, side_in].map(|edge| line(edge, Pen::Solid(2.0), Ink::Accent)));
            marks.push(Mark::label(
                Anchor::At(spot(side_in / 2.0, other_in)),
                length(side_in, unit),
                24.0,
                Ink::Accent,
            ));
        }
    }
    marks
}

/// The top left and bottom right of the part of the photo that shows the table, with a little room around it.
pub fn table_area(calibration: &Calibration) -> [PixelPoint; 2] {
    let ([width, depth], [across, down]) = (calibration.size_in(), calibration.image_size().map(f64::from));
    let corners = [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]];
    let table = Bounds::around(corners.into_iter().filter_map(|it| calibration.image_from_table(it.into(), 0.0)));
    let with_room = |table: Bounds| {
        let room = 0.03 * table.half[0].max(table.half[1]);
        [-1.0, 1.0].map(|way| {
            let PixelPoint { x, y } = table.at(way, way);
            PixelPoint::new((x + way * room).clamp(0.0, across), (y + way * room).clamp(0.0, down))
        })
    };
    // A small rectangle, such as a sheet of paper, only gives the scale, and the troops stand around it.
    let is_large = |[low, high]: &[PixelPoint; 2]| (high.x - low.x) * (high.y - low.y) > 0.15 * across * down;
    let shown = table.filter(|_| calibration.has_table_edges()).map(with_room).filter(is_large);
    shown.unwrap_or([PixelPoint::default(), PixelPoint::new(across, down)])
}

/// How far a base's centre is from the table's first two edges.
pub fn from_edges(base: &Base, unit: LengthUnit) -> Vec<Mark> {
    let at = base.footprint.at;
    let tape = |edge: TablePoint| {
        let middle = Anchor::At(Spot::new(edge.towards(at, 0.5), 0.0));
        let label = Mark::label(middle, length(edge.distance_to(at), unit), 20.0, Ink::Plain);
        [Mark::path(&[edge, at], 0.0, Pen::Solid(2.0), Ink::Plain), label]
    };
    [TablePoint::new(0.0, at.y), TablePoint::new(at.x, 0.0)].into_iter().flat_map(tape).collect()
}

/// The line `inches` from a base's rim, where it is on the table. Its label goes `turn_deg` off the way to the middle.
pub fn contour(
    base: &Base,
    inches: f64,
    table_in: [f64; 2],
    pen: Pen,
    ink: Ink,
    label: &str,
    turn_deg: f64,
) -> Vec<Mark> {
    let on_table =
        |point: &TablePoint| (0.0..=table_in[0]).contains(&point.x) && (0.0..=table_in[1]).contains(&point.y);
    let facing = bearing_deg(base.footprint.at, table_in.map(|side| side / 2.0).into()) + turn_deg;
    let points: Vec<_> =
        (-180..=180).map(|degrees| out_from(&base.footprint, inches, facing + f64::from(degrees))).collect();
    let runs = points.split(|point| !on_table(point)).filter(|run| run.len() > 1);
    let ahead = points.iter().zip(-180_i32..).filter(|(point, _)| on_table(point)).min_by_key(|(_, turn)| turn.abs());
    let label = ahead
        .filter(|_| !label.is_empty())
        .map(|(&at, _)| Mark::label(Anchor::At(Spot::new(at, 0.0)), sentence(label), 17.0, ink));
    runs.map(|run| Mark::path(run, 0.0, pen, ink)).chain(label).collect()
}

/// The place `inches` out from a base's rim, in the direction `degrees`.
fn out_from(footprint: &Footprint, inches: f64, degrees: f64) -> TablePoint {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let reach = footprint.outer_radius() + inches;
    let far = footprint.at.offset(cos * reach, sin * reach);
    let rim = footprint.nearest_on_rim(far);
    rim.towards(far, inches / rim.distance_to(far).max(1e-9))
}
