//! Reading, checking and writing terrain files. Every fault is reported at once, by piece.

use super::repeats::NoRepeats;
use super::terrain::VERSION;
use super::{Cover, Kind, Opening, Piece, Terrain, polygon};
use crate::files::Word;
use crate::units::TablePoint;
use geo::Intersects;
use serde_json::Value;
use std::collections::BTreeMap;

const MOST_CORNERS: usize = 1000;
const FARTHEST_IN: f64 = 10_000.0;
const TALLEST_IN: f64 = 48.0;
const FAULTS_SHOWN: usize = 10;
const EXAMPLE: &str =
    r#"{"terrain": [{"kind": "wall", "height_in": 0.55, "outline_in": [[10, 5], [16, 5], [16, 5.35], [10, 5.35]]}]}"#;

#[derive(Debug, thiserror::Error)]
pub enum TerrainError {
    #[error("{0}")]
    Faulty(String),
}

impl Terrain {
    pub fn parse(text: &str) -> Result<Self, TerrainError> {
        let text = text.trim_start_matches('\u{feff}');
        let json: Value = serde_json::from_str(text).map_err(|cause| {
            TerrainError::Faulty(format!("the terrain is not valid JSON ({cause}); it should look like {EXAMPLE}"))
        })?;
        serde_json::from_str::<NoRepeats>(text).map_err(|cause| TerrainError::Faulty(format!("{cause}; keep one")))?;
        json.try_into()
    }

    /// The terrain file, one piece to a line so that it can be edited.
    pub fn to_json(&self) -> String {
        let line = |piece| {
            let mut json = serde_json::json!(piece);
            json.as_object_mut().map(|keys| keys.shift_remove("id"));
            format!("  {json}")
        };
        let lines: Vec<_> = self.pieces().iter().map(line).collect();
        format!("{{\"version\": {VERSION}, \"terrain\": [\n{}\n]}}\n", lines.join(",\n"))
    }
}

impl TryFrom<Value> for Terrain {
    type Error = TerrainError;

    fn try_from(json: Value) -> Result<Self, TerrainError> {
        if let Some(version) = json.get("version").and_then(Value::as_u64).filter(|version| *version > VERSION.into()) {
            let fault =
                format!("the terrain is in format {version}, from a newer tablesight; update this one to read it");
            return Err(TerrainError::Faulty(fault));
        }
        let fields = fields(&json, &["terrain", "version"])
            .map_err(|fault| TerrainError::Faulty(format!("the terrain file {fault}")))?;
        let Some(Value::Array(listed)) = fields.get("terrain") else {
            return Err(TerrainError::Faulty(format!("there is no \"terrain\" list; it should look like {EXAMPLE}")));
        };
        let (mut pieces, mut faults) = (Vec::new(), Vec::new());
        for (index, json) in listed.iter().enumerate() {
            match read_piece(json) {
                Ok(piece) => pieces.push(piece),
                Err(fault) => faults.push(format!("terrain piece {} {fault}", index + 1)),
            }
        }
        if faults.len() > FAULTS_SHOWN {
            let more = faults.split_off(FAULTS_SHOWN).len();
            faults.push(format!("and {more} more"));
        }
        if faults.is_empty() { Ok(Self::new(pieces)) } else { Err(TerrainError::Faulty(faults.join("\n"))) }
    }
}

impl Piece {
    /// Refuses what a terrain file would refuse.
    pub fn check(&self) -> Result<(), TerrainError> {
        find_fault(self).map_err(|fault| TerrainError::Faulty(format!("the {} {fault}", self.label())))
    }
}

fn read_piece(json: &Value) -> Result<Piece, String> {
    let fields = fields(json, &["kind", "height_in", "outline_in", "name", "cover", "openings"])?;
    let kind = fields.get("kind").ok_or("has no \"kind\"; give it one, such as \"wall\"")?;
    let kind = Kind::ALL[word(kind, "kind", Kind::WORDS)?];
    let Some(Value::Array(corners)) = fields.get("outline_in") else {
        return Err("has no \"outline_in\" list; give its corners, such as [[10, 5], [16, 5], [16, 6]]".into());
    };
    let mut piece = Piece::new(kind, corners.iter().map(point).collect::<Result<_, _>>()?);
    if let Some(height) = fields.get("height_in") {
        piece.height_in = number(height)?;
    }
    if let Some(name) = fields.get("name") {
        piece.name = Some(name.as_str().ok_or("has a name that is not text; put it in quotes")?.trim().into());
    }
    if let Some(cover) = fields.get("cover") {
        piece.cover = Some(Cover::ALL[word(cover, "cover", Cover::WORDS)?]);
    }
    if let Some(openings) = fields.get("openings") {
        let listed = openings.as_array().ok_or("has \"openings\" that are not a list; write [{\"at_in\": [10, 5]}]")?;
        piece.openings = listed.iter().map(opening).collect::<Result<_, _>>()?;
    }
    piece.outline = distinct_corners(&piece.outline);
    find_fault(&piece).map_err(|fault| format!("({}) {fault}", piece.label()))?;
    Ok(piece)
}

