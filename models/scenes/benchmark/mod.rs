//! The scenes of `scripts/benchmark`. Each is a folder of what a player would have, and a `truth.json`.

mod manoeuvres;
mod sensor;
mod table;
mod truth;

use crate::Outcome;
use crate::camera::Camera;
use crate::clutter;
use crate::genre::Genre;
use crate::layout::Area;
use crate::random::Random;
use crate::render::{Lighting, render};
use crate::solid::Owner;
use crate::vector::{UP, V3, heading, splat, v};
use manoeuvres::Manoeuvres;
use sensor::Sensor;
use serde_json::Value;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::Path;
use table::Table;

const PHOTOS_OF_A_GAME: usize = 6;
/// In a game under a fixed camera, an arm is in this photo, and before the next the camera is bumped and the light changes.
const ARM_IN_PHOTO: usize = 3;
/// About what a phone's photos are once they have been sent on. A whole table needs more pixels than a snap.
const SNAP_PX: [usize; 2] = [1600, 1200];
const WALK_PX: [usize; 2] = [1792, 1344];
const SNAPS_AFTER_A_WALK: usize = 2;
const GAME_PX: [usize; 2] = [2304, 1728];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Table,
    Snapshot,
    /// A snapshot with a sheet of A4 in it.
    Sheet,
    FixedGame,
    HandGame,
    /// A walk round the table, then snaps once the troops have moved.
    Walk,
}

impl std::str::FromStr for Part {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "table" => Ok(Self::Table),
            "snapshot" => Ok(Self::Snapshot),
            "sheet" => Ok(Self::Sheet),
            "fixed-game" => Ok(Self::FixedGame),
            "hand-game" => Ok(Self::HandGame),
            "walk" => Ok(Self::Walk),
            _ => {
                Err(format!("there is no {name} scene; ask for table, snapshot, sheet, fixed-game, hand-game or walk"))
            }
        }
    }
}

struct Shoot<'a> {
    r: &'a Random,
    folder: &'a Path,
    table: Table<'a>,
    sensor: Sensor,
    photos: Vec<Value>,
}

pub fn write(part: Part, folder: &Path, number: u64) -> Outcome {
    // The high bits keep these apart from the training scenes, and from each other.
    let r = &Random::new(number | ((part as u64 + 1) << 40));
    let table = Table::new(r, number, if matches!(part, Part::Snapshot | Part::Sheet) { 48.0 } else { 72.0 });
    let mut shoot = Shoot { r, folder, table, sensor: Sensor::new(r), photos: Vec::new() };
    std::fs::create_dir_all(folder.join("photos"))?;
    match part {
        Part::Table => shoot.under_a_fixed_camera(1)?,
        Part::FixedGame => shoot.under_a_fixed_camera(PHOTOS_OF_A_GAME)?,
        Part::HandGame => shoot.by_hand()?,
        Part::Walk => shoot.walk()?,
        Part::Snapshot | Part::Sheet => shoot.snap(part == Part::Sheet)?,
    }
    std::fs::write(folder.join("terrain.json"), truth::terrain(&shoot.table).to_string())?;
    let moved = if part == Part::Walk { shoot.snap_moved_scenery()? } else { None };
    let mut truth = truth::whole(&shoot.table, shoot.photos);
    truth["moved"] = moved.into();
    truth["sheet"] = (part == Part::Sheet).then_some("a4").into();
    // It appears last and whole, so that a scene which has it is complete.
    std::fs::write(folder.join("truth.part"), truth.to_string())?;
    Ok(std::fs::rename(folder.join("truth.part"), folder.join("truth.json"))?)
}

