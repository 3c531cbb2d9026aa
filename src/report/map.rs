//! A chapter drawn as in a history book: the terrain's shapes, each squad as a block, its arrow and its losses.

use super::deeds::{Band, deeds};
use super::story::Scene;
use crate::game::are_sides_settled;
use crate::overlay::{Anchor, Canvas, Ink, Mark, Pen, Spot, Text, broad_arrow, filled, loss};
use crate::record::State;
use crate::table::{Footprint, Kind, Presence, Shape, Unit};
use crate::units::{Length, PixelPoint, TablePoint, UnitId, sentence};
use image::{Rgb, RgbImage};
use std::collections::BTreeSet;

/// Round the troops, where the table's edges are not known.
const MARGIN_IN: f64 = 4.0;
/// Lines and type are drawn as they would look on a map this long in the window.
const WINDOW_POINTS: f32 = 700.0;
/// In those points: the border, and one line of the key.
const BORDER: f32 = 10.0;
const KEY_LINE: f32 = 26.0;
/// Members of a squad who stand farther apart are drawn as separate blocks.
const ONE_BLOCK_IN: f64 = 4.0;

pub struct Map {
    corners: [TablePoint; 2],
    /// Which way up the table is drawn: as in the first photo.
    quarter_turns: usize,
    pixels_per_inch: f64,
    /// Pixels to a point.
    scale: f32,
}

/// One line of the key, with what draws its sample between two places.
type KeyEntry = (String, Box<dyn Fn([TablePoint; 2]) -> Vec<Mark>>);

impl Map {
    pub fn new(scenes: &[Scene], last: &State, longest_px: u32) -> Self {
        let table = last
            .calibration
            .as_ref()
            .filter(|it| it.has_table_edges())
            .map(|it| [TablePoint::default(), it.size_in().into()]);
        let margin_in = if table.is_some() { 0.0 } else { MARGIN_IN };
        let troops = scenes.iter().flat_map(|scene| &scene.units).map(|unit| unit.base.footprint.at);
        let around = troops.map(|at| [at.offset(-margin_in, -margin_in), at.offset(margin_in, margin_in)]).chain(table);
        let join = |[low, high]: [TablePoint; 2], [a, b]: [TablePoint; 2]| {
            [TablePoint::new(low.x.min(a.x), low.y.min(a.y)), TablePoint::new(high.x.max(b.x), high.y.max(b.y))]
        };
        let corners @ [low, high] = around.reduce(join).unwrap_or([TablePoint::default(), TablePoint::new(72.0, 48.0)]);
        let first = scenes.iter().find_map(|scene| scene.key_frame.as_ref());
        let turns = first.and_then(|key| {
            let middle = low.towards(high, 0.5);
            let [from, to] = [middle, middle.offset(1.0, 0.0)].map(|at| key.calibration.image_from_table(at, 0.0));
            Some(((to?.y - from?.y).atan2(to?.x - from?.x) / std::f64::consts::FRAC_PI_2).round().rem_euclid(4.0))
        });
        let scale = longest_px as f32 / WINDOW_POINTS;
        let pixels_per_inch = f64::from(scale * (WINDOW_POINTS - 2.0 * BORDER)) / (high.x - low.x).max(high.y - low.y);
        Self { corners, quarter_turns: turns.unwrap_or(0.0) as usize, pixels_per_inch, scale }
    }

    pub fn pixel(&self, at: TablePoint) -> PixelPoint {
        let [low, high] = self.corners;
        let ([x, y], [width, depth]) = ([at.x - low.x, at.y - low.y], [high.x - low.x, high.y - low.y]);
        let turned = [[x, y], [depth - y, x], [width - x, depth - y], [y, width - x]][self.quarter_turns];
        turned.map(|inches| inches * self.pixels_per_inch + f64::from(BORDER * self.scale)).into()
    }

