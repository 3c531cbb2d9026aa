"""Reads an exported network back into PyTorch, to check it or to train it further."""

from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from network import Finder

# Training about doubles the weights' size, and the size decides how far a step moves them.
GROWTH = 2.0
Network = TypeVar("Network", bound=nn.Module)


def filled_from(path: Path, network: Network) -> Network:
    """The file lists the convolutions as the network calls them, each with its normalisation folded in.

    Most are stored as the columns of a product: see products.py.
    """
    graph = onnx.load(path).graph
    called: list[nn.Module] = []
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.BatchNorm2d):
            network.set_submodule(name, nn.Identity())
    convolutions = (module for module in network.modules() if isinstance(module, nn.Conv2d))
    hooks = [one.register_forward_pre_hook(lambda convolution, _: called.append(convolution)) for one in convolutions]
    network.eval()(torch.zeros(1, 7, 16, 16))
    for hook in hooks:
        hook.remove()
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in graph.initializer}
    layers = (node.input for node in graph.node if node.op_type in ("Conv", "MatMul", "MatMulInteger"))
    for convolution, (_, name, *others) in zip(called, layers, strict=True):
        weight, (after, before, *size) = stored[name] * stored.get(f"{name}.steps", 1.0), convolution.weight.shape
        if weight.ndim == 2:
            weight = weight.T.reshape(after, *size, before).permute(0, 3, 1, 2).contiguous()
        bias = stored[f"{name}.bias" if f"{name}.bias" in stored else others[0]]
        convolution.weight, convolution.bias = nn.Parameter(weight), nn.Parameter(bias)
    return network


def finder_from_onnx(path: Path) -> Finder:
    return filled_from(path, Finder())


@torch.no_grad()
def start_from(path: Path, model: Finder, planes: Tensor) -> None:
    """Makes `model` answer as the file does. Its normalisations are unfolded again, by their levels on `planes`."""
    folded = finder_from_onnx(path)
    levels: dict[nn.Module, tuple[Tensor, Tensor]] = {}
    for module in folded.modules():
        if isinstance(module, nn.Conv2d):
            module.register_forward_hook(lambda one, _, out: levels.update({one: torch.std_mean(out, (0, 2, 3))}))
    folded(planes)
    for (name, module), (_, norm) in pairwise([*model.named_modules(), ("", None)]):
        if not isinstance(module, nn.Conv2d):
            continue
        source = folded.get_submodule(name)
        if not isinstance(norm, nn.BatchNorm2d):
            module.load_state_dict(source.state_dict())
            continue
        weight, bias, (deviation, mean) = source.get_parameter("weight"), source.get_parameter("bias"), levels[source]
        factor = GROWTH * module.weight.flatten(1).norm(dim=1).mean() / weight.flatten(1).norm(dim=1).clamp(1e-6)
        module.weight.copy_(weight * factor[:, None, None, None])
        unfolded = {"running_mean": (mean - bias) * factor, "running_var": (deviation * factor) ** 2}
        norm.load_state_dict(unfolded | {"weight": deviation, "bias": mean}, strict=False)
