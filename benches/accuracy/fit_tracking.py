"""Fits models/tracking.json to the choices that a built tablesight weighs in the benchmark's development games.

Each true choice is weighed against the assignments one step from the truth. Some terms depend on the weights, so build
again and repeat until the figures settle.
"""

import argparse
import json
import math
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmark import DEVELOPMENT_SEED, PARTS, ROOT, add_builds, rendered
from geometry import paired
from program import Json, Trial, Words

Numbers = NDArray[np.float64]
Ends = tuple[int | None, int | None]
# The choices that are put in, and those that are taken out.
Step = tuple[list[Json], list[Json]]

WEIGHTS = ROOT / "models/tracking.json"
SET_UPS: list[tuple[str, int, Callable[[Trial], Words]]] = [
    ("fixed-game", 12, Trial.rig),
    ("fixed-game", 6, Trial.walk_up),
    ("hand-game", 16, Trial.walk_up),
]
# One standard deviation of a weight before any game is seen, and of its difference between the two cases.
PRIOR = (4.0, 1.2)
# A unit that is nearer than this to where the tracker has it has stayed.
SAME_PLACE_IN = 0.15
# Four clicked corners can put a small base farther out than its own radius.
LEAST_REACH_IN = 0.45


def reach(unit: Json) -> float:
    return float(max(unit["width_in"] / 2, LEAST_REACH_IN))


def true_ids(units: list[Json], places: list[list[float]]) -> list[int | None]:
    finds = [{"at_in": at, "place": place} for place, at in enumerate(places)]
    ids = {find["place"]: key for key, find in paired(units, finds, "at_in", reach).items()}
    return [ids.get(place) for place in range(len(places))]


def labelled(photos: list[Json], weighed: list[Json]) -> Iterator[tuple[list[Json], list[Json]]]:
    """For each photo: all its choices, and the true ones."""
    truth = {Path(photo["file"]).name: photo["units"] for photo in photos}
    # For each of the tracker's units: its place, and the true unit as it was when that place was given it.
    known: dict[int, tuple[list[float], Json | None]] = {}
    sighted: list[tuple[list[float], Json | None]] = []
    for photo in weighed:
        units = {unit["id"]: unit for unit in truth[photo["photo"]]}
        found = true_ids(list(units.values()), photo["finds"])
        for key, at in photo["units"]:
            near = min(sighted, key=lambda it: math.dist(it[0], at), default=None)
            if key not in known or math.dist(known[key][0], at) > 0:
                known.pop(key, None)
                known[key] = (at, near[1] if near else None)
        # Of two that stand for one miniature, the later is that one.
        owners = {real["id"]: key for key, (_, real) in known.items() if real}
        fates: dict[Ends, str] = {}
        for unit, (key, _) in enumerate(photo["units"]):
            was = known[key][1]
            now = was and units.get(was["id"])
            if not was or not now or owners[was["id"]] != key:
                fates[unit, None] = "mistaken" if not was else "away" if owners[was["id"]] != key else "gone"
                continue
            find = found.index(now["id"]) if now["id"] in found else None
            has_stayed = math.dist(was["at_in"], now["at_in"]) < SAME_PLACE_IN
            fates[unit, find] = "stayed" if has_stayed else "away" if find is None else "moved"
        paired = {find for _, find in fates}
        fates |= {
            (None, at): "clutter" if key is None else "newcomer" for at, key in enumerate(found) if at not in paired
        }
        choices = photo["choices"]
        yield choices, [it for it in choices if fates.get((it["unit"], it["find"])) == it["fate"]]
        sighted = [(at, None if key is None else units[key]) for at, key in zip(photo["finds"], found, strict=True)]


def steps(choices: list[Json], true: list[Json]) -> Iterator[list[Step]]:
    """For each true choice, the ways to do without it that change one other unit at the most."""
    by_ends: dict[Ends, list[Json]] = defaultdict(list)
    for choice in choices:
        by_ends[choice["unit"], choice["find"]].append(choice)
    holders = {it["find"]: it for it in true if it["find"] is not None}
    for own in true:
        ways: list[Step] = [([it], [own]) for it in by_ends[own["unit"], own["find"]] if it is not own]
        for new in (it for it in choices if it["unit"] == own["unit"] is not None and it["find"] != own["find"]):
            if new["find"] is not None and new["find"] not in holders:
                continue
            displaced = [holders[new["find"]]] if new["find"] is not None else []
            left = (displaced[0]["unit"] if displaced else None, own["find"])
            rest = [[it] for it in by_ends[left]] if left != (None, None) else [[]]
            ways += [([new, *more], [own, *displaced]) for more in rest]
        # What was mistaken for a unit may well stay where it is, and that says nothing against the signs of staying.
        ways = [way for way in ways if own["fate"] != "mistaken" or way[0][0]["fate"] != "stayed"]
        if ways:
            yield ways


