//! Miniatures: soldiers, heroes, beasts and guns. Each is built one unit tall.

use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::Form;
use crate::vector::{UP, V3, heading, splat, v};

/// How an army is painted.
#[derive(Clone, Copy)]
pub struct Livery {
    main: Paint,
    cloth: Paint,
    trim: Paint,
    skin: Paint,
    metal: Paint,
}

impl Livery {
    /// Unpainted plastic, or primer.
    pub fn bare(paint: Paint) -> Self {
        Self { main: paint, cloth: paint, trim: paint, skin: paint, metal: paint }
    }

    pub fn drab(r: &Random) -> Self {
        let uniforms = [
            v(0.25, 0.18, 0.08),
            v(0.1, 0.12, 0.11),
            v(0.09, 0.11, 0.04),
            v(0.4, 0.3, 0.15),
            v(0.09, 0.11, 0.13),
            v(0.12, 0.07, 0.025),
            v(0.05, 0.055, 0.035),
            v(0.3, 0.18, 0.04),
            splat(0.45),
        ];
        Self::uniform(r, r.near_colour(r.pick(&uniforms), 0.3))
    }

    pub fn uniform(r: &Random, colour: V3) -> Self {
        // From a flat coat to a deep wash with bright highlights.
        let (grain, gloss) = (r.range(0.0, 1.2), r.range(0.0, 0.4));
        let coat = |colour| Paint::mottled(r, colour, 9.0).grainy(grain).glossy(gloss).worn(grain);
        Self {
            main: coat(colour),
            cloth: coat(r.near_colour(colour, 0.3)),
            trim: coat(r.pick(&[r.near_colour(colour, 0.5), r.brown(), r.green() * 0.7])),
            skin: Paint::plain(r.near_colour(v(0.55, 0.3, 0.2), 0.25)),
            metal: Paint::plain(r.brown() * 0.4),
        }
    }

    /// One matt coat, with no wash.
    pub fn flat(r: &Random, colour: V3) -> Self {
        let coat = |spread| Paint::plain(r.near_colour(colour, spread)).grainy(r.range(0.0, 0.2));
        Self { main: coat(0.1), cloth: coat(0.15), trim: coat(0.3), ..Self::uniform(r, colour) }
    }

    pub fn colourful(r: &Random) -> Self {
        let (dim, grain) = (r.scale(0.35, 1.2), r.range(0.4, 1.5));
        let coat = |colour: V3| {
            let colours = [
                colour * dim,
                r.near_colour(colour * dim, 0.9),
                if r.odds(0.5) { r.any_colour() } else { colour * 0.15 },
            ];
            Paint::new(Pattern::Patches(r.scale(0.05, 0.4)), colours, r.range(4.0, 12.0))
                .grainy(grain)
                .glossy(r.range(0.0, 0.7))
        };
        let metal = r.pick(&[splat(0.3), v(0.45, 0.28, 0.08), splat(0.08), v(0.25, 0.14, 0.06)]);
        Self {
            main: coat(if r.odds(0.35) { metal } else { r.any_colour() }),
            cloth: coat(r.any_colour()),
            trim: coat(r.any_colour()),
            skin: coat(r.pick(&[v(0.6, 0.35, 0.25), r.green(), r.brown(), metal])),
            metal: coat(metal).glossy(0.9),
        }
    }

    fn any(&self, r: &Random) -> Paint {
        r.pick(&[self.main, self.main, self.cloth, self.trim, self.metal])
    }
}

