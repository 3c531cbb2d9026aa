//! The playing surface: cloth, earth, wood or print, painted once into a picture.

use crate::random::{Random, clouds, hash, noise2, step};
use crate::vector::{V3, heading, splat, v};
use std::f32::consts::TAU;

pub struct Mat {
    texels: Vec<V3>,
    side: usize,
    /// The picture covers this far each way from the origin, and is mirrored beyond.
    reach: f32,
    /// Half its sides, and the colour of what lies beyond them.
    edge: Option<(V3, V3)>,
}

impl Mat {
    /// `printed` makes artwork, grids and bare tabletops likelier than grass and earth.
    pub fn new(r: &Random, reach: f32, side: usize, printed: bool) -> Self {
        let colour = || {
            if r.odds(if printed { 0.45 } else { 0.06 }) {
                r.any_colour().mix(r.grey(), r.unit() * 0.7)
            } else if r.odds(0.35) {
                r.pick(&[r.grass(), r.grass(), r.grass(), r.near_colour(v(0.01, 0.12, 0.05), 0.4), v(0.6, 0.45, 0.28)])
            } else {
                r.earthy()
            }
        };
        let mut mat = Self::plain(colour(), reach, side);
        let sometimes = |if_printed, otherwise| r.odds(if printed { if_printed } else { otherwise });
        if r.odds(0.7) {
            for _ in 0..r.count(1, 3) {
                mat.blotch(r, colour());
            }
        }
        if sometimes(0.3, 0.06) {
            mat.pave(r);
        }
        if sometimes(0.4, 0.5) {
            for _ in 0..r.count(1, 3) {
                mat.litter(r);
            }
        }
        for _ in 0..r.count(0, 2) {
            mat.road(r);
        }
        if sometimes(0.25, 0.07) {
            mat.grid(r);
        }
        for _ in 0..r.count(0, 3) {
            mat.crater(r);
        }
        if sometimes(0.2, 0.55) {
            mat.felt(r);
        }
        if sometimes(0.7, 0.1) {
            for _ in 0..r.count(1, 7) {
                mat.artwork(r);
            }
        }
        if sometimes(0.3, 0.05) {
            mat.scribble(r);
        }
        if sometimes(0.4, 0.22) {
            mat.tabletop(r);
        }
        mat.roughen(r.scale(0.05, 0.9), r.scale(5.0, 20.0), r.scale(0.03, 1.2));
        mat
    }

    /// A battlefield's cloth, fine enough for a whole photo.
    pub fn grass(r: &Random, reach: f32) -> Self {
        let mut mat = Self::plain(v(0.13, 0.19, 0.05), reach, 2048);
        mat.blotch(r, v(0.2, 0.22, 0.07));
        mat.road(r);
        mat.roughen(0.5, 9.0, 0.0);
        mat
    }

    /// A cutting mat, a sheet to draw dungeons on, or a pitch of printed squares.
    pub fn ruled(r: &Random, reach: f32, side: usize) -> Self {
        let cutting = r.pick(&[v(0.02, 0.3, 0.2), v(0.02, 0.12, 0.06), v(0.03, 0.1, 0.3), splat(0.04)]);
        let sheet = r.pick(&[v(0.5, 0.42, 0.28), v(0.4, 0.25, 0.12), splat(0.7)]);
        let (colour, ink, pitch, width) = match r.count(0, 2) {
            0 => (cutting, r.pick(&[splat(0.8), v(0.7, 0.7, 0.2)]), 1.0 / 2.54, r.range(0.006, 0.02)),
            1 => (sheet, sheet * r.range(0.2, 0.6), 1.0, r.range(0.01, 0.03)),
            _ => {
                (r.pick(&[r.grey(), r.grass(), r.earthy()]), r.pick(&[r.black(), r.grey()]), 1.34, r.range(0.02, 0.08))
            }
        };
        let mut mat = Self::plain(r.near_colour(colour, 0.3), reach, side);
        mat.blotch(r, r.near_colour(colour, if pitch > 1.0 { 0.9 } else { 0.2 }));
        mat.rule(pitch, width, ink, r.angle(), if pitch >= 1.0 && r.odds(0.25) { 3 } else { 2 });
        if r.odds(0.4) {
            mat.scribble(r);
        }
        if r.odds(0.3) {
            mat.artwork(r);
        }
        if r.odds(0.25) {
            mat.tabletop(r);
        }
        mat.roughen(r.scale(0.03, 0.6), r.scale(5.0, 20.0), r.scale(0.02, 0.4));
        mat
    }

