//! Prints how long the jobs that players wait for take, beside yardsticks that are timed in the same run.
//!
//! `SCENE` names a folder laid out like `samples/crossroads`, which is the default. `BASELINE` names another program
//! to time, with tablesight's `calibrate table` and `detect` commands and its own `seconds` in the reply. `HOURS` is
//! the length of the live game whose memory is watched; there is none unless it is given. `WALK` names a folder laid out
//! like `samples/walk`, and `PEER` a program that is given that folder and prints the `cpu_seconds` of its own survey.
//! `ROLL` names a folder of hand-held photos of a game on 25 mm bases, from which a long roll is made and recorded.

use serde_json::Value;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tablesight::workloads::{Crowd, Evening, MappedTable, decode, enlarged, patched, snap_to_verdict};

type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tablesight");
const TRIES: usize = 5;
const LONG_WALK: usize = 40;
const LONG_ROLL: usize = 200;
/// Holds a figure and its shadow at 1080p.
const ONE_FIGURE_PX: f64 = 28.0;

/// The least of several tries, in seconds.
fn time<T>(tries: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut least = f64::MAX;
    for _ in 0..tries {
        let started = Instant::now();
        std::hint::black_box(work()?);
        least = least.min(started.elapsed().as_secs_f64());
    }
    Ok(least)
}

/// What a time is compared with, and how long that took.
type Yardstick<'a> = Option<(&'a str, f64)>;

fn report(work: &str, seconds: f64, yardstick: Yardstick) {
    let ratio = yardstick.map_or(String::new(), |(name, its)| format!("{:6.2} x {name}", seconds / its));
    println!("{work:<44} {:7.1} ms {ratio}", 1000.0 * seconds);
}

