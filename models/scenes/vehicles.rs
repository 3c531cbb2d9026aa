//! Tanks, carriers, half-tracks, lorries and cars. Each fills exactly its footprint, apart from its gun.
//!
//! A vehicle is built one unit wide, with its nose towards x.

use crate::figures::{Livery, soldier};
use crate::fittings::{cannon, deck_fittings, open_box, tracks, turret, wheels};
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::Form;
use crate::vector::{UP, splat, v};

pub fn armour_paint(r: &Random) -> Paint {
    let olives = [v(0.05, 0.08, 0.03), v(0.06, 0.085, 0.04), v(0.13, 0.12, 0.05), v(0.05, 0.04, 0.02)];
    let others = [v(0.42, 0.3, 0.12), v(0.5, 0.42, 0.25), v(0.04, 0.05, 0.06), v(0.12, 0.13, 0.14)];
    let colour = match r.unit() {
        ..0.42 => r.near_colour(r.pick(&olives), 0.4),
        ..0.93 => r.near_colour(r.pick(&others), 0.4),
        _ => r.any_colour(),
    };
    let paint = if r.odds(0.3) {
        Paint::new(Pattern::Patches(r.scale(0.05, 0.4)), [colour, r.green() * 0.5, r.brown() * 0.5], r.range(1.2, 4.0))
    } else {
        Paint::new(Pattern::Patches(0.6), [colour, r.near_colour(colour, 0.2), r.near_colour(colour, 0.4)], 4.0)
    };
    // A wash darkens the edges, and a drybrush lightens them.
    let wear = if r.odds(0.3) { r.range(-0.85, -0.3) } else { r.scale(0.2, 5.0) };
    paint.grainy(r.scale(0.08, 1.4)).glossy(r.range(0.0, 0.8)).worn(wear)
}

/// What the vehicles of a platoon share is drawn from `model`, and the rest from the kit.
pub fn vehicle(kit: &mut Kit, [length, width]: [f32; 2], model: u64, paint: Paint, crew: &Livery) {
    let (plan, length) = (&Random::new(model), length / width);
    let kit = &mut kit.part(splat(0.0), 0.0, width);
    kit.stretch = plan.range(0.95, 1.4);
    match plan.unit() {
        ..0.5 => tank(kit, plan, length, paint, crew),
        ..0.6 => assault_gun(kit, plan, length, paint),
        ..0.7 => carrier(kit, plan, length, paint, crew),
        ..0.8 => half_track(kit, plan, length, paint, crew),
        ..0.91 => lorry(kit, plan, length, paint, crew),
        _ => car(kit, plan, length, paint, crew),
    }
}

/// Tracks and hull; returns the deck's height.
fn chassis(kit: &mut Kit, plan: &Random, length: f32, upper_height: f32, paint: Paint) -> f32 {
    let (height, gauge) = (plan.range(0.24, 0.42), plan.range(0.14, 0.24));
    tracks(kit, plan, [-length / 2.0, length / 2.0], [gauge, height], paint);
    let belly = v(length * 0.94, 1.0 - 2.0 * gauge, height * 0.75);
    kit.block(UP * (height * 0.25), belly, paint);
    if plan.odds(0.55) {
        let mudguards = v(length * plan.range(0.97, 1.0), 1.0, plan.range(0.02, 0.1));
        kit.block(UP * (height - mudguards.z / 2.0), mudguards, paint);
    }
    let hull = v(length * plan.range(0.88, 0.99), plan.pick(&[0.66, 0.8, 0.95, 1.0]), upper_height);
    let slopes = [plan.range(0.06, 0.3), plan.range(0.0, 0.15), plan.pick(&[0.0, 0.05, 0.12])];
    kit.stand(Form::wedge(slopes), UP * height, hull, paint);
    if plan.odds(0.2) {
        kit.blob(UP * height, v(hull.x * 0.5, hull.y * 0.5, upper_height * 1.25), paint);
    }
    deck_fittings(kit, plan, UP * (height + upper_height), [hull.x * 0.75, hull.y * 0.8], paint);
    height + upper_height
}

fn tank(kit: &mut Kit, plan: &Random, length: f32, paint: Paint, crew: &Livery) {
    let (r, deck) = (kit.r, chassis(kit, plan, length, plan.range(0.08, 0.36), paint));
    let turn = if r.odds(0.75) { r.about(0.4) } else { r.angle() };
    turret(&mut kit.part(v(length * plan.range(-0.06, 0.14), 0.0, deck), turn, 1.0), plan, paint, crew);
}

fn assault_gun(kit: &mut Kit, plan: &Random, length: f32, paint: Paint) {
    let deck = chassis(kit, plan, length, plan.range(0.04, 0.14), paint);
    let casemate = v(length * plan.range(0.4, 0.65), plan.range(0.75, 0.95), plan.range(0.18, 0.4));
    let foot = v(length * plan.range(-0.15, 0.12), 0.0, deck);
    if plan.odds(0.3) {
        open_box(kit, foot, casemate, paint);
    } else {
        kit.stand(Form::wedge([0.3, 0.06, 0.12]), foot, casemate, paint);
        deck_fittings(kit, plan, foot + UP * casemate.z, [casemate.x * 0.5, casemate.y * 0.6], paint);
    }
    cannon(kit, plan, foot + v(casemate.x * 0.35, 0.0, casemate.z * 0.5), paint);
}