    fn roughen(&mut self, grain: f32, pitch: f32, speckle: f32) {
        self.everywhere(|p, old| {
            let fleck = hash((p.x * 97.0) as i32, (p.y * 97.0) as i32, 4) - 0.5;
            old * (1.0 + grain * clouds(p.x * pitch, p.y * pitch, 90, 2) + speckle * fleck)
        });
    }

    fn plain(colour: V3, reach: f32, side: usize) -> Self {
        Self { texels: vec![colour; side * side], side, reach, edge: None }
    }

    pub fn cut_to(self, half: V3, beyond: V3) -> Self {
        Self { edge: Some((half, beyond)), ..self }
    }

    pub fn colour_at(&self, point: V3) -> V3 {
        if let Some((_, beyond)) = self.edge.filter(|(half, _)| point.x.abs() > half.x || point.y.abs() > half.y) {
            return beyond * (1.0 + 0.6 * noise2(point.x * 0.1, point.y * 2.0, 31));
        }
        let place =
            |c: f32| (1.0 - ((c / self.reach + 1.0).rem_euclid(4.0) / 2.0 - 1.0).abs()) * (self.side as f32 - 1.01);
        let (x, y) = (place(point.x), place(point.y));
        let index = y as usize * self.side + x as usize;
        let row = |i: usize| self.texels[i].mix(self.texels[i + 1], x.fract());
        row(index).mix(row(index + self.side), y.fract())
    }

    fn texel(&self) -> f32 {
        2.0 * self.reach / self.side as f32
    }

    fn somewhere(&self, r: &Random) -> V3 {
        v(r.about(self.reach), r.about(self.reach), 0.0)
    }

    /// Repaints a square; `brush` gets the offset from `centre` and the old colour.
    fn around(&mut self, centre: V3, reach: f32, brush: impl Fn(V3, V3) -> V3) {
        let (texel, origin, side) = (self.texel(), self.reach, self.side);
        let span =
            |c: f32| ((c - reach + origin) / texel) as usize..(((c + reach + origin) / texel) as usize + 2).min(side);
        for j in span(centre.y) {
            for i in span(centre.x) {
                let old = &mut self.texels[j * side + i];
                *old = brush(v(i as f32 * texel - origin, j as f32 * texel - origin, 0.0) - centre, *old)
                    .map(|c| c.clamp(0.002, 0.92));
            }
        }
    }

    fn everywhere(&mut self, brush: impl Fn(V3, V3) -> V3) {
        self.around(splat(0.0), self.reach, brush);
    }

    fn blotch(&mut self, r: &Random, colour: V3) {
        let (pitch, soft, level, layer) =
            (r.scale(0.12, 3.0), r.scale(0.08, 0.9), r.range(-0.05, 0.2), r.count(0, 9999) as i32);
        let strength = r.range(0.35, 1.0);
        self.everywhere(|p, old| {
            old.mix(colour, strength * step(clouds(p.x * pitch, p.y * pitch, layer, 5) - level, soft))
        });
    }

