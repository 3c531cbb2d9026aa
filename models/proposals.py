"""The finder's proposals in a picture, and the crop that the judge is shown of each. The program makes them alike."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch.nn import functional

import network as net
from dataset import Array

# A crop's half side in the footprint's mean radii, and at least so many of its longest.
CROP_RADII, LEAST_CROP_RADII = 2.9, 1.5
# A figure stands above its base in most photos, so the crop is raised by this share of its half side.
CROP_RAISED = 1 / 7


@dataclass
class Proposal:
    centre: Array
    # Takes the unit circle to the ellipse that has the footprint's moments.
    ellipse: Array
    kinds: Array
    score: float

    def radii(self) -> Array:
        return np.linalg.eigvalsh(self.ellipse)

    def reach_to(self, point: Array) -> float:
        return float(np.linalg.norm(np.linalg.solve(self.ellipse, point - self.centre)))


@torch.no_grad()
def propose(finder: net.Finder, photo: Array, zoom: float, least: float) -> list[Proposal]:
    seen = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    seen = np.pad(seen, [(0, -len(seen) % 16), (0, -seen.shape[1] % 16), (0, 0)], mode="edge")
    out = finder(torch.from_numpy(net.input_planes(seen, None))[None].permute(0, 3, 1, 2))[0]
    heat = out[net.HEAT].sigmoid()
    proposals = []
    for row, column in ((heat == functional.max_pool2d(heat[None], 3, 1, 1)[0]) & (heat >= least)).nonzero().tolist():
        cell = out[:, row, column]
        size, stretch, shear = cell[net.ELLIPSE].tolist()
        shape = torch.linalg.matrix_exp(torch.tensor([[size + stretch, shear], [shear, size - stretch]])).numpy()
        centre = np.array([column, row]) * net.STRIDE + cell[net.OFFSET].numpy() * net.OFFSET_UNIT_PX
        ellipse, kinds = shape * net.RADIUS_UNIT_PX / zoom, cell[net.KIND].softmax(0).numpy()
        proposals.append(Proposal((centre + 0.5) / zoom - 0.5, ellipse, kinds, heat[row, column].item()))
    return proposals


def crop_of(photo: Array, proposal: Proposal, side_px: int) -> Array:
    short, long = proposal.radii()
    half = max(CROP_RADII * np.sqrt(short * long), LEAST_CROP_RADII * long)
    whole = max(round(2 * half), 4)
    patch = cv2.getRectSubPix(photo, (whole, whole), (proposal.centre[0], proposal.centre[1] - CROP_RAISED * half))
    return cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA if whole > side_px else cv2.INTER_CUBIC)
