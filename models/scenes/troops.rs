//! Armies: how they are based, and one unit on its base.

use crate::chance::Chance;
use crate::figures::{Livery, beast, gun, hero, soldier};
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::solid::Form;
use crate::vector::{UP, V3, heading, splat, v};
use crate::vehicles::{armour_paint, vehicle};
use std::f32::consts::TAU;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Round,
    Oval,
    Stand,
    Vehicle,
}

/// A kind of base with its size in inches.
#[derive(Clone, Copy)]
pub struct Mount {
    pub kind: Kind,
    pub length: f32,
    pub width: f32,
}

impl Mount {
    pub fn choose(r: &Chance, heroic: bool) -> Self {
        let mm = |choices: &[f32]| r.pick(choices) / 25.4 * r.range(0.94, 1.06);
        let shaped = |kind, length: f32, aspect: f32| Self { kind, length, width: length / aspect };
        match (heroic, r.unit()) {
            (true, ..0.76) => shaped(Kind::Round, mm(&[25.0, 25.0, 28.0, 32.0, 32.0, 40.0, 40.0]), 1.0),
            (true, ..0.83) => shaped(Kind::Round, mm(&[50.0, 60.0, 80.0]), 1.0),
            (true, ..0.92) => shaped(Kind::Oval, mm(&[60.0, 75.0, 90.0, 105.0]), r.range(1.3, 1.8)),
            (true, ..0.98) => shaped(Kind::Stand, mm(&[20.0, 25.0, 40.0, 50.0]), r.pick(&[1.0, 1.0, 2.0f32.sqrt()])),
            (false, ..0.36) => shaped(Kind::Round, mm(&[18.0, 20.0, 20.0, 25.0, 25.0, 30.0, 32.0]), 1.0),
            (false, ..0.47) => shaped(Kind::Round, mm(&[40.0, 40.0, 50.0, 60.0]), 1.0),
            (false, ..0.52) => shaped(Kind::Oval, mm(&[24.0, 40.0, 50.0, 60.0, 75.0]), r.range(1.3, 2.0)),
            (false, ..0.76) => shaped(
                Kind::Stand,
                mm(&[25.0, 32.0, 38.0, 38.0, 50.0, 60.0]),
                r.pick(&[1.0, r.range(1.2, 1.7), r.range(1.2, 2.0)]),
            ),
            _ => shaped(Kind::Vehicle, r.range(1.9, 3.7), r.range(1.75, 2.4)),
        }
    }

    pub fn cornered(&self) -> bool {
        matches!(self.kind, Kind::Stand | Kind::Vehicle)
    }

    pub fn outline(&self) -> Vec<V3> {
        let half = v(self.length / 2.0, self.width / 2.0, 0.0);
        if self.cornered() {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| v(x, y, 0.0) * half).to_vec()
        } else {
            (0..40).map(|k| heading(k as f32 * TAU / 40.0) * half).collect()
        }
    }

    /// A place on the base, within `share` of the way to its rim.
    pub fn spot(&self, r: &Chance, share: f32) -> V3 {
        let unit = if self.cornered() { r.jitter(share) } else { r.in_disc(share) };
        unit * v(self.length / 2.0, self.width / 2.0, 0.0)
    }
}

pub struct Army {
    heroic: bool,
    livery: Livery,
    armour: Paint,
    height: f32,
    bulk: f32,
    thickness: f32,
    bevel: f32,
    top: Paint,
    side: Option<Paint>,
    tufts: usize,
}

