"""Writes a checkpoint's averaged weights as the ONNX file that the program embeds."""

import argparse
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from network import Finder


def halve(model: onnx.ModelProto) -> None:
    """Stores the large weights in 16 bits; they are widened again on loading."""
    for tensor in model.graph.initializer:
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.ndim == 4:
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    finder = Finder().eval()
    finder.load_state_dict(torch.load(args.checkpoint)["average"])
    exported = io.BytesIO()
    torch.onnx.export(
        finder,
        (torch.zeros(1, 7, 64, 64),),
        exported,  # type: ignore[arg-type]
        input_names=["planes"],
        output_names=["cells"],
        dynamic_axes={"planes": {2: "height", 3: "width"}, "cells": {2: "rows", 3: "columns"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    halve(model)
    onnx.checker.check_model(model)
    onnx.save(model, args.output)


if __name__ == "__main__":
    main()