    /// Leaves, pebbles and straw, in drifts.
    fn litter(&mut self, r: &Random) {
        let (colour, size, stretch) =
            (r.earthy().mix(splat(0.5), r.range(0.0, 0.5)), r.scale(0.025, 0.11), r.scale(1.0, 4.0));
        let (level, layer, texel, strength) =
            (r.range(-0.4, 0.15), r.count(0, 9999) as i32, self.texel(), r.range(0.3, 1.0));
        for _ in 0..((self.reach / size).powi(2) * r.scale(0.01, 0.5)).min(25000.0) as usize {
            let at = self.somewhere(r);
            if noise2(at.x * 0.4, at.y * 0.4, layer) < level + r.about(0.15) {
                continue;
            }
            let (along, radius, shade) = (heading(r.angle()), size * r.scale(0.5, 2.0), r.near_colour(colour, 0.7));
            self.around(at, radius + texel, |p, old| {
                old.mix(
                    shade,
                    strength * step(radius - p.dot(along).hypot(p.cross(along).z * stretch), texel * stretch),
                )
            });
        }
    }

    /// Cobbles, flagstones or cracked earth.
    fn pave(&mut self, r: &Random) {
        let (pitch, disorder, joint, dark) =
            (r.scale(0.7, 4.0), r.pick(&[0.1, 0.5, 1.0]), r.range(0.04, 0.2), r.scale(0.15, 0.9));
        let (along, variety, fade) = (heading(r.angle()), r.range(0.1, 0.7), r.range(-0.6, 0.1));
        self.everywhere(|p, old| {
            let (x, y) = (p.dot(along) * pitch, p.cross(along).z * pitch);
            let (mut nearest, mut second, mut shade) = (9.0, 9.0, 0.0);
            for cell in 0..9 {
                let (i, j) = (x.floor() as i32 + cell % 3 - 1, y.floor() as i32 + cell / 3 - 1);
                let seed = |layer| 0.5 + disorder * (hash(i, j, layer) - 0.5);
                let distance = v(i as f32 + seed(1) - x, j as f32 + seed(2) - y, 0.0).length();
                if distance < nearest {
                    (second, nearest, shade) = (nearest, distance, hash(i, j, 3) - 0.5);
                } else {
                    second = distance.min(second);
                }
            }
            let stone = (old * (1.0 + variety * shade)).mix(old * dark, step(joint - (second - nearest), 0.1));
            old.mix(stone, step(noise2(p.x * 0.3, p.y * 0.3, 5) - fade, 0.4))
        });
    }

    fn road(&mut self, r: &Random) {
        let (at, along) = (self.somewhere(r), heading(r.angle()));
        let colour = r.pick(&[r.brown(), r.brown().mix(r.grey(), 0.5), r.grey() * 0.4, v(0.03, 0.13, 0.22)]);
        let (width, soft, bend) = (r.range(0.6, 1.8), r.scale(0.04, 0.6), r.about(0.03));
        let (ruts, lined) = (r.range(0.0, 1.2), r.odds(0.15));
        self.everywhere(|p, old| {
            let (on, off) = ((p - at).dot(along), (p - at).cross(along).z);
            let off = off + bend * on * on;
            if off.abs() > width + soft {
                return old;
            }
            let dashed = lined && off.abs() < 0.05 && on.rem_euclid(1.5) < 0.7;
            let surface = if dashed { splat(0.7) } else { colour * (1.0 + ruts * noise2(on * 0.5, off * 7.0, 21)) };
            old.mix(surface, 0.93 * step(width - off.abs(), soft))
        });
    }

    fn grid(&mut self, r: &Random) {
        self.rule(r.pick(&[1.0, 1.0, 1.3, 2.0, 6.0]), r.scale(0.01, 0.06), r.grey(), r.angle(), r.pick(&[2, 2, 2, 3]));
    }

    fn rule(&mut self, pitch: f32, width: f32, colour: V3, turn: f32, lines: usize) {
        let texel = self.texel();
        let ways: Vec<V3> = (0..lines).map(|k| heading(turn + k as f32 * TAU / (2 * lines) as f32)).collect();
        self.everywhere(|p, old| {
            let off = ways.iter().map(|&way| (p.dot(way).rem_euclid(pitch) - pitch / 2.0).abs()).fold(9.0, f32::min);
            old.mix(colour, 0.8 * step(width - off, texel * 1.5))
        });
    }

