//! Prints how long the jobs that players wait for take, beside a JPEG decode as a yardstick of the machine.
//!
//! `SCENE` names a folder laid out like `samples/crossroads`, which is the default. `BASELINE` names another program
//! to time, with tablesight's `calibrate table` and `detect` commands and its own `seconds` in the reply. `UPDATES` is
//! the length of the long game whose memory is watched; there is none unless it is given.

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

fn report(work: &str, seconds: f64) {
    println!("{work:<44} {:7.1} ms", 1000.0 * seconds);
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

    let mut evening = Evening::new(&scene, size, &texts("bases", "").join(","), &scratch.path().join("game"))?;
    // Turn about, so that both meet a warm allocator: a new process's first decodes are mostly page faults.
    let (mut one_decode, mut still) = (f64::MAX, f64::MAX);
    for _ in 0..30 {
        one_decode = one_decode.min(time(1, || decode(&frames[0]))?);
        still = still.min(time(1, || evening.watch(&frames[0]))?);
    }
    report("A JPEG decode", one_decode);
    report("A live frame in which nothing moved", still);

    if let Some(program) = setting("BASELINE") {
        let scan = scan_command(&program, &photos[0], size, &table)?;
        let seconds = |_| Ok(scan()?["seconds"].as_f64().ok_or("the baseline gave no seconds")?);
        let tries = (0..3).map(seconds).collect::<Outcome<Vec<f64>>>()?;
        report("The baseline's scan", tries.into_iter().fold(f64::MAX, f64::min));
    }
    // Without start-up, which a baseline leaves out too.
    let start_up = time(5, || Ok(Command::new(PROGRAM).arg("--version").output()?))?;
    let large = scratch.path().join("doubled.jpg");
    std::fs::write(&large, doubled(&frames[0])?)?;
    for (work, photo) in [("A full scan, model loading included", &photos[0]), ("The same at twice the size", &large)] {
        report(work, time(3, scan_command(PROGRAM.as_ref(), photo, size, &table)?)? - start_up);
    }

    for (targets, pieces) in [(100, 30), (1000, 300)] {
        let crowd = Crowd::new(targets, pieces);
        report(&format!("Odds to {targets} units among {pieces} pieces"), time(5, || Ok(crowd.survey()))?);
    }

    evening.update(&frames[0])?;
    for (index, frame) in frames.iter().enumerate().skip(1) {
        let (moved, seconds) = evening.update(frame)?;
        let event = truth["photos"][index]["event"].as_str().map_or(String::new(), |event| format!(" ({event})"));
        report(&format!("An update, {moved} moved{event}"), seconds);
    }

    // One update a minute for four hours is 240.
    let updates: usize = std::env::var("UPDATES").map_or(Ok(0), |count| count.parse())?;
    let to_and_fro = frames.iter().rev().skip(1).chain(&frames[1..]).cycle();
    for (done, frame) in (1..=updates).zip(to_and_fro) {
        evening.watch(frame)?;
        evening.update(frame)?;
        if let Some(megabytes) = resident_megabytes().filter(|_| done % updates.div_ceil(4) == 0) {
            println!("Memory after {done} updates: {megabytes:.0} MB");
        }
    }
    Ok(())
}
