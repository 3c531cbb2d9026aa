//! The parts that vehicles share, for a vehicle one unit wide. `plan` draws what a whole platoon has alike.

use crate::figures::{Livery, soldier};
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::Form;
use crate::vector::{UP, V3, heading, splat, v};

/// Both tracks, with their wheels, guards and skirts.
pub fn tracks(kit: &mut Kit, plan: &Random, [back, front]: [f32; 2], [gauge, height]: [f32; 2], paint: Paint) {
    let dark = (plan.brown() * plan.range(0.2, 0.7)).mix(plan.black(), plan.unit());
    let links = Paint::new(Pattern::Stripes, [dark, dark * plan.range(0.3, 2.5), dark], 11.0).grainy(0.5);
    let (count, guards, skirts) = (plan.count(4, 8), plan.odds(0.8).then(|| plan.range(0.8, 1.0)), plan.odds(0.2));
    let (middle, length, idler) = ((back + front) / 2.0, front - back, height * 0.36);
    let radius = (0.46 * (length - height * 1.6) / count as f32).min(height * 0.42);
    for side in [-1.0, 1.0] {
        let (y, half) = (side * (1.0 - gauge) / 2.0, v(0.0, gauge / 2.0, 0.0));
        kit.block(v(middle, y, 0.0), v(length - height * 1.2, gauge, 0.03), links);
        kit.block(v(middle, y, height - 0.03), v(length - 2.0 * idler, gauge, 0.03), links);
        kit.block(v(middle, y - side * 0.03, 0.0), v(length - height, gauge - 0.06, height), Paint::plain(dark * 0.4));
        for (end, inward) in [(back, 1.0), (front, -1.0)] {
            let hub = v(end + inward * idler, y, height - idler);
            kit.rod(hub - half, hub + half, idler, links);
            kit.rod(hub, hub + half * (1.04 * side), idler * 0.75, paint);
            let foot = v(end + inward * height * 0.75, y, height * 0.25);
            kit.rod(foot - half, foot + half, height * 0.25, links);
        }
        for wheel in 0..count {
            let along = ((wheel as f32 + 0.5) / count as f32 - 0.5) * (length - height * 1.4);
            let hub = v(middle + along, y, radius + 0.03);
            kit.rod(hub, hub + half * (1.05 * side), radius, paint);
        }
        if let Some(share) = guards {
            kit.block(v(middle, y, height), v(length * share, gauge, 0.02), paint);
        }
        if skirts {
            kit.block(v(middle, side * 0.5, height * 0.55), v(length * 0.8, 0.025, height * 0.75), paint);
        }
    }
}

pub fn wheels(kit: &mut Kit, plan: &Random, axles: &[f32], radius: f32, paint: Paint) {
    let (tyre, guarded) = (Paint::plain(plan.black() * 1.5).grainy(0.4), plan.odds(0.7));
    for (&x, side) in axles.iter().flat_map(|x| [(x, -1.0), (x, 1.0)]) {
        let at = |y: f32| v(x, side * y, radius);
        kit.rod(at(0.34), at(0.495), radius, tyre);
        kit.rod(at(0.4), at(0.505), radius * 0.55, paint);
        if guarded {
            kit.stand(
                Form::block(0.55, 1.0),
                at(0.4) + UP * (radius * 0.75),
                v(radius * 2.4, 0.2, radius * 0.4),
                paint,
            );
        }
    }
}

pub fn open_box(kit: &mut Kit, foot: V3, size: V3, paint: Paint) {
    kit.block(foot, v(size.x, size.y, 0.04), paint);
    for side in [-0.5, 0.5] {
        kit.block(foot + v(0.0, side * (size.y - 0.04), 0.0), v(size.x, 0.04, size.z), paint);
        kit.block(foot + v(side * (size.x - 0.04), 0.0, 0.0), v(0.04, size.y, size.z), paint);
    }
}