    /// The troops as they stand at the end of these scenes, which are in the order of play, and what they did in them.
    pub fn draw(&self, scenes: &[&Scene], last: &State) -> RgbImage {
        let ([low, high], mut marks, mut key) = (self.corners, Vec::new(), Vec::<KeyEntry>::new());
        let (end, deeds) = (scenes[scenes.len() - 1], deeds(scenes, last));
        let mut pieces = Vec::from_iter(end.terrain.pieces());
        pieces.sort_by(|a, b| (a.kind != Kind::Hill).cmp(&(b.kind != Kind::Hill)).then(b.area().total_cmp(&a.area())));
        marks.extend(pieces.iter().flat_map(|piece| shape(&piece.outline, Ink::Ground(piece.kind))));
        let frame = [low, TablePoint::new(high.x, low.y), high, TablePoint::new(low.x, high.y)];
        marks.push(Mark::ring(&frame, 0.0, Pen::Faint(2.0), Ink::Shade));
        for (at, number) in last.scenario().into_iter().flat_map(|it| it.objectives).zip(1..) {
            let (spot, name) = (Spot::new(at, 0.0), format!("Objective {number}"));
            marks.extend([Mark::dot(spot, Ink::Accent), Mark::label(Anchor::Near(spot), name, 12.0, Ink::Accent)]);
        }
        // With nobody answering for the troops, one who is unseen may have gone anywhere, and a lone base may be no man.
        let is_settled = are_sides_settled(last);
        let is_seen = |id: UnitId| {
            scenes.iter().flat_map(|scene| &scene.units).any(|it| it.id == id && it.presence == Presence::Seen)
        };
        let bands = Band::all(end.units.iter().filter(|unit| is_settled || is_seen(unit.id)), |unit| unit.id, last);
        for (band, members) in &bands {
            let is_named = is_settled || members.len() > 1 || deeds.iter().any(|deed| deed.band == *band);
            marks.extend(blocks(Band { squad: band.squad.filter(|_| is_named), ..*band }, members));
        }
        let point_in = f64::from(self.scale) / self.pixels_per_inch;
        for deed in &deeds {
            marks.extend(
                deed.arrows()
                    .into_iter()
                    .flat_map(|ends| broad_arrow(ends, 13.0 * point_in, Ink::side(deed.band.side)))
                    .map(|it| it.faded(0.75)),
            );
        }
        for deed in &deeds {
            marks.extend(
                deed.losses.iter().map(|it| loss(it.base.footprint.at, 11.0 * point_in, Ink::side(deed.band.side))),
            );
        }

        for side in BTreeSet::from_iter(bands.iter().map(|(band, _)| band.side)) {
            let name = Band { side, squad: None }.name(last).unwrap_or("Troops");
            key.push((name.into(), Box::new(move |corners| shape(&rectangle(corners), Ink::side(side)))));
        }
        if deeds.iter().any(|it| !it.moves.is_empty()) {
            let arrow = |[a, b]: [TablePoint; 2]| {
                broad_arrow([a.x, b.x].map(|x| TablePoint::new(x, (a.y + b.y) / 2.0)), b.y - a.y, Ink::Quiet)
            };
            key.push(("Move".into(), Box::new(arrow)));
        }
        if deeds.iter().any(|it| !it.losses.is_empty()) {
            key.push(("Loss".into(), Box::new(|[a, b]| vec![loss(a.towards(b, 0.5), b.y - a.y, Ink::Quiet)])));
        }
        for (name, kind) in std::collections::BTreeMap::from_iter(pieces.iter().map(|it| (sentence(it.kind), it.kind)))
        {
            key.push((name, Box::new(move |corners| shape(&rectangle(corners), Ink::Ground(kind)))));
        }
        self.with_key(&marks, key, last)
    }

