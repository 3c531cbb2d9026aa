"""Writes the ONNX file that the program embeds, and PyTorch's answers with its weights, which a test compares.

With no checkpoint, the ONNX file is left as it is and only the answers are written.
"""

import argparse
import io
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from from_onnx import finder_from_onnx
from network import Finder, input_planes

MODELS = Path(__file__).resolve().parent
ANSWERS = MODELS.parent / "tests/fixtures/network/pytorch.json"


def halve(model: onnx.ModelProto) -> None:
    """Stores the large weights in 16 bits; they are widened again on loading."""
    for tensor in model.graph.initializer:
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.ndim == 4:
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def export(checkpoint: Path, output: Path) -> None:
    finder = Finder().eval()
    finder.load_state_dict(torch.load(checkpoint, "cpu")["average"])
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
    onnx.save(model, output)


def write_answers(finder: Finder, path: Path) -> None:
    """For seeded noise, with and without an empty table. It is not square, so that swapped axes show."""
    width, height = 48, 32
    photo, empty = np.random.default_rng(1).integers(0, 256, (2, height, width, 3))

    def cells(planes: np.ndarray) -> list[float]:
        with torch.no_grad():
            answer = finder(torch.from_numpy(planes).permute(2, 0, 1)[None])
        return [round(value, 5) for value in answer.flatten().tolist()]

    answers = {
        "size": [width, height],
        "photo": photo.reshape(-1, 3).tolist(),
        "empty": empty.reshape(-1, 3).tolist(),
        "cells_alone": cells(input_planes(photo, None)),
        "cells_with_empty": cells(input_planes(photo, empty)),
    }
    path.write_text(json.dumps(answers, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, nargs="?")
    args = parser.parse_args()
    if args.checkpoint:
        export(args.checkpoint, MODELS / "finder.onnx")
    write_answers(finder_from_onnx(MODELS / "finder.onnx"), ANSWERS)


if __name__ == "__main__":
    main()
