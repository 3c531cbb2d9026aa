//! What players leave on a table that is not a miniature.

use crate::fittings::open_box;
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::solid::Form;
use crate::vector::{UP, heading, splat, v};

pub fn dice(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let (mut colour, many_sided, size) = (r.any_colour(), r.odds(0.4), r.range(0.4, 0.7));
    let first_face = r.count(0, 5);
    let count = if radius < 0.7 { 1 } else { r.count(2, 8) };
    for k in 0..count {
        if r.odds(0.3) {
            colour = r.any_colour();
        }
        let ink = splat(if colour.y > 0.25 { 0.02 } else { 0.8 });
        let mut kit = kit.part(heading(k as f32 * 2.4) * (size * 0.85 * (k as f32).sqrt()), r.angle(), 1.0);
        if many_sided {
            let colour = colour * r.scale(0.25, 1.0);
            let colours = [colour, r.near_colour(colour, 0.6), ink.mix(colour, r.unit())];
            let paint = Paint::new(Pattern::Patches(0.05), colours, r.range(5.0, 12.0));
            kit.lump(UP * (size * 0.5), splat(size * 0.8), r.pick(&[5, 8, 10, 12, 20, 20]), 0.05, paint.glossy(0.6));
        } else {
            let plain = Paint::plain(colour).glossy(0.4);
            kit.block(UP * 0.0, splat(size), Paint::new(Pattern::Pips, [colour, ink, ink], 1.0).glossy(0.4)).top =
                Some(plain);
            let places = [(0.0, 0.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 0.0), (-1.0, 0.0)];
            let pips = (first_face + k) % 6 + 1;
            for (x, y) in places.into_iter().skip(1 - pips % 2).take(pips) {
                kit.blob(v(x * 0.26, y * 0.26, 1.0) * size, v(0.1, 0.1, 0.01) * size, Paint::plain(ink));
            }
        }
    }
}

/// A scrap of lichen, a few stones or a puff of cotton wool: about as large as a figure, and as ragged.
pub fn clump(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let colour = r.pick(&[r.green(), r.green(), r.green() * 0.5, r.grey(), r.grey(), r.brown(), r.earthy()]);
    let (paint, stony) = (Paint::mottled(r, colour, r.range(4.0, 12.0)).grainy(r.range(0.1, 0.9)), r.odds(0.3));
    let (count, share) = if r.odds(0.7) { (r.count(3, 9), 0.45) } else { (r.count(10, 30), 0.25) };
    for _ in 0..count {
        let size = radius * share * r.range(0.6, 1.3);
        let (at, radii) =
            (r.in_disc(radius - size * 0.6) + UP * r.range(0.03, 0.25), splat(size) + r.jitter(size * 0.3));
        if stony {
            kit.lump(at, radii, r.count(8, 16), 0.4, paint);
        } else {
            kit.blob(at, radii, paint);
        }
    }
}

/// A heap of counters.
pub fn heap(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    for k in 0..r.count(3, 12) {
        counter(&mut kit.part(r.in_disc(radius * 0.7) + UP * (k as f32 * 0.03), r.angle(), 1.0), r.range(0.3, 0.5));
    }
}

/// A token of card or wood, or a gem. None is flocked: a drab man on a flocked base is too like an empty one.
pub fn counter(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let ground = r.pick(&[r.bright(), r.any_colour(), r.brown(), r.black() * 2.0]);
    let colours = [ground, r.pick(&[r.any_colour(), ground * 0.12, splat(0.75)]), r.any_colour()];
    let face = Paint::new(if r.odds(0.8) { Pattern::Emblem } else { Pattern::Plain }, colours, r.range(1.5, 7.0));
    let size = v(radius * 2.0, radius * 2.0, r.scale(0.02, 0.16));
    let edge = Paint::plain(r.pick(&[ground, ground * 0.2, r.grey(), r.black()]));
    match r.count(0, 11) {
        0 => kit.blob(UP * 0.05, v(radius, radius, radius * 0.5) * 0.8, Paint::plain(ground).glossy(1.0)),
        1..=2 => kit.block(UP * 0.0, size * 0.85, edge).top = Some(face),
        3..=4 => kit.stand(Form::prism(r.pick(&[3, 3, 5, 6, 8])), UP * 0.0, size * 1.3, edge).top = Some(face),
        _ => kit.stand(Form::Cone(1.0), UP * 0.0, size, edge).top = Some(face),
    }
}

