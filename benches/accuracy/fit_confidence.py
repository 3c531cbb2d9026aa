"""Fits models/confidence.json to a built tablesight's finds in the benchmark's development scenes."""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmark import DEVELOPMENT_SEED, PARTS, ROOT, add_builds, rendered
from geometry import paired_in_photo
from program import Trial, Words

Numbers = NDArray[np.float64]
# The judge's terms are the last in src/vision/detect/confidence.rs.
JUDGES_TERMS = 2
# A base that shows less of itself is neither to be found nor a false find.
LEAST_VISIBLE = 0.35
BANDS = (0, 0.1, 0.4, 0.7, 0.9, 0.99, 1)
SET_UPS: list[tuple[str, Callable[[Trial], Words]]] = [
    ("rig", Trial.rig),
    ("walk-up", Trial.walk_up),
    ("lone", lambda _: []),
    ("snap", lambda trial: trial.bases(with_hulls=False)),
]


def examples(args: argparse.Namespace, part: str, set_up: Callable[[Trial], Words], seed: int) -> list[list[float]]:
    """Each find's terms, and then 1 if it is a base."""
    scene = rendered(args, PARTS[part], seed)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(args.program.resolve(), scene, Path(scratch), json.loads((scene / "truth.json").read_text()))
        finds = trial.reply("detect", trial.photo, *set_up(trial), "--terms").get("finds", [])
    units = trial.first["units"]
    pairs = paired_in_photo(units, finds)
    hidden = [pairs.get(unit["id"]) for unit in units if unit["visible"] < LEAST_VISIBLE]
    return [[*find["terms"], find in pairs.values()] for find in finds if find not in hidden]


def chances(terms: Numbers, weights: Numbers) -> Numbers:
    return 1 / (1 + np.exp(-terms @ weights))


def fitted(terms: Numbers, is_base: Numbers) -> Numbers:
    """By Newton's method, with a loose prior that holds an unused term's weight at 0."""
    weights, prior = np.zeros(terms.shape[1]), np.eye(terms.shape[1]) / 25
    for _ in range(25):
        chance = chances(terms, weights)
        curvature = terms.T * (chance * (1 - chance)) @ terms + prior
        weights -= np.linalg.solve(curvature, terms.T @ (chance - is_base) + prior @ weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_builds(parser)
    args = parser.parse_args()
    jobs = [(part, set_up, DEVELOPMENT_SEED + at) for part, set_up in SET_UPS for at in range(PARTS[part].count)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = np.array([row for scene in pool.map(lambda job: examples(args, *job), jobs) for row in scene])
    terms, is_base = rows[:, :-1], rows[:, -1]
    unjudged = np.pad(terms[:, :-JUDGES_TERMS], [(0, 0), (0, JUDGES_TERMS)])
    weights = {"unjudged": fitted(unjudged, is_base), "judged": fitted(terms, is_base)}
    lines = (f'  "{name}": {values.round(2).tolist()}' for name, values in weights.items())
    (ROOT / "models/confidence.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    chance = chances(terms, weights["judged"])
    print("| Confidence | Finds | Their mean | Are bases |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        band = (chance >= low) & (chance <= high)
        print(f"| {low} to {high} | {band.sum()} | {chance[band].mean():.3f} | {is_base[band].mean():.3f} |")


if __name__ == "__main__":
    main()
