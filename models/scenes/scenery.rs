//! Plants, rocks and small scenery. Each fits within the radius that it is given.

use crate::kit::Kit;
use crate::paint::Paint;
use crate::solid::Form;
use crate::vector::{UP, V3, heading, splat, v};

fn foliage(kit: &mut Kit, centre: V3, radii: V3, colour: V3) {
    let r = kit.r;
    let clump = (radii.y * r.range(0.22, 0.45)).max(0.08);
    let grain = r.range(0.3, 1.2);
    kit.blob(centre, radii * 0.7, Paint::plain(colour * 0.6).grainy(grain));
    for _ in 0..((radii.x * radii.y / (clump * clump)) * 3.0).clamp(4.0, 50.0) as usize {
        let way = r.direction();
        let at = centre + v(way.x, way.y, way.z.abs() * 1.2 - 0.3) * radii * 0.78;
        kit.ball(at, clump * r.range(0.6, 1.25), Paint::plain(r.near_colour(colour, 0.3)).grainy(grain));
    }
}

/// Scenery is often based just as troops are.
fn round_base(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let top = Paint::mottled(r, r.pick(&[r.earthy(), r.grass(), r.brown(), r.grey()]), 5.0).grainy(r.range(0.2, 1.0));
    let size = v(radius * 2.0, radius * 2.0, r.range(0.05, 0.14));
    kit.stand(Form::Cone(0.92), UP * 0.0, size, if r.odds(0.08) { Paint::plain(r.black()) } else { top }).top =
        Some(top);
}

/// Broad-leaved, a fir, a palm or a dead one.
pub fn tree(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let (height, crown) = (r.scale(0.6, 3.0), radius * r.range(1.0, 2.2));
    let (leaves, bark) = (r.pick(&[r.green(), r.green() * 0.5, r.grass(), r.earthy()]), Paint::plain(r.brown() * 0.5));
    if r.odds(0.65) {
        round_base(kit, radius);
    }
    kit.rod(UP * 0.0, UP * height, r.range(0.04, 0.11), bark);
    match r.count(0, 9) {
        0..=3 => foliage(kit, UP * height, v(crown, crown, crown * r.range(0.9, 1.6)), leaves),
        4..=6 => {
            for tier in 0..4 {
                let wide = crown * (0.9 - 0.19 * tier as f32);
                foliage(kit, UP * (0.3 + height * (0.15 + 0.25 * tier as f32)), v(wide, wide, height * 0.25), leaves);
            }
        }
        7..=8 => {
            for _ in 0..r.count(6, 12) {
                let tip = UP * (height + r.about(0.3)) + heading(r.angle()) * crown;
                kit.span(Form::Ball, UP * height, tip, [0.13, 0.03], Paint::mottled(r, leaves, 9.0).grainy(0.6));
            }
        }
        _ => {
            for _ in 0..r.count(3, 9) {
                let fork = UP * (height * r.range(0.3, 1.0));
                kit.rod(fork, fork + (r.direction() + UP) * (crown * 0.5), 0.03, bark);
            }
        }
    }
}

/// A telegraph pole, a lamp post, a signpost or a flag.
pub fn pole(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let (height, paint) = (r.range(1.2, 3.5), Paint::plain(r.pick(&[r.brown(), r.black(), r.any_colour()])));
    round_base(kit, radius);
    kit.rod(UP * 0.0, UP * height + r.jitter(0.08), r.range(0.03, 0.08), paint);
    for k in 0..r.count(1, 3) {
        let size = r.pick(&[v(0.8, 0.06, 0.06), v(0.22, 0.22, 0.3), v(0.6, 0.03, 0.3)]);
        kit.block(UP * (height - 0.25 * k as f32 - 0.1), size, r.pick(&[paint, Paint::plain(r.any_colour())]));
    }
}

