"""Writes the finder's or the scout's ONNX file, which the program embeds, and PyTorch's answers, which a test compares.

With no checkpoint, the ONNX files are left as they are and only the answers are written.
"""

import argparse
import io
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from from_onnx import filled_from
from network import Finder, input_planes
from products import as_products
from scout import Scout

MODELS = Path(__file__).resolve().parent
ANSWERS = MODELS.parent / "tests/fixtures/network/pytorch.json"


def export(network: nn.Module, output: Path) -> None:
    exported = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 7, 64, 64),),
        exported,  # type: ignore[arg-type]
        input_names=["planes"],
        output_names=["cells"],
        dynamic_axes={"planes": {2: "height", 3: "width"}, "cells": {2: "rows", 3: "columns"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    as_products(model)
    onnx.checker.check_model(model)
    onnx.save(model, output)


def write_answers(networks: dict[str, nn.Module], path: Path) -> None:
    """For seeded noise, with and without an empty table. It is not square, so that swapped axes show."""
    width, height = 48, 32
    photo, empty = np.random.default_rng(1).integers(0, 256, (2, height, width, 3))

    def cells(network: nn.Module, planes: np.ndarray) -> list[float]:
        with torch.no_grad():
            answer = network(torch.from_numpy(planes).permute(2, 0, 1)[None])
        return [round(value, 5) for value in answer.flatten().tolist()]

    answers = {
        "size": [width, height],
        "photo": photo.reshape(-1, 3).tolist(),
        "empty": empty.reshape(-1, 3).tolist(),
        "planes": [round(value, 5) for value in input_planes(photo, empty)[0].T.flatten().tolist()],
    } | {name: [cells(one, input_planes(photo, it)) for it in (None, empty)] for name, one in networks.items()}
    path.write_text(json.dumps(answers, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finder", type=Path, help="a checkpoint of train.py")
    parser.add_argument("--scout", type=Path, help="a checkpoint of train_scout.py")
    args = parser.parse_args()
    networks: dict[str, nn.Module] = {"finder": Finder(), "scout": Scout()}
    for name, checkpoint, key in (("finder", args.finder, "average"), ("scout", args.scout, "scout")):
        if checkpoint:
            networks[name].load_state_dict(torch.load(checkpoint, "cpu")[key])
            export(networks[name], MODELS / f"{name}.onnx")
    write_answers({name: filled_from(MODELS / f"{name}.onnx", one) for name, one in networks.items()}, ANSWERS)


if __name__ == "__main__":
    main()
