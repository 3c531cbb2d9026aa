//! All that is known of what earlier releases stored. The rest of the code reads only the present formats.
//!
//! A game that was resumed has entries of several formats, so each value is known by its shape and not by a version.
//! One old key stays: `rules::Damage` knows a piece by its corner, since a later edit renumbered a first game's pieces.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error};
use serde_json::{Map, Value, json};

/// Each standard value that has changed since games stored only a club's changes, as it was: ruleset, key and TOML.
const FIRST_VALUES: [(&str, &str, &str); 1] = [("ostfront", "readings.o9_any_neighbour_commands", "false")];

/// Reads a game's events, a table or the settings.
pub fn read<T: DeserializeOwned>(mut stored: Value) -> serde_json::Result<T> {
    upgrade(&mut stored).and_then(|()| T::deserialize(stored))
}

fn upgrade(value: &mut Value) -> serde_json::Result<()> {
    let fields = match value {
        Value::Array(items) => return items.iter_mut().try_for_each(upgrade),
        Value::Object(fields) => fields,
        _ => return Ok(()),
    };
    let lacks =
        |new: &str, old: &str| fields.contains_key("version") && fields.contains_key(old) && !fields.contains_key(new);
    if lacks("values", "changes") {
        fields.insert("values".into(), rule_values(fields).map_err(Error::custom)?);
    } else if let (true, Some(Value::Array(pieces))) = (lacks("next_id", "terrain"), fields.get_mut("terrain")) {
        // Pieces were known by their place in the list.
        pieces
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .zip(0..)
            .for_each(|(it, id)| _ = it.insert("id".into(), json!(id)));
        let count = pieces.len();
        fields.insert("next_id".into(), count.into());
    } else if fields.contains_key("camera") && fields.contains_key("image_size") && !fields.contains_key("source") {
        // A table that names no source of its scale had cards if it remembers all four.
        let cards = fields.get("memory").and_then(|memory| memory["cards"].as_array()).map(Vec::len);
        fields.insert("source".into(), if cards == Some(4) { "cards" } else { "corners" }.into());
    }
    fields.values_mut().try_for_each(upgrade)
}

fn rule_values(rules: &Map<String, Value>) -> Result<Value, toml::de::Error> {
    let first = FIRST_VALUES.iter().filter(|(id, ..)| rules.get("rules").is_some_and(|own| own == id));
    let changes =
        rules["changes"].as_object().into_iter().flatten().map(|(key, toml)| (&**key, toml.as_str().unwrap_or("")));
    let value = |(key, toml): (&str, &str)| {
        Ok((key.to_owned(), Value::deserialize(toml::de::ValueDeserializer::parse(toml)?)?))
    };
    first.map(|(_, key, toml)| (*key, *toml)).chain(changes).map(value).collect()
}

/// A report's page, from before they were sealed.
pub fn is_unsealed_page(text: &str) -> bool {
    text.starts_with("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n")
        && text.contains("</aside>\n<footer class=\"quiet\">Recorded with tablesight</footer>\n<script>\n")
        && text.ends_with("</script>\n</body>\n</html>\n")
}

pub fn is_unsealed_post(text: &str) -> bool {
    text.starts_with("# ") && text.ends_with("\n\n*Recorded with tablesight*\n")
}

/// As OpenCV encoded one, by the checksum of its JFIF segment and the two tables that its quality gave.
pub fn is_post_picture(jpeg: &[u8]) -> bool {
    jpeg.get(..158).is_some_and(|opening| crc32fast::hash(opening) == 0x1818_cbe0)
}