pub fn paper(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let (white, ink) = (r.near_colour(splat(0.75), 0.12), r.black() * 2.0);
    let (paint, aspect) = match r.count(0, 5) {
        0 => (Paint::new(Pattern::Marker, [white, ink, ink], 1.0), 1.0),
        1..=3 => (
            Paint::new(Pattern::Text, [white, ink, ink], r.range(3.0, 7.0)).glossy(r.range(0.0, 0.5)),
            r.range(0.6, 0.8),
        ),
        _ => (Paint::new(Pattern::Emblem, [r.any_colour(), r.any_colour(), r.any_colour()], 5.0), 0.7),
    };
    kit.block(UP * 0.0, v(radius * 1.6, radius * 1.6 * aspect, r.pick(&[0.01, 0.01, 0.01, 0.4])), paint);
}

pub fn ruler(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let colour = r.pick(&[r.near_colour(v(0.6, 0.4, 0.15), 0.2), r.any_colour()]);
    if r.odds(0.3) {
        return kit.rod(v(-radius, 0.0, 0.17), v(radius, 0.0, 0.17), 0.17, Paint::random(r));
    }
    let width = r.range(0.5, 1.2);
    kit.block(UP * 0.0, v(radius * 2.0, width, 0.08), Paint::plain(colour).grainy(0.2));
    kit.block(
        v(0.0, width * 0.35, 0.08),
        v(radius * 2.0, width * 0.3, 0.004),
        Paint::new(Pattern::Stripes, [colour, colour * 0.3, colour], 4.0),
    );
}

/// Pots, tape measures, trays, keyboards and the like.
pub fn junk(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = if r.odds(0.3) { Paint::plain(r.black()).glossy(0.4) } else { Paint::random(r) };
    if r.odds(0.2) {
        let key = Paint::new(Pattern::Emblem, [paint.colours[0], r.grey(), paint.colours[0]], 3.0);
        kit.block(UP * 0.0, v(radius * 2.0, radius * 1.3, 0.2), paint);
        for k in 0..24 {
            kit.block(
                v((k % 6) as f32 - 2.5, (k / 6) as f32 - 1.5, 0.0) * (radius * 0.3),
                v(radius * 0.26, radius * 0.26, 0.35),
                key,
            );
        }
        return;
    }
    for _ in 0..r.count(1, 4) {
        let form =
            [Form::Ball, Form::Cone(r.range(0.7, 1.0)), Form::block(r.range(0.7, 1.0), 1.0)][r.count(0, 2)].clone();
        let (wide, paint) = (radius * r.range(0.6, 1.6), if r.odds(0.5) { paint } else { Paint::random(r) });
        let size = v(wide, wide * r.pick(&[1.0, r.range(0.2, 1.0)]), r.range(0.35, 1.8));
        kit.part(r.in_disc(radius * 0.4), r.angle(), 1.0).stand(form, UP * 0.0, size, paint);
    }
}

/// What stands at the table's side: mugs, bottles, boxes and bags.
pub fn belongings(kit: &mut Kit, radius: f32) {
    let r = kit.r;
    let paint = r.pick(&[Paint::random(r), Paint::plain(r.any_colour()).glossy(0.7)]);
    let size = v(radius * 1.5, radius * 1.5, r.range(1.0, 4.0));
    match r.count(0, 2) {
        0 => {
            let inside = Paint::new(Pattern::Emblem, [r.any_colour(), r.black(), r.grey()], 0.5);
            kit.stand(Form::Cone(r.range(0.6, 1.0)), UP * 0.0, size, paint).top = Some(inside);
            kit.block(v(radius * 0.85, 0.0, size.z * 0.3), v(0.6, 0.25, size.z * 0.5), paint);
        }
        1 => {
            open_box(kit, UP * 0.0, size * v(1.2, 0.9, 0.4), paint);
            dice(&mut kit.part(UP * 0.04, 0.0, 1.0), 1.0);
        }
        _ => {
            for _ in 0..r.count(4, 14) {
                let (from, to) = (r.in_disc(radius * 0.7), r.in_disc(radius * 0.7) + UP * (size.z * r.unit()));
                kit.limb(from, to, radius * r.scale(0.08, 0.4), paint);
            }
        }
    }
}

/// A hand and sleeve, reaching over the table.
pub fn arm(kit: &mut Kit, _radius: f32) {
    let r = kit.r;
    let (skin, wrist) = (Paint::mottled(r, v(0.55, 0.32, 0.22) * r.scale(0.25, 1.2), 1.0), UP * r.range(2.0, 4.0));
    kit.limb(wrist, wrist + v(-9.0, 0.0, 3.0), 1.3, r.pick(&[skin, Paint { pitch: 1.5, ..Paint::random(r) }]));
    kit.blob(wrist + v(1.6, 0.0, 0.0), v(2.0, 1.6, 0.6), skin);
    for finger in 0..5 {
        let root = wrist + v(2.8, finger as f32 * 0.65 - 1.3, 0.0);
        kit.limb(root, root + v(r.range(1.0, 2.2), (finger as f32 - 2.0) * 0.3, -r.unit()), 0.36, skin);
    }
}
