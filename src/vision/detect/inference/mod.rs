//! The forward pass of `models/network.py`, with the weights of `models/finder.onnx`.
//!
//! General ONNX runtimes multiply out every 3x3 convolution, which is most of this network. Winograd's method needs a
//! quarter of the multiplications, and that is what makes a scan quick enough on a laptop.

mod convolution;
mod planes;
mod product;
mod weights;
mod winograd;

pub use planes::Planes;

use convolution::Convolution;

pub struct Finder {
    /// In the order in which `forward` in `models/network.py` calls them.
    layers: [Convolution; 26],
}

impl Finder {
    pub fn from_onnx(onnx: &[u8]) -> Result<Self, String> {
        let layers = weights::convolutions(onnx)?.try_into();
        Ok(Self { layers: layers.map_err(|found: Vec<_>| format!("it has {} convolutions", found.len()))? })
    }

    /// `extra` is the photo again, with its difference from the empty table and the plane that says if that is known.
    pub fn run(&self, photo: &Planes, extra: &Planes) -> Planes {
        let layer = |index: usize, input: &Planes| self.layers[index].apply(input).rectified();
        let block = |first: usize, input: &Planes, shortcut: &Planes| {
            self.layers[first + 1].apply(&layer(first, input)).plus(shortcut).rectified()
        };
        let level_block = |first: usize, input: Planes| block(first, &input, &input);
        let halving_block = |first: usize, input: &Planes| block(first, input, &self.layers[first + 2].apply(input));

        let stem = self.layers[0].apply(photo).max_pooled().rectified();
        let at4 = level_block(3, level_block(1, stem));
        let fine = layer(6, &layer(5, extra));
        let at8 = level_block(11, halving_block(7, &at4).plus(&self.layers[10].apply(&fine)));
        let at16 = level_block(17, halving_block(14, &at8));
        let merged = layer(20, &layer(13, &at8).plus(&layer(19, &at16).doubled()));
        let joined = Planes::joined(&[&merged.doubled(), &layer(21, &at4), &fine]);
        self.layers[25].apply(&layer(24, &layer(23, &layer(22, &joined))))
    }
}
