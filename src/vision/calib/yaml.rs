//! Lenses as OpenCV and ROS write them.

use super::optics::Optics;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

/// A lens file is three deep.
const DEEPEST: usize = 32;
/// Each can double the size of what is loaded.
const MOST_ALIASES: usize = 8;

// Keys, in lower case and without separators. Each tool and tutorial has its own.
const MATRIX: &[&str] = &["cameramatrix", "k", "m1", "mtx", "intrinsicmatrix", "intrinsics"];
const DISTORTION: &[&str] = &["distortioncoefficients", "distcoeffs", "distcoeff", "d", "d1", "dist", "distortion"];

pub struct Read {
    pub optics: Optics,
    pub image_size: Option<[u32; 2]>,
    /// OpenCV writes four terms for a fisheye, and five or more for any other lens.
    pub may_be_fisheye: bool,
}

/// The error says what is wrong with the text.
pub fn parse(text: &str) -> Result<Read, String> {
    // OpenCV's `%YAML:1.0` is not YAML.
    let lines: Vec<&str> =
        text.lines().map(|line| if line.trim_start().starts_with('%') { "" } else { line }).collect();
    let text = lines.join("\n");
    check_plain(&text)?;
    let documents = YamlLoader::load_from_str(&text).map_err(|error| format!("it is not YAML: {error}"))?;
    let field = |names: &[&str]| field(documents.first()?, names);

    if let Some(key) = documents.first().and_then(misspelt_key) {
        return Err(format!("its key {key} looks misspelt"));
    }
    let model = field(&["distortionmodel"]).and_then(Yaml::as_str).unwrap_or("plumb_bob").trim().to_lowercase();
    if !["plumb_bob", "rational_polynomial"].contains(&model.as_str()) {
        return Err(format!("its distortion model is {model}, and only plumb_bob and rational_polynomial are read"));
    }
    if field(&["fisheyemodel"]).and_then(number).is_some_and(|flag| flag != 0.0) {
        return Err("it is for OpenCV's fisheye model, which is not read".into());
    }
    let matrix = field(MATRIX).ok_or("it has no camera_matrix or K")?;
    let Some(&[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]) = numbers(matrix).as_deref() else {
        return Err("its camera matrix is not nine numbers of the form fx 0 cx, 0 fy cy, 0 0 1".into());
    };
    let terms = field(DISTORTION).ok_or("it has no distortion_coefficients or D")?;
    let mut terms = numbers(terms)
        .filter(|terms| [4, 5, 8, 12, 14].contains(&terms.len()) && terms.iter().skip(8).all(|&term| term == 0.0))
        .ok_or("its distortion is not 4, 5 or 8 numbers")?;
    let may_be_fisheye = terms.len() == 4 && field(&["distortionmodel", "fisheyemodel"]).is_none();
    terms.resize(8, 0.0);

    let side = |names: &[&str]| field(names).map(|side| number(side).filter(|side| (1.0..1e6).contains(side)));
    let image_size = match (side(&["imagewidth", "width"]), side(&["imageheight", "height"])) {
        (Some(Some(width)), Some(Some(height))) => Some([width as u32, height as u32]),
        (None, None) => None,
        _ => return Err("its image_width and image_height are not both sizes".into()),
    };
    let likely_size = image_size.unwrap_or([cx, cy].map(|centre| (centre * 2.0) as u32));
    let optics = Optics::new([fx, fy], [cx, cy], std::array::from_fn(|term| terms[term]), likely_size);
    Ok(Read { optics, image_size, may_be_fisheye })
}

fn plain(key: &str) -> String {
    key.to_lowercase().replace(['_', '-', ' '], "")
}

/// These files hold much that is of no use to us, so only a near miss of a key that may be left out is refused.
fn misspelt_key(mapping: &Yaml) -> Option<&str> {
    let optional = ["distortionmodel", "fisheyemodel", "imagewidth", "imageheight"];
    let is_near = |key: &&str| optional.iter().any(|known| (1..=2).contains(&strsim::osa_distance(&plain(key), known)));
    mapping.as_hash()?.keys().filter_map(Yaml::as_str).find(is_near)
}

fn field<'a>(mapping: &'a Yaml, names: &[&str]) -> Option<&'a Yaml> {
    let entries = mapping.as_hash()?;
    let named = |name: &&str| entries.iter().find(|(key, _)| key.as_str().is_some_and(|key| plain(key) == *name));
    names.iter().find_map(named).map(|(_, value)| value)
}

/// A matrix's numbers, whether it is a `data` field, a list or a list of rows.
fn numbers(value: &Yaml) -> Option<Vec<f64>> {
    match value {
        Yaml::Hash(_) => numbers(field(value, &["data"])?),
        Yaml::Array(items) => Some(items.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat()),
        _ => Some(vec![number(value)?]),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    value.as_f64().or_else(|| value.as_i64().map(|whole| whole as f64))
}

/// The loader recurses, and copies whatever an alias names, so a few lines could use up the stack or the memory.
fn check_plain(text: &str) -> Result<(), String> {
    let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(text), 0, 0);
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == DEEPEST => {
                return Err(format!("it is nested more than {DEEPEST} deep"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => aliases += 1,
            Event::StreamEnd => break,
            _ => {}
        }
    }
    if aliases > MOST_ALIASES { Err(format!("it has more than {MOST_ALIASES} aliases")) } else { Ok(()) }
}
