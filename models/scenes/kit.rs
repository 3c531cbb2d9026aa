//! Builds a model from solids, in the model's own space: x forward, z up, in inches.

use crate::paint::Paint;
use crate::random::Random;
use crate::solid::{Form, Owner, Solid};
use crate::vector::{UP, V3, heading, splat, v};

pub struct Kit<'a> {
    pub r: &'a Random,
    pub solids: &'a mut Vec<Solid>,
    pub origin: V3,
    pub angle: f32,
    pub scale: f32,
    /// How much taller than its true proportions it is sculpted.
    pub stretch: f32,
    pub owner: Owner,
}

impl Kit<'_> {
    /// A kit for a part that stands at `at`, turned and scaled further.
    pub fn part(&mut self, at: V3, turn: f32, scale: f32) -> Kit<'_> {
        let (origin, angle, scale) = (self.origin + self.turned(at), self.angle + turn, self.scale * scale);
        Kit { r: self.r, solids: self.solids, origin, angle, scale, stretch: self.stretch, owner: self.owner }
    }

    pub fn turned(&self, p: V3) -> V3 {
        (p * v(1.0, 1.0, self.stretch)).turned(self.angle) * self.scale
    }

    pub fn add(&mut self, form: Form, centre: V3, axes: [V3; 3], paint: Paint) -> &mut Solid {
        let solid =
            Solid::new(form, self.origin + self.turned(centre), axes.map(|axis| self.turned(axis)), paint, self.owner);
        self.solids.push_mut(solid)
    }

    /// A solid of `size` whose bottom is centred on `foot`.
    pub fn stand(&mut self, form: Form, foot: V3, size: V3, paint: Paint) -> &mut Solid {
        let half = size * 0.5;
        self.add(form, foot + UP * half.z, [v(half.x, 0.0, 0.0), v(0.0, half.y, 0.0), UP * half.z], paint)
    }

    pub fn block(&mut self, foot: V3, size: V3, paint: Paint) -> &mut Solid {
        self.stand(Form::block(1.0, 1.0), foot, size, paint)
    }

    pub fn blob(&mut self, centre: V3, radii: V3, paint: Paint) {
        self.stand(Form::Ball, centre - UP * radii.z, radii * 2.0, paint);
    }

    pub fn ball(&mut self, centre: V3, radius: f32, paint: Paint) {
        self.blob(centre, splat(radius), paint);
    }

    /// A solid stretched between two points, with these half widths.
    pub fn span(&mut self, form: Form, from: V3, to: V3, widths: [f32; 2], paint: Paint) {
        let (first, second) = (to - from).across();
        self.add(form, from.mix(to, 0.5), [first * widths[0], second * widths[1], (to - from) * 0.5], paint);
    }

    pub fn rod(&mut self, from: V3, to: V3, radius: f32, paint: Paint) {
        self.span(Form::Cone(1.0), from, to, [radius; 2], paint);
    }

    pub fn limb(&mut self, from: V3, to: V3, radius: f32, paint: Paint) {
        self.span(Form::Ball, from.mix(to, -0.25), from.mix(to, 1.25), [radius; 2], paint);
    }

    /// A lump with `faces` flat sides, as a stone or a many-sided die.
    pub fn lump(&mut self, centre: V3, radii: V3, faces: usize, disorder: f32, paint: Paint) {
        let Form::Faceted(mut planes) = Form::block(1.0, 1.0) else { return };
        for k in 0..faces {
            let z = 1.0 - 2.0 * (k as f32 + 0.3) / faces as f32;
            let normal = heading(k as f32 * 2.4) * (1.0 - z * z).sqrt() + UP * z + self.r.jitter(disorder);
            planes.push((normal.unit(), if faces < 8 { 0.55 } else { 0.78 }));
        }
        self.stand(Form::Faceted(planes), centre - UP * radii.z, radii * 2.0, paint);
    }
}