impl Army {
    pub fn new(r: &Chance, heroic: bool) -> Self {
        let flock = if heroic && r.odds(0.4) {
            Paint::mottled(r, r.any_colour().mix(r.grey(), 0.4), 6.0)
        } else {
            let colours =
                if r.odds(0.6) { [r.green(), r.brown(), r.earthy()] } else { [r.earthy(), r.earthy(), r.earthy()] };
            Paint::new(Pattern::Patches(r.scale(0.05, 0.5)), colours, r.scale(2.0, 7.0))
        };
        let like_mat = Paint::new(Pattern::Mat(splat(0.0)), [r.near_colour(splat(0.95), 0.2) * 1.1; 3], 1.0);
        let black = Paint::plain(r.black()).glossy(r.range(0.0, 0.5));
        let rims = if heroic {
            [black, black, black, black]
        } else {
            [black, Paint::plain(r.brown() * 0.5), Paint::plain(r.green()), flock]
        };
        let thickness = if heroic { r.range(0.1, 0.18) } else { r.range(0.045, 0.135) };
        let mut army = Self {
            heroic,
            livery: if heroic && r.odds(0.9) { Livery::colourful(r) } else { Livery::drab(r) },
            armour: armour_paint(r),
            height: if heroic { r.range(1.15, 1.7) } else { r.pick(&[0.62, 0.9, 0.95, 0.95, 1.0, 1.15]) },
            bulk: r.range(1.0, 2.0),
            thickness,
            bevel: if heroic || r.odds(0.55) { thickness * r.range(0.1, 0.45) } else { 0.0 },
            top: flock.grainy(r.range(0.2, 1.1)),
            side: Some(if r.odds(0.75) { r.pick(&rims) } else { Paint::plain(r.brown()) }),
            tufts: r.count(0, 7),
        };
        match (heroic, r.unit()) {
            (false, ..0.3) => {
                (army.top, army.side) = (like_mat.grainy(r.range(0.0, 0.4)), army.side.filter(|_| r.odds(0.45)))
            }
            (false, ..0.44) | (true, ..0.14) => {
                let colour = r.pick(&[r.grey(), r.brown(), if heroic { r.black() } else { r.green() }, r.any_colour()]);
                let plastic =
                    Paint::plain(colour).glossy(r.range(0.0, 0.5)).grainy(if heroic { r.range(0.0, 0.6) } else { 0.0 });
                (army.livery, army.top, army.tufts) = (Livery::bare(plastic), plastic, 0);
                army.side = army.side.filter(|_| heroic && r.odds(0.5));
            }
            (true, ..0.28) => (army.top, army.side, army.tufts) = (black, None, 0),
            _ => {}
        }
        army
    }

    pub fn build(&self, kit: &mut Kit, mount: Mount) {
        let (r, Mount { kind, length, width }) = (kit.r, mount);
        if kind == Kind::Vehicle {
            return vehicle(kit, length, width, self.armour);
        }
        let mut top = self.top;
        if let Pattern::Mat(shift) = &mut top.pattern {
            *shift = heading(r.angle()) * r.range(0.7, 9.0);
        }
        let narrowed = |size: f32| 1.0 - 2.0 * self.bevel / size;
        let form =
            if mount.cornered() { Form::block(narrowed(length), narrowed(width)) } else { Form::Cone(narrowed(width)) };
        kit.stand(form, UP * 0.0, v(length, width, self.thickness), self.side.unwrap_or(top)).top = Some(top);
        let floor = UP * self.thickness;
        for _ in 0..(self.tufts as f32 * length * width * r.unit()).min(16.0) as usize {
            let paint = Paint::plain(if r.odds(0.5) { r.green() } else { r.grey() }).grainy(0.8);
            let size = r.scale(0.025, if self.heroic { 0.16 } else { 0.08 });
            kit.blob(floor + mount.spot(r, 0.78), splat(size) + r.jitter(size * 0.3), paint);
        }
        if self.heroic {
            return self.mount_hero(kit, mount, floor);
        }
        let crew = if length < 1.15 || (length < 1.35 && !mount.cornered()) {
            1
        } else {
            r.count(2, (length * 1.7) as usize + 1)
        };
        if crew > 1 && r.odds(0.35) {
            gun(&mut kit.part(floor, r.angle(), self.height), &self.livery);
        }
        let facing = r.angle();
        for _ in 0..crew {
            let at = floor + mount.spot(r, if crew == 1 { 0.2 } else { 0.62 });
            soldier(&mut kit.part(at, facing + r.about(0.6), self.height * r.range(0.92, 1.05)), &self.livery);
        }
    }

    fn mount_hero(&self, kit: &mut Kit, mount: Mount, floor: V3) {
        let r = kit.r;
        if mount.kind == Kind::Oval || r.odds(if mount.length > 1.8 { 0.45 } else { 0.08 }) {
            return beast(&mut kit.part(floor, r.about(0.3), mount.length * r.range(0.65, 1.0)), &self.livery);
        }
        let crew = if mount.length > 1.8 && r.odds(0.4) { r.count(2, 3) } else { 1 };
        let height = if crew == 1 { self.height * mount.length.powf(0.45) } else { self.height };
        for _ in 0..crew {
            let at = floor + mount.spot(r, if crew == 1 { 0.2 } else { 0.65 });
            hero(
                &mut kit.part(at, r.angle(), height * r.range(0.88, 1.1)),
                &self.livery,
                self.bulk * r.range(0.9, 1.1),
            );
        }
    }
}