def terms_of(choice: Json) -> list[tuple[str, float]]:
    return [*choice["terms"], *choice["company"]]


def differences(groups: list[list[Step]], names: dict[str, int]) -> Numbers:
    """A row for each step: its terms less the truth's, and then the same signed by the case."""
    rows: dict[int, Numbers] = {}

    def row(choice: Json) -> Numbers:
        if id(choice) not in rows:
            own = np.zeros(len(names))
            for name, value in terms_of(choice):
                own[names[name]] = value
            rows[id(choice)] = np.concatenate([own, own * (choice["is_new_side"] - 0.5)])
        return rows[id(choice)]

    return np.array([sum(map(row, new)) - sum(map(row, old)) for ways in groups for new, old in ways])


def fitted(rows: Numbers, counts: list[int], weights: Numbers) -> tuple[Numbers, float]:
    """By Newton's method, with the mean loss. Each of the `counts` is of the rows that one truth is weighed against."""
    starts, prior = np.cumsum([0, *counts[:-1]]), np.repeat(1 / np.square(PRIOR), rows.shape[1] // 2)

    def odds_of(weights: Numbers) -> Numbers:
        return np.exp(np.minimum(rows @ weights, 300))

    def loss(weights: Numbers) -> float:
        return float(np.log1p(np.add.reduceat(odds_of(weights), starts)).sum() + prior @ weights**2 / 2)

    for _ in range(10):
        odds = odds_of(weights)
        chances = odds / np.repeat(1 + np.add.reduceat(odds, starts), counts)
        live = chances > 1e-6
        means = np.add.reduceat(rows * chances[:, None], starts)
        curvature = rows[live].T * chances[live] @ rows[live] - means.T @ means + np.diag(prior)
        step = np.linalg.solve(curvature, means.sum(0) + prior * weights)
        weights = min((weights - step * share for share in (1, 0.3, 0.05, 0)), key=loss)
    return weights, loss(weights) / len(counts)


def fit(games: list[tuple[list[Json], list[Json]]]) -> None:
    photos = [photo for game in games for photo in labelled(*game)]
    groups = [ways for photo in photos for ways in steps(*photo)]
    names = sorted({name for choices, _ in photos for choice in choices for name, _ in terms_of(choice)})
    rows, known = differences(groups, {name: at for at, name in enumerate(names)}), json.loads(WEIGHTS.read_text())
    start = np.array([known.get(name, [0, 0]) for name in names]) @ [[0.5, -1], [0.5, 1]]
    weights, loss = fitted(rows, list(map(len, groups)), start.T.ravel())
    common, apart = weights.reshape(2, -1)
    both = np.stack([common - apart / 2, common + apart / 2], 1).round(2).tolist()
    lines = (f'  "{name}": {values}' for name, values in zip(names, both, strict=True))
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"{len(names)} terms, {len(groups)} true choices, mean loss {loss:.4f}")


def played(
    args: argparse.Namespace, part: str, set_up: Callable[[Trial], Words], seed: int
) -> tuple[list[Json], list[Json]]:
    scene = rendered(args, PARTS[part], seed)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(args.program.resolve(), scene, Path(scratch), json.loads((scene / "truth.json").read_text()))
        reply = trial.reply("record", scene / "photos", *set_up(trial), "-o", trial.scratch / "game", "--terms")
    return trial.truth["photos"], [it | {"photo": name} for name, it in reply.get("weighed", []) if it["choices"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_builds(parser)
    args = parser.parse_args()
    jobs = [(part, set_up, DEVELOPMENT_SEED + at) for part, count, set_up in SET_UPS for at in range(count)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        fit(list(pool.map(lambda job: played(args, *job), jobs)))


if __name__ == "__main__":
    main()