fn opening(json: &Value) -> Result<Opening, String> {
    let fields = fields(json, &["at_in", "width_in"]).map_err(|fault| format!("has an opening that {fault}"))?;
    let at = point(fields.get("at_in").ok_or("has an opening with no \"at_in\"; give its middle, such as [10, 5]")?)?;
    Ok(Opening { at, width_in: fields.get("width_in").map_or(Ok(Opening::USUAL_WIDTH_IN), |width| number(width))? })
}

/// A corner given twice running, or the first given again to close the outline, is no fault.
fn distinct_corners(outline: &[TablePoint]) -> Vec<TablePoint> {
    let mut corners = outline.to_vec();
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}

fn find_fault(piece: &Piece) -> Result<(), String> {
    let (outline, height) = (distinct_corners(&piece.outline), piece.height_in);
    if !(0.0..=TALLEST_IN).contains(&height) {
        let fault = if height < 0.0 { "a negative height" } else { "too great a height" };
        return Err(format!("has {fault}, {height} in; give its height above the ground in inches, 0 to {TALLEST_IN}"));
    }
    if !(3..=MOST_CORNERS).contains(&outline.len()) {
        return Err(format!(
            "has {} corners; an outline needs 3 to {MOST_CORNERS}, and even a fence has a width",
            outline.len()
        ));
    }
    if !outline.iter().all(|corner| corner.x.abs() <= FARTHEST_IN && corner.y.abs() <= FARTHEST_IN) {
        return Err("has a corner far off any table; give inches from the table's first corner".into());
    }
    let sides: Vec<_> = polygon::sides(&outline).map(|(a, b)| geo::Line::new((a.x, a.y), (b.x, b.y))).collect();
    for (first, side) in sides.iter().enumerate() {
        let end = sides.len() - usize::from(first == 0);
        if let Some(second) = (first + 2..end).find(|second| side.intersects(&sides[*second])) {
            return Err(format!(
                "has an outline that crosses itself, at the sides from corners {} and {}; list the corners in order around it",
                first + 1,
                second + 1
            ));
        }
    }
    if polygon::signed_area(&outline).abs() < 1e-6 {
        return Err("has all its corners in a line; give it a width".into());
    }
    if !piece.openings.is_empty() && !piece.kind.is_roofed() {
        return Err("has openings, which only a building or bunker can have; draw a gap as two pieces".into());
    }
    for (marked, placed) in piece.openings.iter().zip(piece.openings_on_walls()) {
        let sound = marked.width_in > 0.0 && marked.width_in.is_finite() && marked.at.distance_to(placed.at) <= 1.0;
        if !sound {
            let TablePoint { x, y } = marked.at;
            return Err(format!(
                "has a faulty opening at [{x}, {y}]; put it within 1 in of a wall, with a width above 0"
            ));
        }
    }
    Ok(())
}

/// An object's values by key, whatever the keys' case and spacing. A null counts as left out.
fn fields<'a>(json: &'a Value, keys: &[&'static str]) -> Result<BTreeMap<&'static str, &'a Value>, String> {
    let object = json.as_object().ok_or_else(|| format!("is not an object; write {{\"{}\": ...}}", keys[0]))?;
    let mut fields = BTreeMap::new();
    for (typed, value) in object {
        let key = keys[choose(typed, "key", keys)?];
        if fields.insert(key, value).is_some() {
            return Err(format!("has {key:?} twice; keep one"));
        }
    }
    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}

fn word(json: &Value, what: &str, words: &[&str]) -> Result<usize, String> {
    choose(&json.as_str().map_or_else(|| json.to_string(), String::from), what, words)
}

fn choose(typed: &str, what: &str, words: &[&str]) -> Result<usize, String> {
    let plain =
        |word: &str| word.to_lowercase().replace(|letter: char| letter.is_whitespace() || "-_".contains(letter), "");
    let wanted = plain(typed);
    words.iter().position(|word| plain(word) == wanted).ok_or_else(|| {
        let likeness = |word: &&str| strsim::jaro_winkler(&plain(word), &wanted);
        let nearest =
            words.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|word| likeness(word) > 0.8);
        let hint = nearest.map(|word| format!(" (did you mean {word:?}?)")).unwrap_or_default();
        format!("has the unknown {what} {typed:?}{hint}; use one of {}", words.join(", "))
    })
}

fn number(json: &Value) -> Result<f64, String> {
    let quoted = || json.as_str()?.trim().parse().ok().filter(|number: &f64| number.is_finite());
    json.as_f64().or_else(quoted).ok_or_else(|| format!("has {json} where a number belongs; write inches such as 0.55"))
}

