//! The `[turn]` and `[victory]` sections of a club's file.

use super::turn::Activation;
use crate::files::{Mistakes, Node, pick};
use crate::rules::engine::*;
use crate::units::LengthUnit;

pub fn activation(node: &Node, mistakes: &mut Mistakes) -> Activation {
    let (entries, words) = (mistakes.entries(node, &["activation"]), Activation::NAMED.map(|(word, _)| word));
    let chosen = entries.get("activation").and_then(|node| mistakes.check(node, |text| pick(text, &words)));
    Activation::NAMED[chosen.unwrap_or(0)].1
}

pub fn victory(node: &Node, unit: LengthUnit, mistakes: &mut Mistakes) -> Victory {
    let (entries, usual) =
        (mistakes.entries(node, &["turns", "reach", "objective", "squad", "base"]), Victory::default());
    let reach =
        entries.get("reach").and_then(|node| mistakes.check(node, |text| Input::Length.parse_printed(text, unit)));
    let mut count = |key: &str, least| mistakes.count(entries.get(key)?, least, Victory::MOST);
    Victory {
        turns: count("turns", 1),
        reach: if let Some(Value::Length(reach)) = reach { reach } else { usual.reach },
        objective: count("objective", 0).unwrap_or(usual.objective),
        squad: count("squad", 0).unwrap_or(usual.squad),
        base: count("base", 0).unwrap_or(usual.base),
    }
}