fn reply(command: &Command) -> Result<Value> {
    let output = Command::new(command.get_program()).args(command.get_args()).arg("--json").output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn megabytes(process: u32, which: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(which))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

struct Scene {
    folder: PathBuf,
    truth: Value,
    size: String,
    bases: String,
    photos: Vec<PathBuf>,
    frames: Vec<Vec<u8>>,
    scratch: tempfile::TempDir,
}

impl Scene {
    fn open(folder: PathBuf) -> Result<Self> {
        let truth: Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json"))?)?;
        let texts = |list: &str, within: &str| -> Vec<&str> {
            truth[list].as_array().into_iter().flatten().filter_map(|item| item.pointer(within)?.as_str()).collect()
        };
        let (size, bases) =
            (truth["size"].as_str().ok_or("truth.json gives no size")?.into(), texts("bases", "").join(","));
        let photos: Vec<PathBuf> = texts("photos", "/file").iter().map(|file| folder.join(file)).collect();
        let frames = photos.iter().map(std::fs::read).collect::<Result<_, _>>()?;
        Ok(Self { folder, truth, size, bases, photos, frames, scratch: tempfile::tempdir()? })
    }

    /// With its first photo seen.
    fn evening(&self) -> Result<Evening> {
        let mut evening = Evening::new(&self.folder, &self.size, &self.bases, &self.scratch.path().join("game"))?;
        evening.update(&self.frames[0])?;
        Ok(evening)
    }

    /// Calibrates `program` from the cards in `photo`, and gives the command that scans that with these options.
    fn scan(&self, program: &Path, photo: &Path, options: &[&str]) -> Result<Command> {
        let table = self.scratch.path().join("table.json");
        reply(
            Command::new(program)
                .args(["calibrate", "table"])
                .arg(photo)
                .args(["--size", &self.size, "-o"])
                .arg(&table),
        )?;
        let mut scan = Command::new(program);
        scan.arg("detect").arg(photo).arg("--table").arg(table).args(options);
        Ok(scan)
    }

    fn lone_scan(&self, program: &Path) -> Command {
        let mut scan = Command::new(program);
        scan.arg("detect").arg(&self.photos[0]);
        scan
    }

    /// The first photo, with one of the units that move in the second moved.
    fn with_one_move(&self) -> Result<Vec<u8>> {
        let units = |photo: usize| self.truth["photos"][photo]["units"].as_array().into_iter().flatten();
        let disc = |unit: &Value| Some([unit["px"][0].as_f64()?, unit["px"][1].as_f64()?, ONE_FIGURE_PX]);
        let moved = |unit: &Value| {
            let later = units(1).find(|later| later["id"] == unit["id"] && later["at_in"] != unit["at_in"])?;
            Some([disc(unit)?, disc(later)?])
        };
        patched(&self.frames[0], &self.frames[1], &units(0).find_map(moved).ok_or("no unit moves in the second photo")?)
    }
}

/// By its own clock.
fn baseline(scan: Command) -> Result<f64> {
    let seconds = |_| Ok(reply(&scan)?["seconds"].as_f64().ok_or("the baseline gave no seconds")?);
    Ok((0..TRIES).map(seconds).collect::<Result<Vec<f64>>>()?.into_iter().fold(f64::MAX, f64::min))
}

fn scans(scene: &Scene, with_empty: &[&str], [stock, lone_stock]: [Yardstick; 2]) -> Result<()> {
    // Without start-up, which a baseline leaves out too.
    let start_up = time(TRIES, || Ok(Command::new(PROGRAM).arg("--version").output()?))?;
    let timed = |scan: Command| time(TRIES, || reply(&scan)).map(|seconds| seconds - start_up);
    let (program, photo, large) = (Path::new(PROGRAM), &scene.photos[0], scene.scratch.path().join("doubled.jpg"));
    let options = [with_empty, &["--bases", &scene.bases]].concat();
    report("A full scan with the empty photo", timed(scene.scan(program, photo, &options)?)?, stock);
    report("A full scan without it", timed(scene.scan(program, photo, &[])?)?, stock);
    std::fs::write(&large, enlarged(&scene.frames[0], 2.0)?)?;
    report("The same at twice the size", timed(scene.scan(program, &large, &[])?)?, stock);
    report("A lone photo, with no table", timed(scene.lone_scan(program))?, lone_stock);
    Ok(())
}

fn updates(scene: &Scene, stock: Yardstick) -> Result<()> {
    // Each try needs a game of its own.
    let least = |frames: &[Vec<u8>]| {
        let mut least = vec![(0, f64::MAX); frames.len()];
        for _ in 0..TRIES {
            let mut evening = scene.evening()?;
            for (least, frame) in least.iter_mut().zip(frames) {
                let (moved, seconds) = evening.update(frame)?;
                *least = (moved, seconds.min(least.1));
            }
        }
        Result::<_>::Ok(least)
    };
    let events = (1..).map(|index| scene.truth["photos"][index]["event"].as_str());
    let one = least(&[scene.with_one_move()?])?.into_iter().zip([None]);
    let game = least(&scene.frames[1..])?;
    for ((moved, seconds), event) in one.chain(game.iter().copied().zip(events)) {
        report(
            &format!("An update, {moved} moved{}", event.map_or(String::new(), |it| format!(" ({it})"))),
            seconds,
            stock,
        );
    }
    report("The mean of the game's updates", game.iter().map(|it| it.1).sum::<f64>() / game.len() as f64, stock);
    Ok(())
}

fn still_frame(scene: &Scene) -> Result<()> {
    let mut evening = scene.evening()?;
    // Turn about, so that both meet a warm allocator: a new process's first decodes are mostly page faults.
    let (mut one_decode, mut still) = (f64::MAX, f64::MAX);
    for round in 0..60 {
        one_decode = one_decode.min(time(1, || decode(&scene.frames[0]))?);
        let seconds = time(1, || evening.watch(&scene.frames[0]))?;
        // The first have nothing to be compared with.
        still = if round < 10 { still } else { still.min(seconds) };
    }
    report("A JPEG decode", one_decode, None);
    report("A live frame in which nothing moved", still, Some(("a decode", one_decode)));
    Ok(())
}

fn phones(scene: &Scene, stock: Yardstick) -> Result<()> {
    // The sample is 1600x1200.
    let (times, pair) = (2.5, [[596.0, 909.0], [509.0, 148.0]]);
    let photo = enlarged(include_bytes!("../samples/snapshot/photo.jpg"), times)?;
    let (mut least, mut range) = (f64::MAX, String::new());
    let mut watched = [f64::MAX; 2];
    for _ in 0..TRIES {
        let (seconds, shown) = snap_to_verdict(&photo, "25 mm", pair.map(|end| end.map(|along| along * times)))?;
        (least, range) = (least.min(seconds), shown);
        for (least, phones) in watched.iter_mut().zip([0, 8]) {
            *least = least.min(scene.evening()?.watched_updates(&scene.frames[1..], phones)?);
        }
    }
    report(&format!("12 MP from upload to verdict ({range})"), least, stock);
    report("All the updates, with no phone", watched[0], None);
    report("The same with eight phones watching", watched[1], Some(("none", watched[0])));
    Ok(())
}

/// Of the children that have ended, where the system says.
fn cpu_seconds() -> Option<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2).map(|ticks| ticks.parse::<f64>().ok());
    Some(ticks.sum::<Option<f64>>()? / TICKS_A_SECOND)
}