/// Grilles, hatches, tools, stowage and markings on a flat roof of this length and width.
pub fn deck_fittings(kit: &mut Kit, plan: &Random, roof: V3, [length, width]: [f32; 2], paint: Paint) {
    let (r, colour) = (kit.r, paint.colours[0]);
    let grille = Paint::new(Pattern::Stripes, [colour, colour * plan.range(0.1, 0.5), colour], plan.range(8.0, 16.0));
    for side in [-0.24, 0.24] {
        kit.block(roof + v(-length * 0.42, side * width, 0.0), v(length * 0.2, width * 0.4, 0.015), grille);
        let hatch = if plan.odds(0.5) { Form::Cone(0.9) } else { Form::block(0.9, 0.9) };
        kit.stand(hatch, roof + v(length * 0.33, side * width, 0.0), v(0.18, 0.17, 0.03), paint);
    }
    let place = |r: &Random| roof + v(r.about(length * 0.55), r.pick(&[-1.0, 1.0]) * width * r.range(0.25, 0.5), -0.03);
    for _ in 0..plan.count(3, 9) {
        let (at, size) = (place(plan), v(plan.range(0.06, 0.35), plan.range(0.04, 0.14), plan.range(0.05, 0.12)));
        if plan.odds(0.7) {
            kit.block(at, size, paint);
        } else {
            kit.rod(at + UP * 0.05, at + v(size.x * -at.x.signum(), 0.0, 0.05), plan.scale(0.015, 0.07), paint);
        }
    }
    for _ in 0..r.count(0, 5) {
        let load = Paint::mottled(r, r.pick(&[r.brown(), r.brown(), r.earthy()]), 8.0).worn(1.0);
        let size = v(r.range(0.08, 0.22), r.range(0.08, 0.22), r.range(0.08, 0.16));
        kit.stand(if r.odds(0.5) { Form::Ball } else { Form::block(1.0, 1.0) }, place(r), size, load);
    }
    if plan.odds(0.35) {
        let marking = Paint::new(Pattern::Emblem, [colour, plan.pick(&[splat(0.75), plan.bright()]), splat(0.7)], 3.0);
        kit.stand(Form::Cone(1.0), roof + v(plan.about(length * 0.4), 0.0, 0.0), v(0.24, 0.24, 0.02), marking);
    }
}

pub fn cannon(kit: &mut Kit, plan: &Random, breech: V3, paint: Paint) {
    let (aim, length, bore) = (v(1.0, 0.0, plan.range(0.0, 0.15)), plan.scale(0.4, 1.5), plan.range(0.018, 0.04));
    kit.blob(breech, v(0.13, plan.range(0.09, 0.2), 0.09), paint);
    kit.rod(breech, breech + aim * (length * 0.35), bore * 1.5, paint);
    kit.rod(breech, breech + aim * length, bore, paint);
    if plan.odds(0.4) {
        kit.rod(breech + aim * (length - 0.1), breech + aim * length, bore * 1.6, paint);
    }
}

pub fn turret(kit: &mut Kit, plan: &Random, paint: Paint, crew: &Livery) {
    let r = kit.r;
    let size = v(plan.range(0.55, 0.95), plan.range(0.5, 0.72), plan.range(0.2, 0.4));
    match plan.count(0, 3) {
        0 => kit.blob(UP * (size.z * 0.2), v(size.x * 0.52, size.y * 0.54, size.z * 0.85), paint),
        1 => _ = kit.stand(Form::Cone(plan.range(0.65, 0.92)), UP * 0.0, size, paint),
        _ => _ = kit.stand(Form::wedge([plan.range(0.05, 0.3), 0.06, plan.range(0.04, 0.16)]), UP * 0.0, size, paint),
    }
    if plan.odds(0.6) {
        kit.block(v(-size.x * 0.5, 0.0, size.z * 0.3), v(0.25, size.y * 0.7, size.z * 0.6), paint);
    }
    let cupola = heading(plan.range(2.0, 4.3)) * 0.14 + UP * (size.z * 0.85);
    kit.stand(Form::Cone(0.9), cupola, v(0.21, 0.21, plan.range(0.06, 0.15)), paint);
    kit.stand(Form::Cone(0.9), v(0.03, -cupola.y, size.z * 0.85), v(0.17, 0.15, 0.07), paint);
    if r.odds(0.25) {
        soldier(&mut kit.part(cupola - UP * 0.22, 0.0, 0.62), crew, 1.3, false);
    }
    if plan.odds(0.35) {
        kit.rod(cupola + UP * 0.22, cupola + v(0.35, 0.0, 0.25), 0.016, Paint::plain(r.black()));
    }
    if plan.odds(0.25) {
        kit.rod(v(-0.25, 0.15, size.z), v(-0.3, 0.15, size.z + 0.8), 0.006, Paint::plain(r.black()));
    }
    cannon(kit, plan, v(size.x * 0.42, 0.0, size.z * 0.5), paint);
}
