//! Prints the cost of each job as a ratio to a yardstick that is timed in the same run.
//!
//! `SCENE` names a folder laid out like `samples/crossroads`, which is the default. `BASELINE` names a program with
//! tablesight's `calibrate table` and `detect` commands whose reply gives its own `seconds`; without one the
//! baseline's scan is taken to be 30 JPEG decodes. `UPDATES` is the length of the long game.

use serde_json::Value;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use tablesight::workloads::{Crowd, Evening, decode, doubled};

type Outcome<T> = Result<T, Box<dyn Error>>;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tablesight");

/// The least of several tries, in seconds.
fn time<T>(tries: usize, mut work: impl FnMut() -> Outcome<T>) -> Outcome<f64> {
    let mut least = f64::MAX;
    for _ in 0..tries {
        let started = Instant::now();
        std::hint::black_box(work()?);
        least = least.min(started.elapsed().as_secs_f64());
    }
    Ok(least)
}

fn report(work: &str, seconds: f64, yardstick: f64, named: &str, target: &str) {
    println!("{work:<44} {:7.1} ms {:6.2} x {named:<20} {target}", 1000.0 * seconds, seconds / yardstick);
}

fn reply(command: &mut Command) -> Outcome<Value> {
    let output = command.arg("--json").output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Calibrates `program` from the cards in `photo`, and gives the command that scans it.
fn scan_command(program: &Path, photo: &Path, size: &str, table: &Path) -> Outcome<impl Fn() -> Outcome<Value>> {
    reply(Command::new(program).args(["calibrate", "table"]).arg(photo).args(["--size", size, "-o"]).arg(table))?;
    let [program, photo, table] = [program, photo, table].map(Path::to_owned);
    Ok(move || reply(Command::new(&program).arg("detect").arg(&photo).arg("--table").arg(&table)))
}

fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> Outcome<()> {
    let setting = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let scene = setting("SCENE").unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/crossroads"));
    let (scratch, truth) = (tempfile::tempdir()?, std::fs::read(scene.join("truth.json"))?);
    let (truth, table): (Value, _) = (serde_json::from_slice(&truth)?, scratch.path().join("table.json"));
    let texts = |list: &str, within: &str| -> Vec<&str> {
        truth[list].as_array().into_iter().flatten().filter_map(|item| item.pointer(within)?.as_str()).collect()
    };
    let size = truth["size"].as_str().ok_or("truth.json gives no size")?;
    let photos: Vec<PathBuf> = texts("photos", "/file").iter().map(|file| scene.join(file)).collect();
    let frames: Vec<Vec<u8>> = photos.iter().map(std::fs::read).collect::<Result<_, _>>()?;

    let one_decode = time(20, || decode(&frames[0]))?;
    let baseline = match setting("BASELINE") {
        None => 30.0 * one_decode,
        Some(program) => {
            let scan = scan_command(&program, &photos[0], size, &table)?;
            let seconds = |_| Ok(scan()?["seconds"].as_f64().ok_or("the baseline gave no seconds")?);
            (0..3).map(seconds).collect::<Outcome<Vec<f64>>>()?.into_iter().fold(f64::MAX, f64::min)
        }
    };
    let how = if setting("BASELINE").is_some() { "timed" } else { "assumed" };
    report(&format!("The baseline's scan ({how})"), baseline, one_decode, "a JPEG decode", "");

    // The baseline leaves out its start-up too.
    let start_up = time(5, || Ok(Command::new(PROGRAM).arg("--version").output()?))?;
    let scan = time(3, scan_command(PROGRAM.as_ref(), &photos[0], size, &table)?)? - start_up;
    report("A full scan, model loading included", scan, baseline, "the baseline's scan", "(target 2)");
    let large = scratch.path().join("4k.jpg");
    std::fs::write(&large, doubled(&frames[0])?)?;
    let large_scan = time(3, scan_command(PROGRAM.as_ref(), &large, size, &table)?)? - start_up;
    report("The same table at 4K", large_scan, scan, "its 1080p cost", "(target 2.5)");

    let [usual, tenfold] = [(100, 30), (1000, 300)].map(|(targets, pieces)| Crowd::new(targets, pieces));
    let [usual, tenfold] = [time(10, || Ok(usual.survey()))?, time(3, || Ok(tenfold.survey()))?];
    report("Range, sight and odds to 100 units", usual, one_decode, "a JPEG decode", "(target 1)");
    report("The same to 1,000 units among 300 pieces", tenfold, usual, "the usual table", "");

    let mut evening = Evening::new(&scene, size, &texts("bases", "").join(","), &scratch.path().join("game"))?;
    time(10, || evening.watch(&frames[0]))?;
    let still = time(20, || evening.watch(&frames[0]))?;
    report("A live frame in which nothing moved", still, one_decode, "a JPEG decode", "(target 1.5)");
    evening.update(&frames[0])?;
    for (index, frame) in frames.iter().enumerate().skip(1) {
        let (moved, seconds) = evening.update(frame)?;
        let event = truth["photos"][index]["event"].as_str().map_or(String::new(), |event| format!(" ({event})"));
        let target = if event.is_empty() { "(target 0.25)" } else { "" };
        report(&format!("An update, {moved} moved{event}"), seconds, baseline, "the baseline's scan", target);
    }

    // One update a minute for four hours, going to and fro through the photos.
    let updates: usize = std::env::var("UPDATES").map_or(Ok(240), |count| count.parse())?;
    let to_and_fro = frames.iter().rev().skip(1).chain(&frames[1..]).cycle();
    for (done, frame) in (1..=updates).zip(to_and_fro) {
        evening.watch(frame)?;
        evening.update(frame)?;
        if let Some(megabytes) = resident_megabytes().filter(|_| done % updates.div_ceil(4) == 0) {
            println!("Memory after {done} updates: {megabytes:.0} MB (target: flat, under 500)");
        }
    }
    Ok(())
}
