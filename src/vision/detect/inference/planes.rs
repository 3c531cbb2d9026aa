//! A picture of any number of channels, and the operations on it that have no weights.

/// Row by row, with each pixel's channels together.
pub struct Planes {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Planes {
    pub fn zeros(width: usize, height: usize, channels: usize) -> Self {
        Self { width, height, channels, values: vec![0.0; width * height * channels] }
    }

    #[inline(always)]
    pub fn pixel(&self, x: usize, y: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..self.channels]
    }

    pub fn rectified(mut self) -> Self {
        for value in &mut self.values {
            *value = if *value > 0.0 { *value } else { 0.0 };
        }
        self
    }

    pub fn plus(mut self, other: &Self) -> Self {
        for (value, addend) in self.values.iter_mut().zip(&other.values) {
            *value += addend;
        }
        self
    }

    /// The greatest of each 3x3 patch, at every second pixel.
    pub fn max_pooled(&self) -> Self {
        let around = |at: usize, length: usize| (2 * at).saturating_sub(1)..(2 * at + 2).min(length);
        Self::built(self.width / 2, self.height / 2, self.channels, |x, y, values| {
            let start = values.len();
            values.extend_from_slice(self.pixel(2 * x, 2 * y));
            for row in around(y, self.height) {
                for column in around(x, self.width) {
                    for (most, &value) in values[start..].iter_mut().zip(self.pixel(column, row)) {
                        *most = if value > *most { value } else { *most };
                    }
                }
            }
        })
    }

    pub fn doubled(&self) -> Self {
        Self::built(2 * self.width, 2 * self.height, self.channels, |x, y, values| {
            values.extend_from_slice(self.pixel(x / 2, y / 2));
        })
    }

    /// The channels of all `parts`, which are of one size.
    pub fn joined(parts: &[&Self]) -> Self {
        Self::built(parts[0].width, parts[0].height, parts.iter().map(|part| part.channels).sum(), |x, y, values| {
            parts.iter().for_each(|part| values.extend_from_slice(part.pixel(x, y)));
        })
    }

    fn built(width: usize, height: usize, channels: usize, push_pixel: impl Fn(usize, usize, &mut Vec<f32>)) -> Self {
        let mut values = Vec::with_capacity(width * height * channels);
        for y in 0..height {
            (0..width).for_each(|x| push_pixel(x, y, &mut values));
        }
        Self { width, height, channels, values }
    }
}
