//! Reads the convolutions from the ONNX file that `models/export.py` writes.

use super::convolution::Convolution;
use super::product::{LANES, Matrix};
use rten_onnx::onnx::{GraphProto, ModelProto, NodeProto};

pub fn convolutions(onnx: &[u8]) -> Result<Vec<Convolution>, String> {
    let graph = ModelProto::parse_buf(onnx).map_err(|error| error.to_string())?.graph.unwrap_or_default();
    let nodes = graph.node.iter().filter(|node| node.op_type.as_deref() == Some("Conv"));
    nodes.map(|node| convolution(&graph, node).ok_or_else(|| format!("{:?} is not as exported", node.output))).collect()
}

fn convolution(graph: &GraphProto, node: &NodeProto) -> Option<Convolution> {
    let stored = |name: &str| graph.initializer.iter().find(|tensor| tensor.name.as_deref() == Some(name));
    let (weights, bias) = (stored(&format!("{}.half", node.input.get(1)?))?, stored(node.input.get(2)?)?);
    let stride = *node.attribute.iter().find(|one| one.name.as_deref() == Some("strides"))?.ints.first()?;
    let [outputs, inputs, side, _] = <[i64; 4]>::try_from(&weights.dims[..]).ok()?.map(|size| size as usize);
    let (weights, bias) = (weights.raw_data.as_ref()?.borrow(), bias.raw_data.as_ref()?.borrow());
    let (halves, taps) = (weights.as_chunks::<2>().0, side * side);
    let depth = taps * inputs;
    (outputs % LANES == 0 && halves.len() == outputs * depth).then_some(())?;

    let mut panels = Vec::with_capacity(halves.len() / LANES);
    for group in halves.chunks_exact(LANES * depth) {
        for tap in 0..taps {
            let lanes = |input: usize| std::array::from_fn(|lane| widened(group[lane * depth + input * taps + tap]));
            panels.extend((0..inputs).map(lanes));
        }
    }
    let bias = bias.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    Some(Convolution::new(side, stride as usize, Matrix { depth, panels }, bias))
}

/// A finite 16-bit float: its bits go to their places in a 32-bit one, and the factor corrects the exponent's bias.
fn widened(bytes: [u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(bytes));
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * (1_u128 << 112) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_widen_exactly() {
        let values = [0x3c00_u16, 0xc500, 0x7bff, 0x0001, 0].map(|bits| widened(bits.to_le_bytes()));
        assert_eq!(values, [1.0, -5.0, 65504.0, 0.5_f32.powi(24), 0.0]);
    }
}
