"""The base finder: the first three stages of ResNet-18 under a small decoder.

It answers on a grid of 4 px cells. Cell (i, j) speaks for the pixel (4i, 4j).
src/vision/detect/network.rs makes the same planes and reads the same channels.
"""

from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

MEAN, DEVIATION = np.array([123.7, 116.3, 103.5], np.float32), np.array([58.4, 57.1, 57.4], np.float32)
DIFFERENCE_UNIT = 24.0
STRIDE = 4
# The logit that a cell lies at the centre of a footprint.
HEAT = 0
# From the cell to that centre, in units of OFFSET_UNIT_PX.
OFFSET = slice(1, 3)
# The matrix logarithm of the footprint's ellipse of inertia: log(radius / RADIUS_UNIT_PX), then its two shears.
ELLIPSE = slice(3, 6)
# Logits: round, oval, stand, vehicle.
KIND = slice(6, 10)
# The signed distance to the nearest footprint's rim in RIM_UNIT_PX, and the log of its expected error in pixels.
RIM_BLIND, ERROR_BLIND = 10, 11
# The same for a known camera: RIM + WALL . lean, where lean is the picture's shift per unit of height. A base's wall
# hides its footprint on one side and shows it on the other, and this is how the answer allows for it.
RIM, WALL, ERROR = 12, slice(13, 15), 15
CHANNELS = 16
OFFSET_UNIT_PX, RADIUS_UNIT_PX, RIM_UNIT_PX = 8.0, 16.0, 4.0


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def input_planes(photo: NDArray[Any], empty: NDArray[Any] | None) -> NDArray[Any]:
    """The photo, its difference from the empty table, and 1 where that difference is known."""
    planes = np.zeros((*photo.shape[:2], 7), np.float32)
    planes[..., :3] = (photo - MEAN) / DEVIATION
    if empty is not None:
        planes[..., 3:6] = np.tanh((photo - empty) / (2 * DIFFERENCE_UNIT)) * 2
        planes[..., 6] = 1
    return planes


class Block(nn.Module):
    """ResNet's basic block, under the names that its published weights use."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = after // before
        self.conv1: nn.Module = nn.Conv2d(before, after, 3, stride, 1, bias=False)
        self.bn1: nn.Module = nn.BatchNorm2d(after)
        self.conv2: nn.Module = nn.Conv2d(after, after, 3, 1, 1, bias=False)
        self.bn2: nn.Module = nn.BatchNorm2d(after)
        shortcut = [nn.Conv2d(before, after, 1, stride, bias=False), nn.BatchNorm2d(after)]
        self.downsample = nn.Sequential(*(shortcut if stride > 1 else []))

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn1(self.conv1(x)).relu_()
        return (self.bn2(self.conv2(inner)) + self.downsample(x)).relu_()


def layer(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="nearest")


def fold_norm(owner: nn.Module, index: int) -> None:
    setattr(owner, f"conv{index}", fuse_conv_bn_eval(getattr(owner, f"conv{index}"), getattr(owner, f"bn{index}")))
    setattr(owner, f"bn{index}", nn.Identity())


class Finder(nn.Module):
    """Takes the 7 planes of `input_planes`."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256), Block(256, 256))
        published = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        self.load_state_dict({name: published[name] for name in self.state_dict()})

        # The first stage stays as photographs taught it, which carries over from renders better and trains faster.
        self.eval()
        for owner, index in [(self, 1), *((block, index) for block in self.layer1 for index in (1, 2))]:
            fold_norm(owner, index)
        self.conv1.requires_grad_(False)
        self.layer1.requires_grad_(False)

        # ResNet's pooling blurs where an edge lies; this branch keeps it, and brings in the empty table.
        self.fine = nn.Sequential(layer(7, 16, 3, 2), layer(16, 32, 3, 2))
        self.fine_to_deep = nn.Conv2d(32, 128, 3, 2, 1)
        self.from16, self.from8 = layer(256, 96, 1), layer(128, 96, 1)
        self.at8 = layer(96, 64)
        self.from4 = layer(64, 32, 1)
        self.at4 = nn.Sequential(layer(128, 48, 1), layer(48, 48), layer(48, 48))
        self.head = nn.Conv2d(48, CHANNELS, 1)
        with torch.no_grad():
            self.fine_to_deep.weight.mul_(0.3)
            self.head.weight.mul_(0.2)
            assert self.head.bias is not None
            self.head.bias.zero_()[HEAT] = -3.5
        self.train()

    def forward(self, planes: Tensor) -> Tensor:
        stem = functional.max_pool2d(self.conv1(planes[:, :3]), 3, 2, 1).relu_()
        at4, fine = self.layer1(stem), self.fine(planes)
        at8 = self.layer2[1](self.layer2[0](at4) + self.fine_to_deep(fine))
        merged = self.at8(self.from8(at8) + doubled(self.from16(self.layer3(at8))))
        answer: Tensor = self.head(self.at4(torch.cat([doubled(merged), self.from4(at4), fine], 1)))
        return answer
