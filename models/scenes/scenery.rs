//! Terrain pieces. Each fits within the radius that it is given.

use crate::chance::Chance;
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::solid::Form;
use crate::vector::{UP, V3, splat, v};

fn masonry(r: &Chance) -> Paint {
    let colour = r.pick(&[r.grey(), r.grey(), r.brown(), r.near_colour(v(0.4, 0.12, 0.06), 0.3)]);
    let mortar = if r.odds(0.6) { colour * 0.3 } else { r.grey() };
    Paint::new(Pattern::Bricks, [colour, r.near_colour(colour, 0.7), mortar], r.range(1.5, 5.0))
        .grainy(r.range(0.1, 0.8))
}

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

pub fn tree(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let (height, crown) = (r.range(1.3, 3.0), radius * r.range(1.6, 2.6));
    if r.odds(0.25) {
        kit.stand(Form::Cone(0.9), UP * 0.0, v(radius * 2.0, radius * 2.0, 0.06), Paint::mottled(r, r.earthy(), 5.0));
    }
    kit.rod(UP * 0.0, UP * height, 0.1, Paint::plain(r.brown() * 0.5));
    foliage(kit, UP * height, splat(crown), if r.odds(0.9) { r.green() } else { r.earthy() });
}

pub fn bush(kit: &mut Kit, radius: f32) {
    let colour = if kit.r.odds(0.8) { kit.r.green() } else { kit.r.earthy() };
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

pub fn wall(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    kit.block(UP * 0.0, v(radius * 2.0, r.range(0.2, 0.45), r.range(0.4, 0.9)), masonry(r));
}

pub fn building(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let size = v(radius * 1.6, radius * r.range(0.9, 1.3), r.range(1.2, 2.6));
    kit.block(UP * 0.0, size, if r.odds(0.5) { masonry(r) } else { Paint::plain(r.grey()).grainy(0.3) });
    let roof = v(size.x + 0.2, size.y + 0.2, r.range(0.1, 1.2));
    kit.stand(Form::block(1.0, if roof.z < 0.3 { 1.0 } else { 0.01 }), UP * size.z, roof, masonry(r));
    kit.block(v(r.about(size.x * 0.35), 0.2, size.z), v(0.4, 0.4, roof.z + 0.3), masonry(r));
    for _ in 0..r.count(0, 4) {
        kit.block(
            v(r.about(size.x * 0.35), 0.0, size.z * r.range(0.0, 0.55)),
            v(0.45, size.y + 0.02, 0.5),
            Paint::plain(r.black()),
        );
    }
}

/// Gothic and industrial ruins: the detail most like a painted figure's.
pub fn ruin(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let colour = r.pick(&[r.grey(), r.grey(), r.any_colour(), r.brown()]);
    let (stone, trim) =
        (Paint::mottled(r, colour, 5.0).grainy(r.range(0.5, 1.4)), Paint::mottled(r, r.any_colour(), 7.0).grainy(1.0));
    let (height, railings) = (r.range(0.8, 2.8), r.odds(0.3));
    let face = if r.odds(0.5) { stone } else { Paint { colours: [colour, colour * 0.6, colour * 0.2], ..masonry(r) } };
    for wing in 0..r.count(1, 2) {
        let mut kit = kit.part(v(wing as f32 * radius * 0.8, wing as f32 * radius * 0.4, 0.0), wing as f32 * 1.57, 1.0);
        let half = radius * if wing == 0 { 0.9 } else { 0.45 };
        let bays = (half * 2.0 / if railings { 0.22 } else { 0.6 }) as usize + 1;
        for bay in 0..=bays {
            let (foot, tall) =
                (v((bay as f32 / bays as f32 - 0.5) * 2.0 * half, 0.0, 0.0), height * r.range(0.55, 1.0));
            if railings {
                kit.rod(foot, foot + UP * tall + r.jitter(0.1), 0.035, stone);
            } else {
                kit.block(foot, v(0.62, 0.22, tall), face);
            }
            if bay % if railings { 7 } else { 2 } == 0 {
                kit.block(foot, v(0.36, 0.42, tall + 0.2), stone);
                kit.stand(
                    Form::Cone(0.05),
                    foot + UP * (tall + 0.2),
                    v(0.36, 0.36, r.range(0.1, 0.6)),
                    r.pick(&[stone, trim]),
                );
            }
            for _ in 0..r.count(0, 3) {
                let at = foot + v(r.about(0.3), r.about(0.25), tall * r.unit().powi(2));
                kit.lump(at, splat(0.14) + r.jitter(0.08), 7, 0.5, r.pick(&[stone, trim]));
            }
        }
        kit.rod(v(-half, 0.0, height * 0.5), v(half, 0.0, height * 0.5), r.range(0.04, 0.15), trim);
        kit.blob(UP * 0.0, v(half * 1.15, 0.45, 0.12), r.pick(&[stone, trim]));
    }
    if r.odds(0.35) {
        let floor = Paint::new(Pattern::Emblem, [colour, colour * 0.4, r.grey()], 4.0).grainy(0.5);
        kit.block(v(radius * 0.35, radius * 0.4, height * 0.6), v(radius * 0.85, radius * 0.8, 0.1), floor);
    }
}

/// Barrels, crates and sandbags.
pub fn stores(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = Paint::mottled(r, r.pick(&[r.brown(), r.any_colour()]), 5.0).grainy(r.range(0.1, 1.0));
    for _ in 0..r.count(1, 5) {
        let (at, size) = (r.in_disc(radius * 0.6), r.range(0.35, 0.75));
        let form = r.pick(&[0, 1, 1, 2]);
        let form = [Form::Cone(1.0), Form::block(1.0, 1.0), Form::Ball][form].clone();
        kit.part(at, r.angle(), 1.0).stand(form, UP * 0.0, v(size, size, r.range(0.3, 0.9)), paint);
    }
}