fn point(json: &Value) -> Result<TablePoint, String> {
    match json.as_array().map(Vec::as_slice) {
        Some([x, y]) => Ok(TablePoint::new(number(x)?, number(y)?)),
        _ => Err(format!("has {json} where a point belongs; write [x, y] in inches, such as [10, 5.35]")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: &str = r#""outline_in": [[0, 0], [4, 0], [4, 4], [0, 4]]"#;

    fn refusal(piece: &str) -> String {
        Terrain::parse(&format!(r#"{{"terrain": [{{{piece}}}]}}"#)).unwrap_err().to_string()
    }

    #[test]
    fn a_crossed_outline_is_refused() {
        let message = refusal(r#""kind": "woods", "outline_in": [[0, 0], [4, 4], [4, 0], [0, 4]]"#);
        assert!(message.contains("piece 1 (woods) has an outline that crosses itself"), "{message}");
        assert!(message.contains("list the corners in order"));
    }

    #[test]
    fn a_negative_height_is_refused() {
        assert!(refusal(&format!(r#""kind": "hill", "height_in": -1, {SQUARE}"#)).contains("a negative height, -1 in"));
    }

    #[test]
    fn an_unknown_kind_or_key_is_refused_with_the_nearest_word() {
        assert!(refusal(&format!(r#""kind": "hegde", {SQUARE}"#)).contains(r#"kind "hegde" (did you mean "hedge"?)"#));
        assert!(
            refusal(&format!(r#""kind": "wall", "hieght_in": 2, {SQUARE}"#)).contains(r#"did you mean "height_in""#)
        );
    }

    #[test]
    fn other_faults_are_named() {
        for (piece, fault) in [
            (r#""kind": "wall", "outline_in": [[0, 0], [4, 0]]"#.into(), "has 2 corners"),
            (r#""kind": "wall", "outline_in": [[0, 0], [2, 0], [4, 0]]"#.into(), "in a line"),
            (r#""kind": "wall", "outline_in": [[0, 0], [2, 0], [4, 5,35]]"#.into(), "where a point belongs"),
            (r#""kind": "wall", "outline_in": [[0, 0], [2, 0], [4, 1e300]]"#.into(), "far off any table"),
            (format!(r#""kind": "wall", "height_in": "0,5", {SQUARE}"#), "where a number belongs"),
            (format!(r#""kind": "wall", "Kind": "hedge", {SQUARE}"#), "twice"),
            (format!(r#""kind": "wall", {SQUARE}, "kind": "hedge""#), "\"kind\" is given twice at line 1"),
            (format!(r#""kind": "building", "openings": [{{"at_in": [9, 9]}}], {SQUARE}"#), "faulty opening"),
            (SQUARE.into(), "has no \"kind\""),
        ] {
            assert!(refusal(&piece).contains(fault), "{piece}: {}", refusal(&piece));
        }
        assert!(Terrain::parse("").unwrap_err().to_string().contains("not valid JSON"));
        assert!(Terrain::parse(r#"{"version": 2, "new": 1}"#).unwrap_err().to_string().contains("newer tablesight"));
    }

    #[test]
    fn every_faulty_piece_is_reported_at_once() {
        let message = refusal(&format!(r#""kind": "lava"}}, {{"kind": "wall", {SQUARE}}}, {{"kind": "wall""#));
        assert!(
            message.contains("piece 1") && !message.contains("piece 2") && message.contains("piece 3"),
            "{message}"
        );
    }

    #[test]
    fn a_file_typed_by_a_person_is_read_and_survives_saving() {
        let typed = "\u{feff}{\"Terrain\": [\r\n{\" KIND\": \"Tank Obstacle \", \"Outline_in\": [[0,0],[4,0],[4,\"4\"],[0,0]]},\r\n\
            {\"kind\": \"Building\", \"name\": \"Café\", \"cover\": \"SOFT\", \"height_in\": 2,
             \"outline_in\": [[0,0],[4,0],[4,4]], \"openings\": [{\"at_in\": [2, 0]}]}]}";
        let terrain = Terrain::parse(typed).unwrap();
        let [teeth, cafe] = terrain.pieces() else { panic!("{terrain:?}") };
        assert_eq!((teeth.kind, teeth.height_in, teeth.outline.len()), (Kind::TankObstacle, 0.5, 3));
        assert_eq!((cafe.label(), cafe.gives_cover(), cafe.openings.len()), ("Café".into(), Cover::Soft, 1));
        assert_eq!(Terrain::parse(&terrain.to_json()).unwrap(), terrain);
        assert_eq!(serde_json::from_value::<Terrain>(serde_json::json!(terrain)).unwrap(), terrain);
    }
}