/// Legs, trunk, arms and head; returns the chest and the two hands.
fn body(kit: &mut Kit, livery: &Livery, bulk: f32, may_lie: bool) -> (V3, [V3; 2]) {
    let r = kit.r;
    let (hip, chest, stride) = match r.unit() {
        ..0.12 if may_lie => (v(-0.08, 0.0, 0.07), v(0.2, 0.0, 0.12), v(-0.35, 0.0, 0.03)),
        ..0.3 => (v(-0.06, 0.0, 0.27), v(r.range(0.0, 0.15), 0.0, 0.52), splat(0.0)),
        _ => (v(0.0, 0.0, 0.48), v(r.range(-0.03, 0.15), r.about(0.04), 0.75), splat(0.0)),
    };
    let (step, stance) = (r.about(0.22), r.range(0.06, 0.13) * bulk.sqrt());
    kit.limb(hip, chest, 0.105 * bulk, livery.main);
    kit.blob(chest, v(0.08, 0.135, 0.09) * bulk, livery.main);
    let head = chest + (chest - hip).unit() * 0.17;
    kit.ball(head + v(0.015, 0.0, 0.0), 0.058 * bulk.sqrt(), livery.skin);
    if r.odds(0.85) {
        kit.blob(head + UP * 0.03, v(0.082, 0.078, 0.055) * bulk.sqrt(), r.pick(&[livery.main, livery.trim]));
    }
    if r.odds(0.65) {
        kit.block(chest + v(-0.11 * bulk, 0.0, -0.12), v(0.09, 0.16, 0.17) * bulk, livery.trim);
    }
    let hands = [-1.0, 1.0].map(|side: f32| {
        let foot = stride + v(side * step, side * stance, 0.02);
        let knee = hip.mix(foot, 0.5) + v(r.range(0.0, 0.12), side * 0.04, 0.0);
        kit.limb(hip + v(0.0, side * 0.05, 0.0), knee, 0.06 * bulk, livery.cloth);
        kit.limb(knee, foot, 0.05 * bulk, livery.cloth);
        let shoulder = chest + v(0.0, side * 0.12 * bulk, 0.03);
        let elbow = shoulder + v(r.range(0.0, 0.13), side * r.range(0.0, 0.12), r.range(-0.15, 0.02));
        let hand = elbow + v(r.range(0.06, 0.17), side * r.range(-0.14, 0.08), r.about(0.1));
        kit.limb(shoulder, elbow, 0.045 * bulk, livery.main);
        kit.limb(elbow, hand, 0.038 * bulk, livery.main);
        kit.ball(hand, 0.03 * bulk, livery.skin);
        hand
    });
    (chest, hands)
}

pub fn soldier(kit: &mut Kit, livery: &Livery, bulk: f32, may_lie: bool) {
    let r = kit.r;
    let (chest, [hand, _]) = body(kit, livery, bulk * r.range(0.92, 1.08), may_lie);
    for _ in 0..r.count(0, 4) {
        let pouch = chest * 0.7 + heading(r.angle()) * (0.1 * bulk);
        kit.ball(pouch, r.range(0.025, 0.045) * bulk, livery.trim);
    }
    let aim = (heading(r.about(1.0)) + UP * r.range(-0.2, 0.7)).unit();
    kit.rod(hand - aim * 0.2, hand + aim * r.range(0.2, 0.48), r.range(0.014, 0.022) * bulk, livery.metal);
}

pub fn hero(kit: &mut Kit, livery: &Livery, bulk: f32) {
    let r = kit.r;
    let (chest, hands) = body(kit, livery, bulk, false);
    if r.odds(0.4) {
        let hem = v(r.range(-0.22, 0.0), r.about(0.1), r.range(0.0, 0.25));
        let pleats =
            Paint::new(Pattern::Stripes, [livery.cloth.colours[0], livery.cloth.colours[0] * 0.3, splat(0.0)], 7.0);
        kit.span(
            Form::Cone(0.4),
            hem,
            chest,
            [r.range(0.15, 0.3), r.range(0.12, 0.25)],
            r.pick(&[livery.cloth, pleats.grainy(0.4)]),
        );
    }
    if r.odds(0.5) {
        for side in [-1.0, 1.0] {
            kit.ball(chest + v(0.0, side * 0.13 * bulk, 0.06), 0.065 * bulk, livery.any(r));
        }
    }
    for hand in hands {
        let aim = (r.direction() + v(0.4, 0.0, 0.6)).unit();
        match r.count(0, 11) {
            0..=2 => {
                kit.span(Form::block(0.3, 1.0), hand, hand + aim * r.range(0.35, 0.7), [0.035, 0.012], livery.metal)
            }
            3..=4 => {
                let tip = hand + aim * r.range(0.4, 0.9);
                kit.rod(hand - aim * 0.35, tip, 0.017, livery.any(r));
                kit.lump(tip, splat(0.07) + r.jitter(0.04), 6, 0.4, livery.metal);
            }
            5..=6 => kit.span(
                Form::block(0.6, 0.6),
                hand - aim * 0.1,
                hand + aim * r.range(0.2, 0.5),
                [0.03, 0.055],
                livery.metal,
            ),
            7..=8 => kit.span(
                Form::Cone(0.8),
                hand,
                hand + heading(r.about(1.5)) * 0.04,
                [0.16, r.range(0.16, 0.28)],
                livery.trim,
            ),
            9 if r.odds(0.4) => {
                let top = hand + UP * r.range(0.7, 1.1);
                kit.rod(hand - UP * 0.4, top, 0.016, livery.metal);
                kit.part(top - UP * 0.5, r.angle(), 1.0).block(v(0.12, 0.0, 0.0), v(0.36, 0.03, 0.48), livery.trim);
            }
            _ => {}
        }
    }
    ornaments(kit, livery, chest * 0.85, 0.12 * bulk);
}

