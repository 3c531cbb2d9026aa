"""The judge: a second opinion on each of the finder's proposals, from features that were learnt on real pictures.

src/vision/detect/judge.rs makes the same crops and reads the same answers.
"""

import numpy as np
import torch
from torch import Tensor, nn

from dataset import Array
from dino import PATCH_PX, WIDTH, Dino
from network import DEVIATION, MEAN

SIDE, TAPS = 7, (10, 12)
CROP_PX = SIDE * PATCH_PX
# Its answers are figure, stand and vehicle, then these. A part is a turret, one man of a stand, or a whole group.
PART, NOTHING, ANSWERS = 3, 4, 5
# The rows and columns of patches that show a miniature, its footprint, and what stands above that.
REGIONS = ((slice(2, 5), slice(2, 5)), (slice(3, 5), slice(3, 4)), (slice(1, 3), slice(2, 5)))


def normalised(crops: Array) -> Tensor:
    return torch.from_numpy(((crops - MEAN) / DEVIATION).astype(np.float32)).permute(0, 3, 1, 2)


class Features(nn.Module):
    """DINOv2's class token, then its mean over each of the regions."""

    def __init__(self) -> None:
        super().__init__()
        self.dino = Dino(SIDE, TAPS)

    def forward(self, crops: Tensor) -> Tensor:
        tokens = self.dino(crops)
        patches = tokens[:, 1:].reshape(-1, SIDE, SIDE, WIDTH * len(TAPS))
        return torch.stack([tokens[:, 0], *(patches[:, rows, columns].mean((1, 2)) for rows, columns in REGIONS)], 1)


def new_head() -> nn.Sequential:
    features = (1 + len(REGIONS)) * len(TAPS) * WIDTH
    return nn.Sequential(nn.Flatten(), nn.Dropout(0.3), nn.Linear(features, 96), nn.GELU(), nn.Linear(96, ANSWERS))


class Judge(nn.Module):
    """Gives the chance of each answer, and then the miniature's likeness."""

    def __init__(self, head: dict[str, Tensor]) -> None:
        super().__init__()
        self.features, self.head = Features(), new_head()
        self.head.load_state_dict(head)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.features(crops)
        return torch.cat([self.head(features).softmax(1), features[:, 1, -WIDTH:]], 1)
