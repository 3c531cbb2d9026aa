"""Runs the finder on rendered scenes, and keeps the judge's features for some of its right and wrong proposals."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from dataset import LEAST_VISIBLE, Array, Random, Scene, ellipse_of, load_scene, log_uniform, miniature, photograph
from from_onnx import finder_from_onnx
from judge import CROP_PX, NOTHING, PART, Features, normalised
from network import Finder, best_device
from proposals import Proposal, crop_of, propose
from train import save

FAINTEST = 0.14
UNITS_PER_SCENE, PARTS_PER_SCENE, NOTHINGS_PER_SCENE = 5, 2, 6
# Single figures are most of the units, and the easiest.
SHARE_OF_KIND = (1.0, 2.5, 4.5)
USUAL_HEIGHT_IN = 1.1


@dataclass
class Unit:
    footprint: Proposal
    kind: int
    visible: float
    # From its footprint to about its top, in pixels.
    rise: Array


def label_of(proposal: Proposal, units: list[Unit]) -> int | None:
    """The kind of the unit that it is, or PART, or NOTHING. None where it is neither plainly right nor wrong."""
    is_doubtful = is_part = False
    for unit in units:
        footprint = unit.footprint
        if np.abs(footprint.centre - proposal.centre).max() > 4 * max(footprint.ellipse.max(), proposal.ellipse.max()):
            continue
        reach = footprint.reach_to(proposal.centre)
        misfit = abs(np.log(footprint.radii().prod() / proposal.radii().prod())) / 2
        if reach < 0.75 and misfit < 0.4 and unit.visible >= LEAST_VISIBLE:
            return unit.kind
        is_doubtful |= reach < 1.0 and misfit < 0.55
        is_part |= proposal.reach_to(footprint.centre) < 1.0
        is_part |= any(footprint.reach_to(proposal.centre - share * unit.rise) < 1.1 for share in (0, 0.5, 1))
    return None if is_doubtful else PART if is_part else NOTHING


def true_units(scene: Scene) -> list[Unit]:
    units = []
    for unit in scene.truth["units"]:
        centre, (axes, directions) = np.array(unit["centre"]), ellipse_of(np.array(unit["outline"]))
        footprint = Proposal(centre, directions @ np.diag(axes) @ directions.T, np.zeros(4), 1.0)
        units.append(
            Unit(footprint, miniature(scene, unit), unit["visible"], USUAL_HEIGHT_IN * (unit["inch_above"] - centre))
        )
    return units


def examples(scene: Scene, finder: Finder, random: Random) -> tuple[Array, Array]:
    """Crops, and the right answer for each."""
    # The crops are mostly enlarged, so most get few of a camera's faults. Some are as soft as the far end of a table.
    shrunk = log_uniform(random, 0.35, 0.7) if random.random() < 0.25 else 1.0
    photo = cv2.resize(scene.photo, None, fx=shrunk, fy=shrunk, interpolation=cv2.INTER_AREA)
    photo = photograph([photo], random, softness=random.uniform(0, 1.2) ** 2)[0]
    photo = cv2.resize(photo, scene.photo.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    zooms = (log_uniform(random, 0.3, 0.7), log_uniform(random, 0.7, 1.4))
    found = [one for zoom in zooms for one in propose(finder, photo, zoom, FAINTEST) if one.radii()[1] * zoom > 6]
    units, side = true_units(scene), len(photo)
    inside = [one for one in found if one.radii()[1] < min(*one.centre, *(side - one.centre)) * 1.5]
    labelled = [(one, kind) for one in inside if (kind := label_of(one, units)) is not None]

    def drawn(count: int, pool: list[tuple[Proposal, int]]) -> list[tuple[Proposal, int]]:
        # Large things are few among the proposals in a render, and many in a room.
        weights = [SHARE_OF_KIND[kind] if kind < PART else one.score**2 * one.radii()[1] for one, kind in pool]
        return [pool[index] for index in np.argsort(random.exponential(size=len(pool)) / weights)[:count]]

    chosen = drawn(UNITS_PER_SCENE, [pair for pair in labelled if pair[1] < PART])
    chosen += drawn(PARTS_PER_SCENE, [pair for pair in labelled if pair[1] == PART])
    chosen += drawn(NOTHINGS_PER_SCENE, [pair for pair in labelled if pair[1] == NOTHING])
    crops = [crop_of(photo, one, CROP_PX)[:, :: random.choice([-1, 1])] for one, _ in chosen]
    return np.array(crops), np.array([kind for _, kind in chosen])


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("finder", type=Path, help="an exported finder")
    parser.add_argument("output", type=Path, help="a folder; scenes that it has already are passed over")
    parser.add_argument("scenes", type=Path, nargs="+", help="the JSON file of each")
    parser.add_argument("--half", action="store_true", help="quicker on a processor that has bfloat16")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    cv2.setNumThreads(1)
    device = best_device()
    finder, features = finder_from_onnx(args.finder), Features().to(device)
    args.output.mkdir(parents=True, exist_ok=True)
    for labels in args.scenes:
        path = args.output / f"{labels.stem}.pt"
        if path.exists():
            continue
        crops, kinds = examples(load_scene(labels), finder, np.random.default_rng(int(labels.stem)))
        if len(crops):
            with torch.autocast(device.type, torch.bfloat16, enabled=args.half):
                kept = features(normalised(crops).to(device)).half().cpu()
            save((kept, torch.from_numpy(kinds)), path)


if __name__ == "__main__":
    main()