fn photos_in(folder: &Path) -> Result<Vec<Vec<u8>>> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths.iter().map(std::fs::read).collect::<Result<_, _>>()?)
}

fn times_to_12_mp(photo: &[u8]) -> Result<f64> {
    Ok((12e6 / (decode(photo)? / 3) as f64).sqrt())
}

/// The photos to and fro, with no table.
fn long_roll(folder: &Path, scratch: &Path, stock: Yardstick) -> Result<()> {
    let (photos, long) = (photos_in(folder)?, scratch.join("long roll"));
    let to_and_fro = photos.iter().chain(photos[1..].iter().rev().skip(1)).cycle();
    std::fs::create_dir(&long)?;
    for (step, photo) in to_and_fro.take(LONG_ROLL).enumerate() {
        // A speck of its own, so that nothing that was learnt of an earlier photo is found by its checksum.
        let own = patched(photo, &enlarged(photo, 1.5)?, &[[4.0 * step as f64, 0.0, 4.0]])?;
        std::fs::write(long.join(format!("IMG_{step:04}.jpg")), enlarged(&own, times_to_12_mp(photo)?)?)?;
    }
    let (before, started, mut most) = (cpu_seconds(), Instant::now(), 0.0);
    let mut record = Command::new(PROGRAM);
    record.arg("record").arg(&long).args(["--bases", "25mm", "-o"]).arg(scratch.join("roll.game"));
    let mut recording = record.stdout(Stdio::null()).spawn()?;
    let status = loop {
        most = megabytes(recording.id(), "VmHWM:").unwrap_or(most);
        match recording.try_wait()? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    };
    status.success().then_some(()).ok_or("the long roll could not be recorded")?;
    let each = |seconds: f64| seconds / LONG_ROLL as f64;
    report(&format!("Each of {LONG_ROLL} at 12 MP, in {most:.0} MB"), each(started.elapsed().as_secs_f64()), stock);
    report("Its CPU time", cpu_seconds().zip(before).map_or(f64::NAN, |(after, before)| each(after - before)), stock);
    Ok(())
}

fn surveys(walk: &Path, peer: Option<PathBuf>, scratch: &Path) -> Result<()> {
    let truth: Value = serde_json::from_slice(&std::fs::read(walk.join("truth.json"))?)?;
    let size = truth["size"].as_str().ok_or("the walk's truth.json gives no size")?;
    let survey = |photos: &Path| {
        let mut survey = Command::new(PROGRAM);
        survey.arg("survey").arg(photos).args(["--size", size, "-o"]).arg(scratch.join("map.json"));
        let (before, seconds) = (cpu_seconds(), time(1, || reply(&survey))?);
        Result::<_>::Ok((seconds, cpu_seconds().zip(before).map_or(f64::NAN, |(after, before)| after - before)))
    };
    let of_peer = |peer| {
        let said: Value = serde_json::from_slice(&Command::new(peer).arg(walk).output()?.stdout)?;
        Result::<_>::Ok(("the peer", said["cpu_seconds"].as_f64().ok_or("the peer gave no cpu_seconds")?))
    };
    let (photos, (seconds, cpu)) = (photos_in(&walk.join("walk"))?, survey(&walk.join("walk"))?);
    report(&format!("A survey of {} photos", photos.len()), seconds, None);
    report("Its CPU time", cpu, peer.map(of_peer).transpose()?);

    // Each at a size of its own, or it would be left out as a copy.
    let long = scratch.join("long walk");
    std::fs::create_dir(&long)?;
    for step in 0..LONG_WALK {
        let photo = &photos[step * photos.len() / LONG_WALK];
        let times = times_to_12_mp(photo)? - 0.002 * (step % 4) as f64;
        std::fs::write(long.join(format!("{step:02}.jpg")), enlarged(photo, times)?)?;
    }
    let in_proportion = cpu * LONG_WALK as f64 / photos.len() as f64;
    report(&format!("The CPU time of {LONG_WALK} at 12 MP"), survey(&long)?.1, Some(("in proportion", in_proportion)));
    Ok(())
}

