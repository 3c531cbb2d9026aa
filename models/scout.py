"""The scout: a small network that proposes bases as the finder would, for an eighth of the sums.

It takes the finder's planes, and gives the finder's first channels on the same grid. It reads no rims.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

import network as net

CHANNELS = net.KIND.stop
WIDTH = 64


class Scout(nn.Module):
    """Nearly all of its work is on the coarser grids, where wide layers keep a processor busy."""

    def __init__(self) -> None:
        super().__init__()
        stem = [nn.Conv2d(7, 32, 6, net.STRIDE, 2, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True)]
        self.to8 = nn.Sequential(*stem, net.layer(32, 32), net.layer(32, WIDTH, 3, 2), net.Block(WIDTH, WIDTH))
        self.to16 = nn.Sequential(net.layer(WIDTH, 96, 3, 2), net.Block(96, 96), net.layer(96, 96))
        self.from16 = net.layer(96, WIDTH, 1)
        self.at8 = net.layer(WIDTH, WIDTH)
        self.head = nn.Conv2d(WIDTH, 4 * CHANNELS, 1)
        with torch.no_grad():
            assert self.head.bias is not None
            self.head.bias.zero_()[:4] = -2.5

    def features(self, planes: Tensor) -> Tensor:
        at8 = self.to8(planes)
        merged: Tensor = self.at8(at8 + net.doubled(self.from16(self.to16(at8))))
        return merged

    def answer(self, features: Tensor) -> Tensor:
        return functional.pixel_shuffle(self.head(features), 2)

    def forward(self, planes: Tensor) -> Tensor:
        return self.answer(self.features(planes))
