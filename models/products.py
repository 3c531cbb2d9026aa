"""Rewrites a network's convolutions as matrix products, on pixels whose channels lie together.

The runtime packs a product's weights once, and multiplies bytes several times faster than floats. Its convolution does
neither, and wastes most of each sum on a view as small as one base.
"""

from functools import cache

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from dataset import Array
from dino import rounded_to_bytes

# A smaller kernel takes little time as floats, and those are the ones that place a rim.
IN_BYTES_FROM = 9000
# With fewer channels than this, to gather each pixel's neighbours costs more than a convolution does.
LEAST_CHANNELS = 16


class Graph:
    """The new nodes. Pixels are [H, W, C], and their level is how many times the view's sides have been halved."""

    def __init__(self) -> None:
        self.stored: dict[str, Array] = {}
        self.nodes: list[onnx.NodeProto] = []
        # Layers of one level share their indices.
        self.node = cache(self.new_node)

    def new_node(self, kind: str, *inputs: str, outputs: int = 1, **attributes: object) -> str:
        names = [f"{kind}.{len(self.nodes)}{suffix}" for suffix in ("", ".step", ".zero")[:outputs]]
        self.nodes.append(helper.make_node(kind, inputs, names, **attributes))  # type: ignore[arg-type]
        return names[0]

    def constant(self, values: object, name: str | None = None) -> str:
        self.stored[name or repr(values)] = np.asarray(values)
        return name or repr(values)

    def by(self, kind: str, value: str, constant: object) -> str:
        return self.node(kind, value, self.constant(constant))

    def side(self, axis: int, level: int) -> str:
        return self.by("Div", self.by("Gather", self.node("Shape", "planes"), 2 + axis), 2**level)

    def places(self, axis: int, level: int, stride: int) -> str:
        return self.node("Range", self.constant(0), self.side(axis, level), self.constant(stride))

    def patches(self, pixels: str, zero: str, level: int, kernel: Array, stride: int, pad: int) -> str:
        _, channels, size, _ = kernel.shape
        if size == stride == 1:
            return pixels
        width, (down, across) = self.by("Add", self.side(1, level), 2 * pad), np.divmod(range(size * size), size)
        taps = self.by("Add", self.by("Mul", width, down.tolist()), across.tolist())
        first_row = self.node("Add", self.by("Unsqueeze", self.places(1, level, stride), [1]), taps)
        rows = self.by("Unsqueeze", self.node("Mul", self.places(0, level, stride), width), [1])
        indices = self.node("Add", rows, self.by("Reshape", first_row, [-1]))
        listed = self.by("Reshape", self.node("Pad", pixels, self.constant([pad, pad, 0] * 2), zero), [-1, channels])
        return self.by("Reshape", self.node("Gather", listed, indices), [0, -1, size * size * channels])

    def product(self, pixels: str, level: int, name: str, kernel: Array, stride: int, pad: int) -> str:
        """The kernel is stored under `name`, as a column for each channel of the answer."""
        rows = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
        if kernel.size < IN_BYTES_FROM:
            patches = self.patches(pixels, "", level, kernel, stride, pad)
            return self.node("MatMul", patches, self.constant(rows.T, name))
        levels, steps = (one.numpy() for one in rounded_to_bytes(torch.tensor(rows)))
        rounded = self.node("DynamicQuantizeLinear", pixels, outputs=3)
        patches, zero = self.patches(rounded, f"{rounded}.zero", level, kernel, stride, pad), f"{rounded}.zero"
        sums = self.node("MatMulInteger", patches, self.constant(levels.T, name), zero, self.constant(np.int8(0)))
        unit = self.node("Mul", f"{rounded}.step", self.constant(steps.flatten(), f"{name}.steps"))
        return self.node("Mul", self.node("Cast", sums, to=onnx.TensorProto.FLOAT), unit)

    def doubled(self, pixels: str, level: int) -> str:
        for axis in (1, 0):
            pixels = self.node("Gather", pixels, self.by("Div", self.places(axis, level - 1, 1), 2), axis=axis)
        return pixels


def as_products(model: onnx.ModelProto) -> None:
    """It knows the layers of network.py and scout.py. The first and the last of those stay on planes, [1, C, H, W]."""
    graph, levels, turned = Graph(), {"planes": 0}, dict[str, str]()
    graph.stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}

    def pixels(name: str) -> str:
        return turned.get(name) or graph.node("Transpose", graph.by("Squeeze", name, [0]), perm=(1, 2, 0))

    def turn_back(name: str) -> None:
        planes = graph.node("Transpose", turned[name], perm=(2, 0, 1))
        graph.nodes.append(helper.make_node("Unsqueeze", [planes, graph.constant([0])], [name]))

    for node in model.graph.node:
        given = {one.name: helper.get_attribute_value(one) for one in node.attribute}
        kind, (source, *others), [answer] = node.op_type, node.input or ["planes"], node.output
        level, stride = levels[source], given.get("strides", [1])[0]
        levels[answer] = level - 1 if kind == "Resize" else level + stride // 2
        if kind == "Conv" and (kernel := graph.stored[others[0]]).shape[1] >= LEAST_CHANNELS:
            product = graph.product(pixels(source), level, others[0], kernel, stride, given["pads"][0])
            bias = graph.constant(graph.stored.pop(others[1]), f"{others[0]}.bias")
            turned[answer] = graph.node("Add", product, bias)
        elif kind == "Resize":
            turned[answer] = graph.doubled(pixels(source), level)
        elif kind in ("Relu", "Add", "Concat") and source in turned:
            # Only Concat has an attribute: the axis of the channels.
            turned[answer] = graph.node(kind, *map(pixels, node.input), **dict.fromkeys(given, 2))
        else:
            if source in turned:
                turn_back(source)
            graph.nodes.append(node)
    if answer in turned:
        turn_back(answer)
    stored = [numpy_helper.from_array(one, name) for name, one in graph.stored.items()]
    model.graph.CopyFrom(helper.make_graph(graph.nodes, "network", model.graph.input, model.graph.output, stored))
