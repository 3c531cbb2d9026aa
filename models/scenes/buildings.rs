//! Houses, ruins and walls. Each fits within the radius that it is given.

use crate::fittings::open_box;
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::Form;
use crate::vector::{UP, V3, splat, v};

pub fn masonry(r: &Random) -> Paint {
    let colour = r.pick(&[r.grey(), r.grey(), r.brown(), r.near_colour(v(0.4, 0.12, 0.06), 0.3)]);
    let mortar = if r.odds(0.6) { colour * 0.3 } else { r.grey() };
    Paint::new(Pattern::Bricks, [colour, r.near_colour(colour, 0.7), mortar], r.range(1.5, 5.0))
        .grainy(r.range(0.1, 0.8))
}

pub fn wall(kit: &mut Kit, radius: f32) {
    wall_of(kit, v(radius * 2.0, kit.r.range(0.2, 0.45), kit.r.range(0.4, 0.9)));
}

/// Of brick, of dry stone or of sandbags, or a fence.
pub fn wall_of(kit: &mut Kit, size: V3) {
    let (r, radius, thickness, height) = (kit.r, size.x / 2.0, size.y, size.z);
    let paint = Paint::mottled(r, r.pick(&[r.grey(), r.brown(), r.brown()]), 5.0).grainy(0.6).worn(r.range(0.0, 2.0));
    if r.odds(0.4) {
        kit.block(UP * 0.0, v(radius * 2.0, 0.8, 0.06), Paint::mottled(r, r.earthy(), 5.0).grainy(0.7));
    }
    match r.count(0, 3) {
        0 => {
            for k in 0..(radius * 18.0) as usize {
                let at = v(r.about(radius), r.about(0.06), 0.1 + (k % 3) as f32 * height * 0.3);
                kit.blob(at, v(0.22, thickness * 0.5, 0.11), paint);
            }
        }
        1 => {
            for k in 0..=(radius * 3.0) as usize {
                kit.block(v(k as f32 / 1.5 - radius, 0.0, 0.0), v(0.1, 0.1, height), paint);
            }
            for share in [0.4, 0.8] {
                kit.block(UP * (height * share), v(radius * 2.0, 0.05, 0.1), paint);
            }
        }
        _ => _ = kit.block(UP * 0.0, v(radius * 2.0, thickness, height), masonry(r)),
    }
}

pub fn house(kit: &mut Kit, radius: f32) {
    house_of(kit, v(radius * 1.6, radius * kit.r.range(0.9, 1.3), (radius * kit.r.range(0.5, 1.3)).min(3.0)));
}

/// A house, a shed or a bunker, with a pitched roof, a flat one or none. Its height is to the eaves.
pub fn house_of(kit: &mut Kit, size: V3) {
    let r = kit.r;
    let plaster = r.pick(&[r.grey(), r.brown(), r.near_colour(v(0.7, 0.64, 0.5), 0.2), r.any_colour()]);
    let walls = if r.odds(0.4) { masonry(r) } else { Paint::plain(plaster).grainy(r.range(0.0, 0.4)) };
    match r.count(0, 4) {
        0 => {
            open_box(&mut kit.part(splat(0.0), 0.0, 3.0), UP * 0.0, size * (1.0 / 3.0), walls);
            kit.block(v(r.about(size.x * 0.3), 0.0, 0.0), v(0.12, size.y, size.z * r.unit()), walls);
        }
        1 => {
            kit.block(UP * 0.0, size, walls);
            open_box(&mut kit.part(UP * size.z, 0.0, 3.0), UP * 0.0, v(size.x / 3.0, size.y / 3.0, 0.07), walls);
        }
        _ => {
            kit.block(UP * 0.0, size, walls);
            let roof = v(size.x + 0.2, size.y + 0.2, size.y * r.range(0.1, 0.55));
            let tiles = if r.odds(0.7) { masonry(r) } else { Paint::plain(r.any_colour()).grainy(0.2) };
            kit.stand(Form::block(r.pick(&[1.0, 1.0, 0.5]), 0.01), UP * size.z, roof, tiles);
            kit.block(v(r.about(size.x * 0.35), 0.2, size.z), v(0.35, 0.35, roof.z + 0.3), masonry(r));
        }
    }
    let (frame, glass) = (Paint::plain(r.pick(&[splat(0.7), r.brown(), r.bright()])), Paint::plain(r.black() * 2.0));
    let (pane, storeys) = (r.range(0.22, 0.45), (size.z / 0.9) as usize);
    for (turn, long, deep) in [(0.0, size.x, size.y), (std::f32::consts::FRAC_PI_2, size.y, size.x)] {
        let (mut kit, bays) = (kit.part(splat(0.0), turn, 1.0), (long / r.range(0.7, 1.5)) as usize);
        for (k, side) in (0..bays * storeys.max(1)).flat_map(|k| [(k, -0.5), (k, 0.5)]) {
            let along = ((k % bays) as f32 + 0.5) / bays as f32 - 0.5;
            let at = v(along * long, side * deep, 0.25 + (k / bays) as f32 * 0.85);
            kit.block(at - UP * 0.04, v(pane + 0.1, 0.03, pane * 1.2 + 0.08), frame);
            kit.block(at, v(pane, 0.05, pane * 1.2), glass);
        }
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
