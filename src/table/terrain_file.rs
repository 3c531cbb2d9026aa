//! The terrain file. Every fault is reported at once, by piece.

use super::terrain::VERSION;
use super::terrain_checks::distinct_corners;
use super::{Kind, Opening, Piece, Terrain};
use crate::files::{Body, Entries, Mistakes, Node, Word, pick};
use crate::units::TablePoint;

const EXAMPLE: &str =
    r#"{"terrain": [{"kind": "wall", "height_in": 0.55, "outline_in": [[10, 5], [16, 5], [16, 5.35], [10, 5.35]]}]}"#;

impl Terrain {
    pub fn parse(text: &str) -> Result<Self, Mistakes> {
        let (root, mut mistakes) = (Node::from_json(text)?, Mistakes::default());
        let file = entries(&root, &["terrain", "version"], &mut mistakes);
        let mut terrain = Self::default();
        if !file.contains_key("terrain") {
            mistakes.add(&root, format!("there is no `terrain` list; it should look like {EXAMPLE}"));
        }
        for (number, node) in (1..).zip(file.get("terrain").map_or(&[][..], |list| list.items())) {
            match piece(node) {
                Ok(piece) => _ = terrain.add(piece),
                Err(faults) => mistakes.add_all(format_args!("piece {number}"), faults),
            }
        }
        if let Some(node @ Node { body: Body::Text(version), .. }) = file.get("version") {
            mistakes.require_version(node, version.parse().unwrap_or(VERSION), VERSION);
        }
        mistakes.or(terrain)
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

fn piece(node: &Node) -> Result<Piece, Mistakes> {
    let mut mistakes = Mistakes::default();
    let given =
        entries(node, &["kind", "height_in", "outline_in", "name", "cover", "openings", "flat_roof"], &mut mistakes);
    let Some(kind) = mistakes.required(node, &given, "kind", Kind::WORDS) else { return Err(mistakes) };
    let mut piece = Piece::new(Kind::ALL[kind], Vec::new());
    for (&key, node) in &given {
        let items = node.items().iter();
        match key {
            "height_in" => piece.height_in = mistakes.check(node, inches).unwrap_or_default(),
            "outline_in" => piece.outline = items.filter_map(|corner| point(corner, &mut mistakes)).collect(),
            "name" => {
                piece.name = mistakes.check(node, |name| Ok(name.trim().to_owned())).filter(|name| !name.is_empty())
            }
            "cover" => piece.cover = mistakes.check(node, str::parse),
            "openings" => piece.openings = items.filter_map(|item| opening(item, &mut mistakes)).collect(),
            "flat_roof" => piece.flat_roof = mistakes.check(node, |text| pick(text, &["true", "false"])) == Some(0),
            _ => {}
        }
    }
    if !given.contains_key("outline_in") {
        mistakes.add(node, "`outline_in` is missing; give its corners, such as [[10, 5], [16, 5], [16, 6]]");
    }
    let piece = mistakes.or(Piece { outline: distinct_corners(&piece.outline), ..piece })?;
    piece.check()?;
    Ok(piece)
}

fn opening(node: &Node, mistakes: &mut Mistakes) -> Option<Opening> {
    let given = entries(node, &["at_in", "width_in"], mistakes);
    let Some(middle) = given.get("at_in") else {
        mistakes.add(node, "`at_in` is missing; give the opening's middle, such as [10, 5]");
        return None;
    };
    let width_in = given.get("width_in").and_then(|width| mistakes.check(width, inches));
    Some(Opening { at: point(middle, mistakes)?, width_in: width_in.unwrap_or(Opening::USUAL_WIDTH_IN) })
}

/// A null counts as left out.
fn entries<'tree>(node: &'tree Node, keys: &[&'static str], mistakes: &mut Mistakes) -> Entries<'static, 'tree> {
    mistakes.entries(node, keys).into_iter().filter(|(_, node)| !matches!(node.body, Body::Null)).collect()
}

fn inches(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number; write inches such as 0.55"))
}

fn point(node: &Node, mistakes: &mut Mistakes) -> Option<TablePoint> {
    let [x, y] = node.items() else {
        mistakes.add(node, "each point is two numbers; write [x, y] in inches, such as [10, 5.35]");
        return None;
    };
    Some(TablePoint::new(mistakes.check(x, inches)?, mistakes.check(y, inches)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Cover;

    const SQUARE: &str = r#""outline_in": [[0, 0], [4, 0], [4, 4], [0, 4]]"#;

    fn refusal(piece: &str) -> String {
        Terrain::parse(&format!(r#"{{"terrain": [{{{piece}}}]}}"#)).unwrap_err().to_string()
    }

    #[test]
    fn each_fault_is_named_with_its_cure() {
        let wall = |corners| format!(r#""kind": "wall", "outline_in": {corners}"#);
        for (piece, fault) in [
            (wall("[[0, 0], [4, 4], [4, 0], [0, 4]]"), "piece 1: the wall has an outline that crosses itself"),
            (wall("[[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]]"), "corners 1 and 3; list the corners in order"),
            (wall("[[0, 0], [4, 0]]"), "has 2 corners"),
            (wall("[[0, 0], [2, 0], [4, 0]]"), "in a line"),
            (wall("[[0, 0], [2, 0], [4, 5,35]]"), "each point is two numbers"),
            (wall("[[0, 0], [2, 0], [4, 1e300]]"), "far off any table"),
            (format!(r#""kind": "hill", "height_in": -1, {SQUARE}"#), "a negative height, -1 in"),
            (format!(r#""kind": "hegde", {SQUARE}"#), "the nearest valid word is `hedge`"),
            (format!(r#""kind": "wall", "hieght_in": 2, {SQUARE}"#), "the nearest valid word is `height_in`"),
            (format!(r#""kind": "wall", "height_in": "0,5", {SQUARE}"#), "`0,5` is not a number"),
            (format!(r#""kind": "wall", "Kind": "hedge", {SQUARE}"#), "given twice"),
            (format!(r#""kind": "wall", {SQUARE}, "kind": "hedge""#), "key `terrain.kind`: it is given twice"),
            (format!(r#""kind": "building", "openings": [{{"at_in": [9, 9]}}], {SQUARE}"#), "faulty opening"),
            (SQUARE.into(), "`kind` is missing"),
        ] {
            assert!(refusal(&piece).contains(fault), "{piece}: {}", refusal(&piece));
        }
        assert!(Terrain::parse("").unwrap_err().to_string().contains("not valid JSON"));
        assert!(Terrain::parse(r#"{"version": 2, "new": 1}"#).unwrap_err().to_string().ends_with("update tablesight"));
    }

    #[test]
    fn sides_on_one_line_do_not_cross() {
        let corners = [[0, 0], [1, 0], [1, 1], [2, 1], [2, 0], [3, 0], [3, 2], [0, 2]];
        let text = serde_json::json!({ "terrain": [{ "kind": "ruins", "outline_in": corners }] }).to_string();
        assert_eq!(Terrain::parse(&text).unwrap().pieces()[0].outline.len(), 8);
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
        let typed = "{\"Terrain\": [\r\n{\" KIND\": \"Tank Obstacle \", \"name\": null, \"Outline_in\": [[0,0],[4,0],[4,\"4\"],[0,0]]},\r\n\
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