    fn crater(&mut self, r: &Random) {
        let (radius, pit, lip, ragged) =
            (r.scale(0.3, 1.2), r.brown() * r.range(0.15, 0.6), r.range(1.1, 2.0), r.scale(0.01, 0.4));
        let soft = r.scale(0.04, 0.3);
        self.around(self.somewhere(r), radius * 2.2, |p, old| {
            let out = p.length() / radius + ragged * noise2(p.x * 4.0, p.y * 4.0, 7);
            old.mix(old.mix(v(0.25, 0.19, 0.1), 0.3) * lip, step(1.35 - out, 0.5)).mix(pit, 0.9 * step(1.0 - out, soft))
        });
    }

    /// The patch of another shade that marks out a wood.
    fn felt(&mut self, r: &Random) {
        let (radius, tint, texel) =
            (r.scale(1.5, 6.0), r.near_colour(splat(r.pick(&[0.45, 0.45, 1.4])), 0.35), self.texel());
        self.around(self.somewhere(r), radius * 1.5, |p, old| {
            old.mix(old * tint, step(radius * (1.0 + 0.6 * noise2(p.x * 0.2, p.y * 0.2, 11)) - p.length(), texel))
        });
    }

    /// Printed medallions, panels and objective rings.
    fn artwork(&mut self, r: &Random) {
        let (radius, along, round, texel) = (r.scale(0.35, 3.5), heading(r.angle()), r.odds(0.6), self.texel());
        let (bands, spokes, layer) = (r.count(1, 9) as f32, r.count(4, 24) as f32, r.count(0, 9999) as i32);
        let first = r.any_colour().mix(r.grey(), r.unit());
        let colours = [first, if r.odds(0.6) { r.near_colour(first, 0.8) } else { r.any_colour() }, r.grey()];
        let (aspect, strength, detail) = (r.range(1.0, 2.5), r.range(0.45, 1.0), r.scale(2.0, 9.0));
        self.around(self.somewhere(r), radius * 1.5, |p, old| {
            let (x, y) = (p.dot(along), p.cross(along).z);
            let out = if round { p.length() } else { x.abs().max(y.abs() * aspect) } / radius;
            let (band, within) = ((out * bands) as i32, (out * bands).fract());
            let marked = match hash(band, layer, 1) {
                ..0.3 => (y.atan2(x) * spokes / TAU).rem_euclid(1.0) < 0.25,
                ..0.7 => noise2(x.abs() * detail, y * detail, layer) > 0.05,
                _ => false,
            };
            let ink = if within * radius / bands < 0.05 {
                colours[2]
            } else {
                colours[usize::from(marked != (band % 2 == 0))]
            };
            old.mix(ink, strength * step((1.0 - out) * radius, texel))
        });
    }

    fn scribble(&mut self, r: &Random) {
        let (colour, width, texel) = (r.any_colour() * 0.4, r.range(0.015, 0.06), self.texel());
        for _ in 0..r.count(3, 30) {
            let (mut at, mut way, mut curl, wander) = (self.somewhere(r), r.angle(), 0.0, r.scale(0.005, 0.2));
            for _ in 0..r.count(20, 160) {
                self.around(at, width + texel, |p, old| old.mix(colour, 0.6 * step(width - p.length(), texel)));
                curl = 0.9 * curl + r.about(wander);
                way += curl;
                at = at + heading(way) * 0.03;
            }
        }
    }

    /// The table itself, past the mat's edge.
    fn tabletop(&mut self, r: &Random) {
        let colour = r.pick(&[r.near_colour(v(0.55, 0.28, 0.08), 0.3), r.brown(), r.grey(), r.black()]);
        let (edge, outward, along, texel) =
            (self.somewhere(r) * 0.6, heading(r.angle()), heading(r.angle()), self.texel());
        let (pitch, figure) = (r.scale(3.0, 14.0), r.range(0.0, 1.3));
        self.everywhere(|p, old| {
            let wood = colour * (1.0 + figure * clouds(p.dot(along) * 0.25, p.cross(along).z * pitch, 31, 1));
            old.mix(wood, step((p - edge).dot(outward), texel))
        });
    }
}