fn on_a_map(sample: &Path, scratch: &Path, stock: Yardstick) -> Result<()> {
    let (mut table, seconds) = MappedTable::new(&photos_in(&sample.join("walk"))?, "6 × 4 ft", scratch)?;
    report("The sample's map, from a phone's press", seconds, None);
    // The sample is 1600x1200.
    let (times, pair) = (2.5, [[645.0, 388.0], [833.0, 644.0]]);
    let photo = enlarged(&std::fs::read(sample.join("photos/02.jpg"))?, times)?;
    let snap = |_| table.snap_to_verdict(&photo, pair.map(|end| end.map(|along| along * times)));
    let tries = (0..TRIES).map(snap).collect::<Result<Vec<_>>>()?;
    report(&format!("12 MP to verdict on it ({})", tries[0].1), tries[0].0, stock);
    report("Each later snap", tries.iter().map(|it| it.0).fold(f64::MAX, f64::min), stock);
    Ok(())
}

fn odds(stock: Yardstick) -> Result<()> {
    for (targets, pieces) in [(100, 30), (1000, 300)] {
        let crowd = Crowd::new(targets, pieces);
        report(&format!("Odds to {targets} units among {pieces} pieces"), time(TRIES, || Ok(crowd.survey(1)))?, None);
    }
    for (rules, crowd) in Crowd::of_squads(30) {
        // Its men have different weapons and different views, so the slowest to choose is timed.
        let (mut slowest, mut in_reach) = (0.0_f64, 0);
        for man in 1..=20 {
            (slowest, in_reach) =
                (slowest.max(time(TRIES, || Ok(crowd.survey(man)))?), in_reach.max(crowd.survey(man)));
        }
        report(&format!("A squad under {rules}, up to {in_reach} in reach"), slowest, stock);
    }
    Ok(())
}

fn main() -> Result<()> {
    let setting = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/crossroads");
    let scene = Scene::open(setting("SCENE").unwrap_or(sample))?;
    let empty = scene.folder.join("empty.jpg");
    let with_empty = ["--empty", empty.to_str().ok_or("the scene's name is not valid text")?];

    let (mut stock, mut lone_stock) = (None, None);
    if let Some(program) = setting("BASELINE") {
        let scan = |options| baseline(scene.scan(&program, &scene.photos[0], options)?);
        let (plain, by_empty, lone) = (scan(&[])?, scan(&with_empty)?, baseline(scene.lone_scan(&program))?);
        (stock, lone_stock) = (Some(("stock", plain)), Some(("stock with no table", lone)));
        report("The stock recipe", plain, None);
        report("The stock recipe with the empty photo", by_empty, stock);
        report("The stock recipe with no table", lone, stock);
    }
    odds(stock)?;
    scans(&scene, &with_empty, [stock, lone_stock])?;
    updates(&scene, stock)?;
    still_frame(&scene)?;
    phones(&scene, stock)?;
    let walk = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/walk");
    on_a_map(&walk, scene.scratch.path(), stock)?;
    surveys(&setting("WALK").unwrap_or(walk), setting("PEER"), scene.scratch.path())?;
    setting("ROLL").map(|roll| long_roll(&roll, scene.scratch.path(), stock)).transpose()?;

    let hours = std::env::var("HOURS").map_or(Ok(0), |count| count.parse())?;
    let to_and_fro = scene.frames.iter().chain(scene.frames[1..].iter().rev().skip(1)).cloned().collect();
    scene.evening()?.play_live(to_and_fro, hours, |frames| {
        if let [Some(now), Some(most)] = ["VmRSS:", "VmHWM:"].map(|which| megabytes(std::process::id(), which)) {
            println!("Another hour of live play: {frames} frames, {now:.0} MB, and at most {most:.0} MB so far");
        }
    })
}
