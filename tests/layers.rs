//! Holds the source to the layers that ARCHITECTURE.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Lowest first. A module may name only those before it.
const LAYERS: [&str; 34] = [
    "host",
    "upgrade",
    "units",
    "files",
    "table",
    "vision::photo",
    "vision::features",
    "vision::calib",
    "vision::ground",
    "vision::range",
    "vision::detect",
    "vision::scale",
    "vision::scenery",
    "vision::map",
    "vision::track",
    "measure",
    "dice",
    "rules::engine",
    "rules::sets",
    "rules",
    "record",
    "game",
    "overlay",
    "panels",
    "report",
    "session",
    "phones",
    "browser",
    "disk",
    "devices",
    "app",
    "serve",
    "ui",
    "cli",
];
/// Screens show views and send commands.
const SCREENS: [&str; 4] = ["phones", "serve", "ui", "cli"];
const FOR_SCREENS: [&str; 10] =
    ["units", "game", "overlay", "panels", "report", "session", "phones", "app", "serve", "ui"];
/// What a layer must not so much as mention. `scripts/check-portable` keeps disks, clocks and threads out of the core.
const FORBIDDEN: [(&[&str], &[&str]); 2] =
    [(&["record"], &["vision::detect", "vision::track"]), (&SCREENS, &["std::thread", "rayon", "Job::start"])];

struct Source {
    /// Such as `vision::calib::lens`.
    module: String,
    /// With no comments, and cut short where its own tests begin.
    code: String,
}

fn sources(folder: &Path, module: &str) -> Vec<Source> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = if name == "mod" { module.into() } else { format!("{module}::{name}") };
        if path.is_dir() {
            found.extend(sources(&path, &inner));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let code = lines.take_while(|line| !line.ends_with("mod tests {")).collect::<Vec<_>>().join("\n");
            found.push(Source { module: inner.trim_start_matches("::").into(), code });
        }
    }
    found
}

fn is_within(module: &str, outer: &str) -> bool {
    module.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| is_within(module, layer))
}

/// Each path in `a::{b, c::{d, e}}`, up to the first character that no path holds.
fn expand(text: &str) -> Vec<String> {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).unwrap_or(text.len());
    let (head, mut depth) = (&text[..end], 0);
    let Some(group) = text[end..].strip_prefix('{').filter(|_| head.is_empty() || head.ends_with("::")) else {
        return vec![head.into()];
    };
    let mut starts = vec![0];
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => starts.push(at + 1),
            _ => {}
        }
    }
    starts
        .into_iter()
        .flat_map(|start| expand(group[start..].trim_start()))
        .map(|tail| format!("{head}{tail}"))
        .collect()
}

impl Source {
    /// Everything that it names by way of `crate` or `super`, in full.
    fn paths(&self) -> Vec<String> {
        let starts = self.code.match_indices("crate::").chain(self.code.match_indices("super::"));
        let paths =
            starts.filter(|(at, _)| !self.code[..*at].ends_with("::")).flat_map(|(at, _)| expand(&self.code[at..]));
        let in_full = |path: String| {
            let mut full: Vec<_> = self.module.split("::").collect();
            for part in path.split("::").filter(|part| !["", "self"].contains(part)) {
                match part {
                    "crate" => full.clear(),
                    "super" => _ = full.pop(),
                    name => full.push(name),
                }
            }
            full.join("::")
        };
        paths.map(in_full).collect()
    }

    fn is_test(&self) -> bool {
        self.module.split("::").any(|part| ["tests", "fuzz"].contains(&part))
    }

    fn faults(&self) -> Vec<String> {
        let Some(own) = layer(&self.module) else {
            let is_root =
                ["lib", "main", "vision"].contains(&self.module.as_str()) || is_within(&self.module, "workloads");
            return Vec::from_iter((!is_root).then(|| format!("{} is in no layer", self.module)));
        };
        let is_screen = SCREENS.contains(&LAYERS[own]) && !self.is_test();
        // Any test may keep its files on the disk.
        let may_name = |layer: usize| {
            layer == own
                || (self.is_test() && LAYERS[layer] == "disk")
                || (layer < own && (!is_screen || FOR_SCREENS.contains(&LAYERS[layer])))
        };
        let upward = self.paths().into_iter().filter(|path| layer(path).is_some_and(|layer| !may_name(layer)));
        let applies = |layers: &[&str]| !self.is_test() && layers.iter().any(|layer| is_within(&self.module, layer));
        let forbidden = FORBIDDEN.iter().filter(|(layers, _)| applies(layers)).flat_map(|(_, words)| *words);
        let mentioned = forbidden.filter(|words| self.code.contains(**words)).map(ToString::to_string);
        upward.chain(mentioned).map(|path| format!("{} names {path}", self.module)).collect()
    }
}

fn project() -> Vec<Source> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "")
}

#[test]
fn no_layer_names_a_higher_one_and_screens_name_nothing_below_the_core() {
    let sources = project();
    assert!(LAYERS.iter().all(|layer| sources.iter().any(|source| is_within(&source.module, layer))));
    assert_eq!(sources.iter().flat_map(Source::faults).collect::<Vec<_>>(), [""; 0]);
}

/// Siblings that name each other, directly or by way of others. A module and the files inside it are one whole.
fn cycles(sources: &[Source]) -> Vec<String> {
    let modules: BTreeSet<_> = sources.iter().map(|source| source.module.as_str()).collect();
    let mut reached = BTreeMap::<String, BTreeSet<String>>::new();
    for source in sources.iter().filter(|source| !source.is_test()) {
        for path in source.paths() {
            let shared = source.module.split("::").zip(path.split("::")).take_while(|(a, b)| a == b).count();
            let [from, to] =
                [&source.module, &path].map(|it| it.split("::").take(shared + 1).collect::<Vec<_>>().join("::"));
            if modules.contains(to.as_str()) && !is_within(&to, &from) && !is_within(&from, &to) {
                reached.entry(from).or_default().insert(to);
            }
        }
    }
    for by_way_of in reached.keys().cloned().collect::<Vec<_>>() {
        let onward = reached[&by_way_of].clone();
        reached.values_mut().filter(|it| it.contains(&by_way_of)).for_each(|it| it.extend(onward.clone()));
    }
    reached.into_iter().filter(|(module, onward)| onward.contains(module)).map(|(module, _)| module).collect()
}

#[test]
fn no_modules_name_each_other() {
    assert_eq!(cycles(&project()), [""; 0]);
}

#[test]
fn a_breach_is_noticed_however_it_is_spelt() {
    let source = |module: &str, code: &str| Source { module: module.into(), code: code.into() };
    for (module, code) in [
        ("files::text", "crate::record::is_game(path)"),
        ("table::base", "use crate::{units::TablePoint, vision::{calib::Lens}};"),
        ("vision::calib::fit", "use super::super::detect::TableKnowledge;"),
        ("ui::bar", "use crate::rules::Field;"),
        ("ui::bar", "std::thread::spawn(work);"),
        ("web", ""),
    ] {
        assert_eq!(source(module, code).faults().len(), 1, "{module}: {code}");
    }
    let ring =
        [source("ui::a", "use super::b::B;"), source("ui::b", "use crate::ui::c;"), source("ui::c", "super::a::f()")];
    assert_eq!((cycles(&ring).len(), cycles(&ring[..2]).len()), (3, 0));
}