/// Tank traps, wire on trestles, a pile of beams, or a pylon's lattice.
pub fn obstacle(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let colour = r.pick(&[r.brown(), r.grey(), r.near_colour(v(0.25, 0.07, 0.03), 0.3)]);
    let (paint, gauge) = (Paint::mottled(r, colour, 7.0).grainy(0.7), r.scale(0.025, 0.08));
    if r.odds(0.3) {
        round_base(kit, radius * 0.9);
    }
    let (bays, tall) = ((radius / 0.35) as usize, r.pick(&[0.35, 0.45, 0.45, 1.2]));
    for bay in 0..bays.max(1) {
        let middle = v((bay as f32 - (bays as f32 - 1.0) / 2.0) * 0.55, 0.0, tall);
        for leg in 0..r.count(2, 4) {
            let arm = heading(leg as f32 * 2.1 + r.about(0.5)) * 0.4 + UP * tall;
            kit.rod(middle - arm, middle + arm * 0.8, gauge, paint);
        }
    }
    kit.rod(v(-radius * 0.9, 0.0, tall), v(radius * 0.9, 0.0, tall), gauge, paint);
}

/// A heap of bricks and planks, or the pieces of a crashed aeroplane.
pub fn wreckage(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = Paint::mottled(r, r.pick(&[r.grey(), r.brown(), r.earthy()]), 3.0).grainy(r.range(0.1, 1.0)).worn(1.0);
    if radius > 1.6 && r.odds(0.4) {
        kit.limb(v(-radius * 0.7, 0.0, 0.25), v(radius * 0.7, 0.0, 0.35), 0.3, paint);
        kit.blob(v(radius * 0.2, 0.0, 0.2), v(radius * 0.25, radius, 0.07), paint);
        return kit.blob(v(-radius * 0.9, 0.0, 0.3), v(0.25, radius * 0.35, 0.05), paint);
    }
    kit.blob(UP * 0.0, v(radius * 0.9, radius * 0.65, radius * r.range(0.1, 0.35)), paint);
    for _ in 0..r.count(6, 30) {
        let at = r.in_disc(radius * 0.7) * v(1.0, 0.7, 0.0) + UP * (radius * r.range(0.05, 0.25));
        let piece = r.pick(&[paint, Paint::plain(r.brown()), Paint::plain(r.grey())]);
        let far = at + r.direction() * v(1.0, 1.0, 0.4) * r.scale(0.15, 0.8);
        kit.span(Form::block(1.0, 1.0), at, far, [r.scale(0.04, 0.15), 0.04], piece);
    }
}

pub fn bush(kit: &mut Kit, radius: f32) {
    let colour = if kit.r.odds(0.8) { kit.r.green() } else { kit.r.earthy() };
    if kit.r.odds(0.12) {
        round_base(kit, radius * 1.2);
    }
    foliage(kit, UP * (radius * 0.4), splat(radius), colour);
}

pub fn rocks(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = Paint::mottled(r, r.pick(&[r.grey(), r.brown(), r.any_colour()]), 4.0).grainy(r.range(0.1, 0.9));
    for _ in 0..r.count(1, 6) {
        let size = radius * r.range(0.3, 0.75);
        kit.lump(
            r.in_disc(radius - size) + UP * (size * 0.3),
            splat(size) + r.jitter(size * 0.3),
            r.count(8, 16),
            0.4,
            paint,
        );
    }
}

pub fn hedge(kit: &mut Kit, radius: f32) {
    let (colour, width) = (kit.r.green() * 0.7, kit.r.range(0.2, 0.36));
    let lengths = (radius / 0.3) as i32;
    for k in -lengths / 2..=lengths / 2 {
        foliage(kit, v(k as f32 * 0.55, 0.0, 0.28), v(0.45, width, 0.3), colour);
    }
}

/// Barrels, crates and sandbags.
pub fn stores(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = Paint::mottled(r, r.pick(&[r.brown(), r.any_colour()]), 5.0).grainy(r.range(0.1, 1.0));
    let form = [Form::Cone(1.0), Form::block(1.0, 1.0), Form::Ball][r.pick(&[0, 0, 0, 1, 1, 2])].clone();
    let (side, height, paint) = (r.range(0.3, 0.7), r.range(0.3, 0.9), paint.worn(r.range(-0.8, 2.0)));
    for k in 0..r.count(1, (radius * 9.0) as usize) {
        let mut kit = kit.part(heading(k as f32 * 2.4) * (side * 0.62 * (k as f32).sqrt()), r.angle(), 1.0);
        kit.stand(form.clone(), UP * 0.0, v(side, side, height), paint);
        kit.stand(form.clone(), UP * (height * 0.45), v(side * 1.06, side * 1.06, 0.05), paint);
    }
}
