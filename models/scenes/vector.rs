//! Points, directions and colours.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Default)]
pub struct V3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub const fn v(x: f32, y: f32, z: f32) -> V3 {
    V3 { x, y, z }
}

pub const fn splat(all: f32) -> V3 {
    v(all, all, all)
}

pub const UP: V3 = v(0.0, 0.0, 1.0);

/// The level direction at `angle` from x.
pub fn heading(angle: f32) -> V3 {
    v(angle.cos(), angle.sin(), 0.0)
}

impl V3 {
    pub fn dot(self, o: V3) -> f32 {
        self.x * o.x + self.y * o.y + self.z * o.z
    }

    pub fn cross(self, o: V3) -> V3 {
        v(self.y * o.z - self.z * o.y, self.z * o.x - self.x * o.z, self.x * o.y - self.y * o.x)
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> V3 {
        self * (1.0 / self.length().max(1e-9))
    }

    pub fn map(self, f: impl Fn(f32) -> f32) -> V3 {
        v(f(self.x), f(self.y), f(self.z))
    }

    pub fn zip(self, o: V3, f: impl Fn(f32, f32) -> f32) -> V3 {
        v(f(self.x, o.x), f(self.y, o.y), f(self.z, o.z))
    }

    pub fn mix(self, o: V3, share: f32) -> V3 {
        self + (o - self) * share
    }

    /// About the vertical.
    pub fn turned(self, angle: f32) -> V3 {
        let forward = heading(angle);
        forward * self.x + UP.cross(forward) * self.y + UP * self.z
    }

    pub fn axis(self, index: usize) -> f32 {
        [self.x, self.y, self.z][index]
    }

    /// Two unit vectors square to this one and to each other.
    pub fn across(self) -> (V3, V3) {
        let first = self.cross(if self.unit().z.abs() < 0.9 { UP } else { v(1.0, 0.0, 0.0) }).unit();
        (first, self.unit().cross(first))
    }
}

macro_rules! elementwise {
    ($name:ident, $method:ident, $op:tt) => {
        impl $name for V3 {
            type Output = V3;
            fn $method(self, o: V3) -> V3 {
                self.zip(o, |a, b| a $op b)
            }
        }
    };
}
elementwise!(Add, add, +);
elementwise!(Sub, sub, -);
elementwise!(Mul, mul, *);

impl Mul<f32> for V3 {
    type Output = V3;
    fn mul(self, factor: f32) -> V3 {
        self.map(|a| a * factor)
    }
}

impl Neg for V3 {
    type Output = V3;
    fn neg(self) -> V3 {
        self * -1.0
    }
}