    fn with_key(&self, marks: &[Mark], key: Vec<KeyEntry>, last: &State) -> RgbImage {
        let (scale, [a, b]) = (self.scale, self.corners.map(|corner| self.pixel(corner)));
        let [width, height] = [a.x.max(b.x), a.y.max(b.y)].map(|it| it as f32 + BORDER * scale);
        let (width, unit) = (width.max(300.0 * scale), last.unit());
        let bar_in = [0.5, 1.0, 2.0]
            .into_iter()
            .map(|it| it * if unit.symbol() == "cm" { 20.0 / 2.54 } else { 6.0 })
            .rfind(|it| it * self.pixels_per_inch < f64::from(width) / 4.0)
            .unwrap_or(1.0);
        let bar: KeyEntry = (
            format!("{:.0} {}", Length::from_inches(bar_in).in_unit(unit), unit.symbol()),
            Box::new(|[a, b]| {
                vec![Mark::path(
                    &[a, TablePoint::new(a.x, b.y), b, TablePoint::new(b.x, a.y)],
                    0.0,
                    Pen::Faint(2.0),
                    Ink::Shade,
                )]
            }),
        );
        let entries = [((bar_in * self.pixels_per_inch) as f32, bar)]
            .into_iter()
            .chain(key.into_iter().map(|it| (26.0 * scale, it)));
        // The key is laid out in pixels, a line at a time.
        let ([mut x, mut y], mut samples, mut words) = ([BORDER * scale, height], Vec::new(), Vec::new());
        for (sample_px, (name, sample)) in entries {
            let text = Text::medium(&name, 16.0 * scale, None);
            let needed = sample_px + text.size()[0] + 6.0 * scale;
            if x + needed > width && x > BORDER * scale {
                [x, y] = [BORDER * scale, y + KEY_LINE * scale];
            }
            samples.extend(sample(
                [[x, y + 4.0 * scale], [x + sample_px, y + 16.0 * scale]].map(|it| it.map(f64::from).into()),
            ));
            words.push((text, [x + sample_px + 6.0 * scale, y]));
            x += needed + 16.0 * scale;
        }
        let mut canvas = Canvas::new(RgbImage::from_pixel(
            width as u32,
            (y + (KEY_LINE + 2.0) * scale) as u32,
            Rgb(Ink::Paper.rgb()),
        ));
        canvas.draw(marks, &|spot| Some(self.pixel(spot.at)), [scale; 2]);
        canvas.draw(&samples, &|spot| Some(PixelPoint::new(spot.at.x, spot.at.y)), [scale; 2]);
        words.into_iter().for_each(|(text, at)| canvas.write(text, at, Ink::Shade));
        canvas.finish()
    }
}

fn rectangle([a, b]: [TablePoint; 2]) -> [TablePoint; 4] {
    [a, TablePoint::new(b.x, a.y), b, TablePoint::new(a.x, b.y)]
}

fn shape(outline: &[TablePoint], ink: Ink) -> Vec<Mark> {
    vec![filled(outline, ink), Mark::ring(outline, 0.0, Pen::Faint(1.0), Ink::Shade).faded(0.7)]
}

/// One for each group of its members, and its name by the largest. A hull is its own block, with a turret.
fn blocks(band: Band, members: &[&Unit]) -> Vec<Mark> {
    let (mut left, mut groups) = (members.to_vec(), Vec::<Vec<&Unit>>::new());
    while let Some(first) = left.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&own) = group.get(done).filter(|it| !it.base.is_hull()) {
            group.extend(left.extract_if(.., |it| {
                !it.base.is_hull() && it.base.footprint.gap_to(&own.base.footprint) < ONE_BLOCK_IN
            }));
            done += 1;
        }
        groups.push(group);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let (ink, mut marks) = (Ink::side(band.side), Vec::new());
    for (place, group) in groups.iter().enumerate() {
        let block = block_round(group);
        let outline = block.outline(4);
        marks.extend(shape(&outline, ink).into_iter().chain([Mark::keep_clear(Spot::level(&outline, 0.0))]));
        marks.extend(group[0].base.is_hull().then(|| {
            Mark::ring(&Footprint::round(block.at, block.inner_radius()).outline(16), 0.0, Pen::Faint(1.5), Ink::Shade)
        }));
        marks.extend(
            band.squad
                .filter(|_| place == 0)
                .map(|name| Mark::label(Anchor::Below(Spot::level(&outline, 0.0)), name, 12.0, ink)),
        );
    }
    marks
}

/// Along the way that they are most spread out, and of the size that has that spread if they fill it evenly.
fn block_round(group: &[&Unit]) -> Footprint {
    let (own, places) = (group[0].base.footprint, || group.iter().map(|it| it.base.footprint.at));
    let at = TablePoint::centroid(places());
    let out = |it: TablePoint| nalgebra::Vector2::new(it.x - at.x, it.y - at.y);
    let axes = (places().map(|it| out(it) * out(it).transpose()).sum::<nalgebra::Matrix2<f64>>() / group.len() as f64)
        .symmetric_eigen();
    let mut size_in = [0, 1].map(|axis| (12.0 * axes.eigenvalues[axis] + (2.0 * own.inner_radius()).powi(2)).sqrt());
    // It has the squad's frontage, but a loose squad's whole depth would hide the ground.
    let depth = usize::from(size_in[1] < size_in[0]);
    size_in[depth] = size_in[depth].min(4.0 * own.inner_radius());
    let spread = Footprint {
        shape: Shape::Rect,
        size_in,
        at,
        angle_deg: axes.eigenvectors.m21.atan2(axes.eigenvectors.m11).to_degrees(),
    };
    if group.len() == 1 { Footprint { shape: Shape::Rect, ..own } } else { spread }
}