impl Shoot<'_> {
    fn set_up(&mut self) {
        let (r, table) = (self.r, &mut self.table);
        if r.odds(0.6) {
            table.layout.area = Area::Within { centre: splat(0.0), half: table.half * 0.35 };
            table.raise_ground(false);
            table.layout.area = Area::Within { centre: splat(0.0), half: table.half };
        }
        table.set_terrain();
        let zone = |way: f32| Area::Within {
            centre: table.half * v(0.0, 0.5 * way, 0.0),
            half: table.half * v(0.85, 0.35, 0.0),
        };
        table.deploy([zone(-1.0), zone(1.0)], r.count(5, 7));
        table.throw_dice_and_counters();
    }

    fn under_a_fixed_camera(&mut self, photos: usize) -> Outcome {
        let r = self.r;
        self.table.lay_cards();
        self.set_up();
        let (focal, distortion) = (r.range(1150.0, 1700.0), r.range(-0.08, 0.03));
        let mut camera = self.framing_all(r.range(0.0, 35.0), r.about(0.05), focal, distortion, [1920, 1080]);
        let mut lighting = Lighting::new(r, &self.table.seen_by(camera));
        std::fs::write(self.folder.join("lens.yml"), truth::lens(r, &camera))?;
        let mut manoeuvres = (photos > 1).then(|| Manoeuvres::new(r, &mut self.table));
        for photo in 0..photos {
            if photo == ARM_IN_PHOTO {
                let at = self.table.layout.anywhere() * 0.6;
                clutter::arm(&mut self.table.layout.kit(at, r.angle(), Owner::Loose), 0.0);
            } else if let Some(manoeuvres) = manoeuvres.as_mut().filter(|_| photo > 0) {
                self.play_a_turn(photo % 2);
                manoeuvres.play(r, &mut self.table, photo + 1 == photos);
            }
            if photo == ARM_IN_PHOTO + 1 {
                camera = camera.aimed(r.in_disc(0.4), r.about(0.008));
                lighting = Lighting::new(r, &self.table.seen_by(camera));
            }
            self.take(camera, &lighting, photo == 0)?;
        }
        Ok(())
    }

    /// The first photo shows the whole table. The others are of the fighting, from wherever the player stands.
    fn by_hand(&mut self) -> Outcome {
        let r = self.r;
        self.set_up();
        self.sensor.writes_exif = r.odds(0.7);
        let focal = phone_focal(r, GAME_PX);
        let first = self.framing_all(r.range(25.0, 45.0), r.about(0.1), focal, 0.0, GAME_PX);
        let lighting = Lighting::new(r, &self.table.seen_by(first));
        let mut manoeuvres = Manoeuvres::new(r, &mut self.table);
        self.take(first, &lighting, false)?;
        for photo in 1..PHOTOS_OF_A_GAME {
            let (target, distance) = (self.play_a_turn(photo % 2) * 0.6, self.table.half.x * r.range(1.1, 1.9));
            manoeuvres.play(r, &mut self.table, photo + 1 == PHOTOS_OF_A_GAME);
            let camera = Camera::posed(r.range(25.0, 48.0), r.about(5.0), distance, focal / distance, GAME_PX);
            self.take(camera.aimed(target, r.angle()), &lighting, false)?;
        }
        Ok(())
    }

    /// Each photo is from a step farther round, with the phone held high and aimed at the nearer half of the table.
    fn walk(&mut self) -> Outcome {
        let r = self.r;
        self.set_up();
        self.sensor.writes_exif = r.odds(0.7);
        let (half, focal, count) = (self.table.half, phone_focal(r, WALK_PX), r.count(10, 13));
        let from = |step: usize| {
            let bearing = TAU * (step as f32 + r.about(0.25)) / count as f32;
            let (distance, target) =
                (half.x * r.range(1.6, 1.9), heading(bearing - FRAC_PI_2) * half * r.range(0.1, 0.3));
            Camera::posed(r.range(36.0, 48.0), r.about(3.0), distance, focal / distance, WALK_PX).aimed(target, bearing)
        };
        let lighting = Lighting::new(r, &self.table.seen_by(from(0)));
        std::fs::create_dir_all(self.folder.join("walk"))?;
        for step in 0..count {
            let (camera, path) = (from(step), self.folder.join(format!("walk/{:02}.jpg", step + 1)));
            self.sensor.save(r, &camera, &render(&self.table.seen_by(camera), &lighting, false), &path)?;
        }
        // The other player's phone.
        let focal = phone_focal(r, SNAP_PX);
        for snap in 0..SNAPS_AFTER_A_WALK {
            let (target, distance) = (self.play_a_turn(snap % 2) * 0.7, r.range(22.0, 34.0));
            let target = (snap == SNAPS_AFTER_A_WALK - 1).then(|| self.man_a_wall()).flatten().unwrap_or(target);
            let camera = Camera::posed(r.range(20.0, 50.0), r.about(5.0), distance, focal / distance, SNAP_PX);
            self.take(camera.aimed(target, r.angle()), &lighting, false)?;
        }
        Ok(())
    }

    /// The truth of one more snap, with the terrain as it then is, if a piece could be moved.
    fn snap_moved_scenery(&mut self) -> Result<Option<Value>, Box<dyn std::error::Error>> {
        let (r, Some(target)) = (self.r, self.table.move_a_piece()) else { return Ok(None) };
        let (distance, focal) = (r.range(22.0, 34.0), phone_focal(r, SNAP_PX));
        let camera = Camera::posed(r.range(20.0, 50.0), r.about(5.0), distance, focal / distance, SNAP_PX);
        let camera = camera.aimed(target, r.angle());
        self.take(camera, &Lighting::new(r, &self.table.seen_by(camera)), false)?;
        Ok(self
            .photos
            .pop()
            .map(|photo| serde_json::json!({"photo": photo, "terrain": truth::terrain(&self.table)["terrain"]})))
    }

    /// Puts the first man of each side on his own side of a wall, the second close behind it. Returns where that is.
    fn man_a_wall(&mut self) -> Option<V3> {
        let Table { layout, squads, terrain, .. } = &mut self.table;
        let wall = terrain.iter().find(|piece| piece.kind == "wall")?;
        let (outline, middle) = (&wall.outline, wall.middle());
        let sides = outline.windows(2).map(|ends| ends[1] - ends[0]);
        let across = UP.cross(sides.max_by(|a, b| a.length().total_cmp(&b.length()))?).unit();
        for (side, beyond) in [(0, -6.0), (1, 1.1)] {
            let mut men = squads.iter().filter(|squad| squad.side == side).flat_map(|squad| squad.units.clone());
            let man = men.find(|man| !layout.units[*man].is_lost)?;
            layout.move_unit(man, (middle + across * beyond - layout.units[man].centre) * v(1.0, 1.0, 0.0), 0.0);
        }
        Some(middle)
    }

    /// About half of them have men on a hill or a roof, which nobody has outlined.
    fn snap(&mut self, with_sheet: bool) -> Outcome {
        let (r, table) = (self.r, &mut self.table);
        let nearness = if table.genre == Genre::Plastics && !with_sheet { 0.7 } else { 1.0 };
        let (distance, focal) = (nearness * r.scale(18.0, 32.0), phone_focal(r, SNAP_PX));
        let camera = Camera::posed(r.range(15.0, 52.0), r.about(5.0), distance, focal / distance, SNAP_PX);
        let (camera, middle) = (camera.aimed(splat(0.0), r.angle()), v(0.36, 0.36, 0.0) * distance);
        let angle = r.angle();
        if with_sheet {
            table.layout.lay_sheet(heading(angle - FRAC_PI_2) * r.range(0.0, 2.0), angle);
        }
        if r.odds(0.5) {
            table.layout.area = Area::Within { centre: splat(0.0), half: middle * 0.8 };
            if with_sheet {
                // Clear of the sheet, so that it lies flat.
                table.layout.area = Area::Within { centre: heading(angle + FRAC_PI_2) * 11.5, half: splat(0.0) };
            }
            table.raise_ground(r.odds(0.5));
            table.layout.area = Area::Within { centre: splat(0.0), half: table.half };
        }
        table.set_terrain();
        table.deploy([Area::Within { centre: splat(0.0), half: middle }; 2], r.count(4, 5));
        table.throw_dice_and_counters();
        self.sensor.writes_exif = r.odds(0.7);
        self.take(camera, &Lighting::new(r, &self.table.seen_by(camera)), false)
    }

    /// Some squads of one side advance, and the other side loses a few men. Returns where the last of them went.
    fn play_a_turn(&mut self, side: usize) -> V3 {
        let (r, Table { layout, squads, .. }) = (self.r, &mut self.table);
        layout.take_off(Owner::Loose);
        let mut fighting = splat(0.0);
        for squad in squads.iter().filter(|squad| squad.side == side && r.odds(0.4)) {
            let forward = if side == 0 { 1.0 } else { -1.0 } * FRAC_PI_2;
            let advance = heading(forward + r.about(1.0)) * r.range(2.0, 7.0);
            for unit in squad.units.clone() {
                let moves =
                    |_| layout.units[unit].is_lost || layout.move_unit(unit, advance + r.in_disc(0.7), r.about(0.6));
                if (0..6).any(moves) {
                    fighting = layout.units[unit].centre;
                }
            }
        }
        let enemies = Vec::from_iter(squads.iter().filter(|it| it.side != side).flat_map(|it| it.units.clone()));
        for _ in 0..r.count(0, 2).min(enemies.len()) {
            layout.take_off(Owner::Unit(r.pick(&enemies)));
        }
        self.table.throw_dice_and_counters();
        fighting
    }

    /// As near as it can be with the whole table in the picture.
    fn framing_all(&self, tilt: f32, bearing: f32, focal: f32, distortion: f32, size: [usize; 2]) -> Camera {
        let (roll, target) = (self.r.about(1.5), self.table.half * v(0.0, -tilt / 200.0, 0.0));
        let from = |distance: f32| {
            Camera { distortion, ..Camera::posed(tilt, roll, distance, focal / distance, size) }.aimed(target, bearing)
        };
        let shows_all = |camera: &Camera| self.table.corners().iter().all(|&corner| camera.sees(corner, 25.0));
        (20..200).map(|inches| from(inches as f32)).find(shows_all).unwrap_or_else(|| from(200.0))
    }

    fn take(&mut self, camera: Camera, lighting: &Lighting, with_empty: bool) -> Outcome {
        let (scene, file) = (self.table.seen_by(camera), format!("photos/{:02}.jpg", self.photos.len() + 1));
        let levels = render(&scene, lighting, with_empty);
        for (levels, name) in levels.chunks(3 * camera.size[0] * camera.size[1]).zip([&file, "empty.jpg"]) {
            self.sensor.save(self.r, &camera, levels, &self.folder.join(name))?;
        }
        self.photos.push(truth::photo(self.r, &self.table, &scene, &file));
        Ok(())
    }
}

/// From 24 to 29 mm on film.
fn phone_focal(r: &Random, [width, _]: [usize; 2]) -> f32 {
    r.range(0.69, 0.84) * width as f32
}
