//! Ray-traces a scene, with and without its troops.

use crate::random::{Random, noise3, step};
use crate::scene::Scene;
use crate::solid::Owner;
use crate::vector::{UP, V3, heading, splat, v};
use crate::venue::Venue;
use std::f32::consts::TAU;

/// A rotated grid.
const SAMPLES: [(f32, f32); 4] = [(-0.125, -0.375), (0.375, -0.125), (0.125, 0.375), (-0.375, 0.125)];
const SKY_RAYS: usize = 2;
const SKY_REACH_IN: f32 = 1.1;
/// Stands in for the light that bounces off whatever hides the sky.
const BOUNCE: f32 = 0.22;
const TALLEST_IN: f32 = 9.0;

struct Lamp {
    direction: V3,
    width: f32,
    colour: V3,
}

pub struct Lighting {
    sky: V3,
    lamps: Vec<Lamp>,
}

impl Lighting {
    /// A room's lamps, the sun, or the camera's flash.
    pub fn new(r: &Random, Scene { camera, venue, .. }: &Scene) -> Self {
        let (flash, sun) = (r.odds(0.18), r.odds(0.12));
        let (sky, count) = if flash || sun { (r.range(0.08, 0.35), 1) } else { (r.range(0.15, 0.9), r.count(1, 2)) };
        let sky = if *venue == Venue::Murky { 0.5 + sky / 2.0 } else { sky };
        let lamp = |_| {
            let overhead = UP + heading(r.angle()) * r.scale(0.15, 2.0);
            let direction = if flash { -camera.forward - camera.down * 0.1 + r.jitter(0.06) } else { overhead }.unit();
            let strength = (1.0 - sky) / count as f32 / direction.z.max(0.55);
            let width = if flash || sun { 0.01 } else { r.scale(0.03, 0.5) };
            Lamp { direction, width, colour: r.jitter(0.1).map(f32::exp) * strength }
        };
        Self { sky: r.jitter(0.08).map(f32::exp) * sky, lamps: (0..count).map(lamp).collect() }
    }
}

struct Tracer<'a> {
    scene: &'a Scene,
    lighting: &'a Lighting,
    with_troops: bool,
    /// Whether any ray of this pixel met something that the empty table lacks.
    met_troops: bool,
}

impl<'a> Tracer<'a> {
    fn cast(&mut self, from: V3, along: V3, limit: f32, any: bool) -> Option<crate::solid::Hit<'a>> {
        let hit = self.scene.tree.cast(from, along, limit, any, |owner| self.with_troops || owner == Owner::Scenery);
        self.met_troops |= hit.as_ref().is_some_and(|hit| hit.solid.owner != Owner::Scenery);
        hit
    }

    fn pixel(&mut self, index: usize) -> V3 {
        let twist = Random::new(index as u64).angle();
        let width = self.scene.camera.size[0];
        let (x, y) = ((index % width) as f32, (index / width) as f32);
        let samples = SAMPLES
            .iter()
            .enumerate()
            .map(|(k, (dx, dy))| self.sample(self.scene.camera.ray(x + dx, y + dy), k, twist));
        samples.fold(splat(0.0), |sum, colour| sum + colour) * (1.0 / SAMPLES.len() as f32)
    }

    fn sample(&mut self, ray: V3, sample: usize, twist: f32) -> V3 {
        let (eye, mat) = (self.scene.camera.position, &*self.scene.mat);
        // Starting just above the scenery keeps single precision sharp on small solids.
        let from = eye + ray * ((TALLEST_IN - eye.z) / ray.z).max(0.0);
        let to_mat = -from.z / ray.z;
        let (point, face, normal, colour, gloss) = match self.cast(from, ray, to_mat, false) {
            None => (from + ray * to_mat, UP, UP, mat.colour_at(from + ray * to_mat), 0.0),
            Some(hit) => {
                let point = from + ray * hit.distance;
                let paint = hit.solid.top.as_ref().filter(|_| hit.normal.z > 0.98).unwrap_or(&hit.solid.paint);
                let painted = match hit.solid.owner {
                    Owner::Unit(index) => self.scene.units[index].where_painted(point),
                    _ => point,
                };
                let bump = |shift| noise3(painted * 14.0 + splat(shift)) * paint.grain;
                let normal =
                    if paint.grain > 0.3 { (hit.normal + v(bump(3.0), bump(7.0), 0.0)).unit() } else { hit.normal };
                let colour = paint.colour_at(painted, hit.solid.local(point), hit.solid.local_inches(point), mat);
                let on_edge = if paint.wear != 0.0 { step(0.018 - hit.solid.edge_distance(point), 0.02) } else { 0.0 };
                (point, hit.normal, normal, colour * (1.0 + paint.wear * on_edge), paint.gloss)
            }
        };
        let (point, (first, second)) = (point + face * 0.004, face.across());
        let spiral =
            |k: usize, of: usize| heading(twist + k as f32 * TAU * 0.382) * ((k as f32 + 0.5) / of as f32).sqrt();
        let mut open = 0.0;
        for k in 0..SKY_RAYS {
            let disc = spiral(k * SAMPLES.len() + sample, SKY_RAYS * SAMPLES.len());
            let along = first * disc.x + second * disc.y + face * (1.0 - disc.dot(disc)).sqrt();
            open += if along.z < 0.0 || self.cast(point, along, SKY_REACH_IN, true).is_some() { BOUNCE } else { 1.0 };
        }
        let (mut light, mut shine) = (self.lighting.sky * (open / SKY_RAYS as f32), splat(0.0));
        for lamp in &self.lighting.lamps {
            let along = (lamp.direction + spiral(sample, SAMPLES.len()) * lamp.width).unit();
            if normal.dot(along) > 0.0 && self.cast(point, along, TALLEST_IN, true).is_none() {
                light = light + lamp.colour * normal.dot(lamp.direction).max(0.0);
                shine = shine + lamp.colour * (gloss * normal.dot((along - ray).unit()).max(0.0).powi(40));
            }
        }
        colour * light + shine * 0.7 + light * (gloss * 0.015)
    }
}

/// The scene as rows of RGB; `with_empty` puts the same view without troops below it.
pub fn render(scene: &Scene, lighting: &Lighting, with_empty: bool) -> Vec<u8> {
    let encode =
        |colour: V3| [colour.x, colour.y, colour.z].map(|c| (c.clamp(0.0, 1.0).powf(1.0 / 2.2) * 255.0).round() as u8);
    let (mut levels, mut empty) = (Vec::new(), Vec::new());
    for index in 0..scene.camera.size.iter().product() {
        let mut tracer = Tracer { scene, lighting, with_troops: true, met_troops: false };
        let colour = tracer.pixel(index);
        tracer.with_troops = false;
        levels.extend(encode(colour));
        if with_empty {
            empty.extend(encode(if tracer.met_troops { tracer.pixel(index) } else { colour }));
        }
    }
    levels.extend(empty);
    levels
}
