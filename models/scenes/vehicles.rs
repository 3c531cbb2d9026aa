//! Vehicles with no base. Each fills exactly its footprint, apart from its gun.

use crate::chance::Chance;
use crate::kit::Kit;
use crate::paint::{Paint, Pattern};
use crate::solid::Form;
use crate::vector::{UP, heading, v};

pub fn armour_paint(r: &Chance) -> Paint {
    let colours =
        [v(0.05, 0.08, 0.03), v(0.06, 0.085, 0.04), v(0.42, 0.3, 0.12), v(0.07, 0.08, 0.09), v(0.13, 0.12, 0.05)];
    let colour = if r.odds(0.85) { r.near_colour(r.pick(&colours), 0.4) } else { r.any_colour() };
    let paint = if r.odds(0.25) {
        Paint::new(Pattern::Patches(0.1), [colour, r.green() * 0.6, r.brown() * 0.6], r.range(1.2, 3.0))
    } else {
        Paint::new(Pattern::Patches(0.6), [colour, r.near_colour(colour, 0.2), r.near_colour(colour, 0.3)], 4.0)
    };
    paint.grainy(r.scale(0.05, 0.6)).glossy(r.range(0.0, 0.2))
}

pub fn vehicle(kit: &mut Kit, length: f32, width: f32, paint: Paint) {
    if kit.r.odds(0.8) {
        tank(kit, length, width, paint);
    } else {
        truck(kit, length, width, paint);
    }
}

fn tank(kit: &mut Kit, length: f32, width: f32, paint: Paint) {
    let r = kit.r;
    let (track_height, track_width) = (width * r.range(0.15, 0.32), width * r.range(0.14, 0.24));
    let dark = (r.brown() * 0.25).mix(r.black(), r.unit());
    let links = Paint::new(Pattern::Stripes, [dark, dark * r.range(0.4, 1.0), dark], 10.0);
    let (guards, rounded) = (r.odds(0.5).then(|| r.range(0.7, 1.0)), r.odds(0.4));
    for side in [-1.0, 1.0] {
        let (y, radius) = (side * (width - track_width) / 2.0, track_height / 2.0);
        let straight = if rounded { length - track_height } else { length };
        kit.block(v(0.0, y, 0.0), v(straight, track_width, track_height), links);
        for wheel in 0..6 {
            let hub = v((wheel as f32 / 5.0 - 0.5) * (length - track_height), y, radius);
            let (end, half) = (wheel % 5 == 0, v(0.0, track_width / 2.0 + 0.003, 0.0));
            kit.rod(hub - half, hub + half, if end { radius } else { radius * 0.75 }, if end { links } else { paint });
        }
        if let Some(share) = guards {
            kit.block(v(0.0, y, track_height), v(length * share, track_width, 0.025), paint);
        }
    }
    let (deck, hull_width) = (track_height + width * r.range(0.05, 0.22), width * r.range(0.62, 0.98));
    let hull = v(length * r.range(0.86, 0.99), hull_width, deck - track_height * 0.5);
    kit.stand(Form::block(r.range(0.68, 0.98), r.range(0.75, 1.0)), UP * (track_height * 0.5), hull, paint);
    let grille = Paint::new(
        Pattern::Stripes,
        [paint.colours[0], paint.colours[0] * r.range(0.1, 0.6), dark],
        r.range(6.0, 11.0),
    );
    kit.part(v(-length * 0.28, 0.0, deck), r.pick(&[0.0, std::f32::consts::FRAC_PI_2]), 1.0).block(
        UP * 0.0,
        v(0.36, 0.4, 0.02) * width,
        grille,
    );
    for _ in 0..r.count(1, 8) {
        let size = v(r.range(0.06, 0.3), r.range(0.05, 0.16), r.range(0.02, 0.08)) * width;
        let stowage = if r.odds(0.75) { paint } else { Paint::plain(r.brown()) };
        kit.block(v(r.about(length * 0.33), r.about(hull_width * 0.36), deck - 0.01), size, stowage);
    }
    let turn = if r.odds(0.6) { r.about(0.5) } else { r.angle() };
    let mut turret = kit.part(v(length * r.range(-0.06, 0.14), 0.0, deck), turn, width);
    let size = v(r.range(0.5, 0.85), r.range(0.45, 0.65), r.range(0.14, 0.3));
    let form =
        if r.odds(0.6) { Form::Cone(r.range(0.65, 0.95)) } else { Form::block(r.range(0.7, 0.95), r.range(0.7, 0.95)) };
    turret.stand(form, UP * 0.0, size, paint);
    turret.stand(Form::Cone(0.9), heading(r.angle()) * 0.1 + UP * size.z, v(0.18, 0.18, r.range(0.02, 0.08)), paint);
    let breech = UP * (size.z * 0.55);
    turret.rod(breech, breech + v(r.range(0.6, 1.55), 0.0, r.range(0.0, 0.15)), r.range(0.02, 0.04), paint);
}

fn truck(kit: &mut Kit, length: f32, width: f32, paint: Paint) {
    let r = kit.r;
    let (radius, tyre) = (width * 0.2, Paint::plain(r.black()));
    for x in [0.5 * length - radius * 1.3, -0.12 * length, -0.5 * length + radius * 1.3] {
        kit.rod(v(x, -width / 2.0, radius), v(x, width / 2.0, radius), radius, tyre);
    }
    kit.block(UP * radius, v(length, width * 0.96, radius * 0.7), paint);
    kit.stand(
        Form::block(0.9, 0.7),
        v(length * 0.37, 0.0, radius),
        v(length * 0.25, width * 0.65, width * 0.42),
        paint,
    );
    kit.stand(
        Form::block(0.75, 0.9),
        v(length * 0.15, 0.0, radius),
        v(length * 0.2, width * 0.9, width * r.range(0.5, 0.75)),
        paint,
    );
    let (bed, bed_length) = (v(-length * 0.225, 0.0, radius), length * 0.55);
    if r.odds(0.5) {
        let canvas = Paint::mottled(r, r.brown().mix(paint.colours[0], 0.5), 3.0);
        kit.stand(Form::block(0.98, 0.8), bed, v(bed_length, width, width * r.range(0.6, 0.9)), canvas);
        return;
    }
    for side in [-1.0, 1.0] {
        kit.block(bed + v(0.0, side * (width / 2.0 - 0.025), 0.0), v(bed_length, 0.05, width * 0.45), paint);
        kit.block(bed + v(side * (bed_length / 2.0 - 0.025), 0.0, 0.0), v(0.05, width, width * 0.45), paint);
    }
}
