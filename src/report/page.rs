//! The battle report as one web page that needs nothing else. Without scripts, as in a phone's file preview, it shows
//! every scene one under another.

use super::caption::paragraphs;
use super::plates::{Layer, Plate, Plates};
use super::selection::Selection;
use super::story::{Action, Luck, Scene, Story};
use super::stretch::Room;
use crate::overlay::{Ink, Mark, Pen, Shape, Viewport, plate_size};
use crate::record::{Log, RecordError, State};
use crate::units::{PixelPoint, counted, percent};
use crate::vision::photo::encode_jpeg;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::rc::Rc;

pub const ROOM: Room = Room { usual: 60, most: usize::MAX };
const QUALITY: u8 = 80;
/// All of a page's photos share these, so that it can still be sent by mail: about 25 MB.
const MOST_PIXELS: f64 = 120e6;
const MAP_PX: u32 = 1200;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    story: &'a Story,
    last: &'a State,
    summary: String,
    /// Each with the number of its first scene.
    chapters: Vec<(usize, String)>,
    /// For each scene.
    figures: Vec<Vec<Figure>>,
    sides: Vec<Side<'a>>,
    most_luck: f64,
    has_marks: bool,
}

struct Figure {
    kind: &'static str,
    /// Of its picture, which the first figure to show that holds.
    id: String,
    jpeg: Option<String>,
    size: [u32; 2],
    shape: f32,
    scale: f32,
    drawn: Vec<(Shape, Mark)>,
}

struct Side<'a> {
    number: Option<usize>,
    name: &'a str,
    /// Only where the players have said who is in it.
    fielded: Option<String>,
    /// Who, and when.
    lost: Vec<(String, String)>,
    luck: Option<Luck>,
}

pub fn page(game: &Log, selection: &Selection) -> Result<String, RecordError> {
    let (story, last) = (Story::of(game, selection, ROOM), game.state());
    let photos = std::collections::BTreeSet::from_iter(story.scenes.iter().filter_map(Scene::picture));
    let mut plates = Plates::new(game, &story, MOST_PIXELS / photos.len().max(1) as f64, MAP_PX);
    // The latest map and the latest photo, each with its name in the page.
    let mut stored: [Option<(Rc<image::RgbImage>, String)>; 2] = Default::default();
    let mut figures = Vec::<Vec<Figure>>::new();
    for index in 0..story.scenes.len() {
        let figure = |plate: Plate| {
            let (kind, stored) =
                (if plate.is_photo { "photo" } else { "map" }, &mut stored[usize::from(plate.is_photo)]);
            stored.take_if(|(pixels, _)| !Rc::ptr_eq(pixels, &plate.pixels));
            let jpeg = stored.is_none().then(|| BASE64_STANDARD.encode(encode_jpeg(&plate.pixels, QUALITY)));
            let id = stored.get_or_insert_with(|| (plate.pixels.clone(), format!("{kind}{index}"))).1.clone();
            let (size, scale, drawn) = (plate.pixels.dimensions().into(), plate.scale, drawn(&plate));
            Figure { kind, id, jpeg, size, shape: plate.shape(), scale, drawn }
        };
        figures.push(plates.of(index)?.into_iter().map(figure).collect());
    }
    let mut chapters = Vec::from_iter((1..).zip(story.scenes.iter().map(|scene| scene.chapter(last))));
    chapters.dedup_by(|later, earlier| later.1 == earlier.1);
    let sides = [Some(0), Some(1), None].into_iter().filter_map(|number| side(number, &story, last)).collect();
    let most_luck =
        [0, 1].map(|side| story.luck(side)).iter().fold(1.0_f64, |most, it| most.max(it.expected).max(it.rolled));
    let has_marks = figures.iter().flatten().any(|it| !it.drawn.is_empty());
    Ok(Page { story: &story, last, has_marks, summary: summary(game, selection), chapters, figures, sides, most_luck }
        .to_string())
}

pub fn drawn(plate: &Plate) -> Vec<(Shape, Mark)> {
    let (size, scale): ([u32; 2], _) = (plate.pixels.dimensions().into(), plate.scale);
    let frame = [PixelPoint::default(), size.map(f64::from).into()];
    let of_layer = |Layer { marks, pixel }: &Layer| {
        // Pixels are counted from the middle of the first; SVG counts from its corner.
        let pixel = |spot| Some(<[f64; 2]>::from(pixel(spot)?).map(|place| place + 0.5).into());
        let view = Viewport { pixel: &pixel, frame, pen_scale: scale, text_scale: scale, plate_size: &plate_size };
        Vec::from_iter(view.flatten(marks).into_iter().map(|it| (it.shape, it.mark.clone())))
    };
    plate.layers.iter().flat_map(of_layer).collect()
}

/// With no number, the units that were never given a side, if any of them fell.
fn side<'a>(number: Option<usize>, story: &Story, last: &'a State) -> Option<Side<'a>> {
    let fell = story.scenes.iter().flat_map(|scene| scene.losses.iter().map(move |unit| (scene, unit.id)));
    let fell = fell.filter(|(_, unit)| last.side(*unit) == number);
    let lost: Vec<_> = fell.map(|(scene, unit)| (last.name(unit), scene.chapter(last))).collect();
    let fielded = last.troops.all().filter(|unit| last.side(unit.id) == number).count();
    let luck = number.map(|side| story.luck(side)).filter(|luck| luck.attacks > 0);
    let unsided = if fielded == last.troops.all().count() { "Both sides" } else { "On neither side" };
    let name = number.zip(last.forces.as_ref()).map_or(unsided, |(side, forces)| &forces.sides[side]);
    (luck.is_some() || (fielded > 0 && ((number.is_some() && last.rules.is_some()) || !lost.is_empty())))
        .then(|| Side { number, name, fielded: last.rules.is_some().then(|| counted(fielded, "unit")), lost, luck })
}

fn summary(game: &Log, selection: &Selection) -> String {
    let last = game.state();
    let shown = || game.frames().filter(|frame| selection.shows(frame.picture));
    let day = shown().find_map(|frame| frame.taken.as_ref()?.parse::<jiff::civil::Date>().ok());
    let parts = [
        day.map(|day| day.strftime("%-d %B %Y").to_string()),
        last.forces.as_ref().filter(|forces| !forces.units.is_empty()).map(|forces| forces.sides.join(" against ")),
        last.rules.as_ref().map(|rules| rules.ruleset().title().to_string()),
        last.calibration
            .as_ref()
            .filter(|it| it.has_table_edges())
            .map(|it| it.size_in().map(|side| (side * 10.0).round() / 10.0))
            .map(|[width, depth]| format!("{width} × {depth} in table")),
        shown().next().map(|_| counted(shown().count(), "photo")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn facts(Action { resolution, range, .. }: &Action, last: &State) -> String {
    let chance = resolution.chance.as_ref().map(|(of, chance)| format!("{} chance of {of}", percent(*chance)));
    let facts = [range.map(|range| range.show(last.unit())), Some(resolution.need.clone()), chance];
    Vec::from_iter(facts.into_iter().flatten()).join(" · ")
}

fn has_overlong_move(scene: &Scene) -> bool {
    scene.moves.iter().any(|it| it.over_in.is_some())
}

fn moves(scene: &Scene) -> String {
    counted(scene.moves.len(), "move")
}