fn carrier(kit: &mut Kit, plan: &Random, length: f32, paint: Paint, crew: &Livery) {
    if plan.odds(0.3) {
        let deck = chassis(kit, plan, length, 0.04, paint);
        return troop_bed(kit, plan, [-0.4 * length, 0.3 * length], deck, paint, crew);
    }
    let deck = chassis(kit, plan, length, plan.range(0.22, 0.48), paint);
    turret(&mut kit.part(v(0.0, plan.about(0.15), deck), 0.0, plan.range(0.35, 0.65)), plan, paint, crew);
}

fn half_track(kit: &mut Kit, plan: &Random, length: f32, paint: Paint, crew: &Livery) {
    tracks(kit, plan, [-length / 2.0, length * 0.18], [0.17, 0.3], paint);
    wheels(kit, plan, &[length / 2.0 - 0.24], 0.2, paint);
    let bonnet = v(length * 0.34, plan.range(0.6, 0.8), plan.range(0.3, 0.45));
    kit.stand(Form::wedge([0.25, 0.0, 0.15]), v(length * 0.33, 0.0, 0.22), bonnet, paint);
    kit.stand(Form::wedge([0.4, 0.0, 0.12]), v(length * 0.12, 0.0, 0.3), v(length * 0.2, 0.92, 0.5), paint);
    troop_bed(kit, plan, [-length / 2.0, length * 0.04], 0.32, paint, crew);
}

fn lorry(kit: &mut Kit, plan: &Random, length: f32, paint: Paint, crew: &Livery) {
    let axles = [length / 2.0 - 0.27, 0.3 - length / 2.0, 0.74 - length / 2.0];
    wheels(kit, plan, &axles[..plan.count(2, 3)], 0.2, paint);
    kit.block(UP * 0.22, v(length, 0.7, 0.1), paint);
    kit.stand(Form::wedge([0.08, 0.0, 0.15]), v(length * 0.37, 0.0, 0.3), v(length * 0.24, 0.6, 0.34), paint);
    let (cab, height) = (v(length * 0.16, 0.0, 0.3), plan.range(0.55, 0.75));
    kit.stand(Form::wedge([0.15, 0.03, 0.05]), cab, v(length * 0.2, 0.88, height), paint);
    let glass = Paint::plain(plan.pick(&[plan.black(), v(0.15, 0.25, 0.35)])).glossy(0.8);
    kit.block(cab + UP * (height * 0.6), v(length * 0.185, 0.7, height * 0.25), glass);
    kit.block(cab + UP * (height * 0.6), v(length * 0.1, 0.86, height * 0.25), glass);
    if plan.odds(0.45) {
        return troop_bed(kit, plan, [-length / 2.0, length * 0.05], 0.42, paint, crew);
    }
    let (bed, cloth) = (v(-length * 0.225, 0.0, 0.4), plan.brown().mix(paint.colours[0], plan.unit()));
    kit.block(bed, v(length * 0.55, 1.0, 0.25), paint);
    let canvas = Paint::new(Pattern::Stripes, [cloth, cloth * 0.7, cloth], 2.5).grainy(0.25);
    kit.stand(Form::block(0.98, 0.8), bed + UP * 0.25, v(length * 0.55, 1.0, plan.range(0.3, 0.5)), canvas);
}

/// An armoured car or a jeep.
fn car(kit: &mut Kit, plan: &Random, length: f32, paint: Paint, crew: &Livery) {
    let (end, count) = (length / 2.0 - 0.26, plan.pick(&[2, 2, 3, 4]));
    let axles: Vec<f32> = (0..count).map(|k| end * (2.0 * k as f32 / (count - 1) as f32 - 1.0)).collect();
    wheels(kit, plan, &axles, 0.23, paint);
    if count == 2 && plan.odds(0.5) {
        kit.block(v(length * 0.3, 0.0, 0.22), v(length * 0.4, 0.75, 0.32), paint);
        kit.block(v(length * 0.1, 0.0, 0.5), v(0.03, 0.85, 0.28), paint);
        return troop_bed(kit, plan, [-length / 2.0, length * 0.1], 0.24, paint, crew);
    }
    let hull = v(length, plan.range(0.75, 0.95), plan.range(0.4, 0.55));
    kit.stand(Form::wedge([0.25, 0.15, 0.15]), UP * 0.2, hull, paint);
    deck_fittings(kit, plan, UP * (0.2 + hull.z), [length * 0.55, hull.y * 0.6], paint);
    turret(&mut kit.part(UP * (0.2 + hull.z), kit.r.about(0.6), 0.8), plan, paint, crew);
}

fn troop_bed(kit: &mut Kit, plan: &Random, [back, front]: [f32; 2], floor: f32, paint: Paint, crew: &Livery) {
    let (r, middle) = (kit.r, v((back + front) / 2.0, 0.0, floor));
    open_box(kit, middle, v(front - back, 0.96, plan.range(0.22, 0.45)), paint);
    for _ in 0..r.count(0, 4) {
        let at = middle + v(r.about((front - back) * 0.35), r.about(0.25), -0.1);
        soldier(&mut kit.part(at, r.angle(), 0.75), crew, 1.3, false);
    }
}
