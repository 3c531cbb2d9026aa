"""Writes the judge's ONNX file, which the program embeds, and PyTorch's answers with it, which a test compares."""

import argparse
import io
import json
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from dino import rounded_to_bytes
from judge import CROP_PX, Judge, normalised
from proposals import Proposal, crop_of

ROOT = Path(__file__).resolve().parent.parent
# A figure, a die and a tree in the sample snapshot: each one's centre, and its half width and height.
PROBES = (([510.0, 354.0], [24.0, 20.0]), ([624.0, 825.0], [20.0, 17.0]), ([1245.0, 470.0], [60.0, 48.0]))


def multiply_in_bytes(model: onnx.ModelProto) -> None:
    """DINOv2's layers, which makes the file a quarter the size and each crop a third quicker."""
    stored, nodes = {tensor.name: tensor for tensor in model.graph.initializer}, []
    for node in model.graph.node:
        if node.op_type != "Gemm" or "dino" not in node.input[1]:
            nodes.append(node)
            continue
        (rows, weights, bias), out = node.input, node.output[0]
        levels, steps = rounded_to_bytes(torch.tensor(numpy_helper.to_array(stored[weights])))
        stored[weights].CopyFrom(numpy_helper.from_array(levels.T.contiguous().numpy(), weights))
        model.graph.initializer.append(numpy_helper.from_array(steps.flatten().numpy(), f"{weights}.steps"))
        nodes += [
            helper.make_node("DynamicQuantizeLinear", [rows], [f"{out}.bytes", f"{out}.step", f"{out}.zero"]),
            helper.make_node("MatMulInteger", [f"{out}.bytes", weights, f"{out}.zero"], [f"{out}.sums"]),
            helper.make_node("Cast", [f"{out}.sums"], [f"{out}.wide"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{out}.step", f"{weights}.steps"], [f"{out}.unit"]),
            helper.make_node("Mul", [f"{out}.wide", f"{out}.unit"], [f"{out}.product"]),
            helper.make_node("Add", [f"{out}.product", bias], [out]),
        ]
    del model.graph.node[:]
    model.graph.node.extend(nodes)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head", type=Path)
    judge, exported = Judge(torch.load(parser.parse_args().head)).eval(), io.BytesIO()
    torch.onnx.export(
        judge,
        (torch.zeros(1, 3, CROP_PX, CROP_PX),),
        exported,  # type: ignore[arg-type]
        input_names=["crop"],
        output_names=["answer"],
        opset_version=20,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    multiply_in_bytes(model)
    onnx.checker.check_model(model)
    onnx.save(model, ROOT / "models/judge.onnx")

    photo, answers = cv2.imread(str(ROOT / "samples/snapshot/photo.jpg"), cv2.IMREAD_COLOR_RGB), []
    assert photo is not None
    for centre, radii in PROBES:
        crop = crop_of(photo, Proposal(np.array(centre), np.diag(radii), np.zeros(4), 1.0), CROP_PX)
        answer = [round(value, 3) for value in judge(normalised(crop[None]))[0].tolist()]
        answers.append({"centre": centre, "radii": radii, "answer": answer})
    (ROOT / "tests/fixtures/network/judge.json").write_text(json.dumps(answers, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