/// A gown or a greatcoat that reaches the ground, on a base that is `room` wide.
pub fn robe(kit: &mut Kit, livery: &Livery, room: f32) {
    let r = kit.r;
    let hem = room * r.range(0.5, 0.9);
    kit.stand(Form::Cone(r.range(0.3, 0.6)), UP * 0.0, v(hem, hem * r.range(0.7, 1.0), 0.55), livery.any(r));
    ornaments(kit, livery, UP * 0.3, hem * 0.35);
}

/// Pouches, spikes and horns.
fn ornaments(kit: &mut Kit, livery: &Livery, around: V3, reach: f32) {
    let r = kit.r;
    for _ in 0..r.count(3, 12) {
        let way = r.direction();
        let at = around + way * v(reach, reach, reach * 1.5);
        if r.odds(0.7) {
            kit.ball(at, r.range(0.025, 0.065), livery.any(r));
        } else {
            kit.span(Form::Cone(0.1), at, at + (way + UP * 0.4) * r.range(0.08, 0.25), [0.03; 2], livery.any(r));
        }
    }
}

/// A horse, a hound or a monster, perhaps ridden.
pub fn beast(kit: &mut Kit, livery: &Livery) {
    let r = kit.r;
    let (rump, chest, hide) = (v(-0.28, 0.0, r.range(0.3, 0.55)), v(0.25, 0.0, r.range(0.4, 0.7)), livery.any(r));
    kit.limb(rump, chest, r.range(0.12, 0.24), hide);
    for root in [rump, rump, chest, chest] {
        let foot = v(root.x + r.about(0.2), r.about(0.25), 0.0);
        let knee = root.mix(foot, 0.5) + r.jitter(0.09);
        kit.limb(root, knee, 0.07, hide);
        kit.limb(knee, foot, 0.04, hide);
    }
    for (root, way, links) in [(chest, v(0.13, 0.0, 0.1), 2), (rump, v(-0.12, 0.0, 0.03), r.count(1, 5))] {
        let mut from = root;
        for link in 0..links {
            let to = from + way + r.jitter(0.09);
            kit.limb(from, to, if way.x > 0.0 { 0.085 } else { 0.05 - 0.007 * link as f32 }, livery.any(r));
            from = to;
        }
    }
    if r.odds(0.15) {
        for side in [-1.0, 1.0] {
            kit.span(Form::Ball, chest, chest + v(-0.2, side * 0.55, 0.45) + r.jitter(0.15), [0.2, 0.02], livery.cloth);
        }
    }
    ornaments(kit, livery, rump.mix(chest, 0.5), 0.2);
    if r.odds(0.55) {
        hero(&mut kit.part(UP * 0.35, 0.0, 0.75), livery, 1.3);
    }
}

/// A machine gun, mortar or field gun.
pub fn gun(kit: &mut Kit, livery: &Livery, paint: Paint) {
    let r = kit.r;
    let mount = UP * r.range(0.15, 0.35);
    kit.rod(
        mount - v(0.15, 0.0, 0.0),
        mount + v(r.range(0.3, 0.9), 0.0, r.range(0.0, 0.4)),
        r.range(0.025, 0.05),
        r.pick(&[livery.metal, paint]),
    );
    let wheeled = r.odds(0.5);
    for side in [-1.0, 1.0] {
        kit.rod(mount, v(-0.45, side * 0.25, 0.0), 0.028, paint);
        if wheeled {
            kit.rod(v(0.0, side * 0.24, 0.17), v(0.0, side * 0.31, 0.17), 0.17, livery.metal);
            kit.block(v(0.1, side * 0.14, 0.12), v(0.03, 0.27, 0.36), paint);
        }
    }
}
