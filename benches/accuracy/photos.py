"""Scores one photo: the bases that are found, and the ranges between clicked ones."""

import itertools
import random
from collections import defaultdict

from figures import Figure, Seen
from geometry import paired_in_photo, paired_on_table, true_range
from program import Json, Trial, Words

# A base that shows less of itself need not be found, and is no false find either.
WELL_SEEN = 0.8
CLICKED_UNITS = 10
# A short range's error is a share of this, since the rims' own error does not shrink with it.
SHORT_RANGE_IN = 6.0
# A blunder is out by more than this, and by more than so many times its own interval.
BLUNDER_IN, BLUNDER_INTERVALS = 0.25, 3

FINDS = [Figure("Bases found", "found"), Figure("Finds that are bases", "real")]


def range_figures(unit: str) -> list[Figure]:
    return [
        Figure("Ranges answered", "answered"),
        Figure("Error, median", "error", 50, unit, less_is_better=True),
        Figure("Error, 95th percentile", "error", 95, unit, less_is_better=True),
        Figure("Interval, median", "interval", 50, unit, less_is_better=True),
        Figure("The interval holds", "holds"),
        Figure("Blunders", "blunder", less_is_better=True),
    ]


ON_A_TABLE = FINDS + range_figures("in")
IN_A_SNAP = [
    *range_figures("%"),
    Figure("Ranges on the flat that allow for a height", "flat doubted", less_is_better=True),
    Figure("Ranges from a hill or a roof that do", "raised doubted"),
    Figure("Their interval holds", "raised holds"),
]


def is_well_seen(unit: Json) -> bool:
    return bool(unit["visible"] >= WELL_SEEN)


def finds_seen(units: list[Json], finds: list[Json], pairs: dict[int, Json]) -> Seen:
    return {
        "found": [unit["id"] in pairs for unit in units if is_well_seen(unit)],
        "real": [find in pairs.values() for find in finds],
    }


def clicked_pairs(trial: Trial) -> list[tuple[Json, Json]]:
    units = list(filter(is_well_seen, trial.first["units"]))
    return list(itertools.combinations(random.Random(0).sample(units, min(CLICKED_UNITS, len(units))), 2))


def range_seen(pair: tuple[Json, Json], reply: Json, as_share: bool) -> dict[str, float]:
    if reply.get("distance_in") is None:
        return {"answered": False}
    truth, interval = true_range(*pair), reply["uncertainty_in"]
    error, span = abs(reply["distance_in"] - truth), max(truth, SHORT_RANGE_IN) if as_share else 1.0
    is_blunder = error > max(BLUNDER_IN, BLUNDER_INTERVALS * interval)
    sizes = {"error": error / span, "interval": interval / span}
    return {"answered": True, "holds": error <= interval, "blunder": is_blunder} | sizes


def on_a_table(trial: Trial, set_up: Words) -> Seen:
    units, finds = trial.first["units"], trial.reply("detect", trial.photo, *set_up).get("bases", [])
    seen, pairs = defaultdict(list, finds_seen(units, finds, paired_on_table(units, finds))), clicked_pairs(trial)
    for pair, reply in zip(pairs, trial.ranges(set_up, pairs), strict=True):
        for name, value in range_seen(pair, reply, as_share=False).items():
            seen[name].append(value)
    return seen


def rig(trial: Trial) -> Seen:
    return on_a_table(trial, trial.rig())


def walk_up(trial: Trial) -> Seen:
    return on_a_table(trial, trial.walk_up())


def lone_photo(trial: Trial) -> Seen:
    units, finds = trial.first["units"], trial.reply("detect", trial.photo).get("bases", [])
    return finds_seen(units, finds, paired_in_photo(units, finds))


def snap(trial: Trial) -> Seen:
    """A range from a raised man is scored apart: its figure cannot be right until the player gives his height."""
    scale: Words = ["--sheet", trial.truth["sheet"]] if trial.truth["sheet"] else trial.bases(with_hulls=False)
    seen: Seen = defaultdict(list)
    pairs = clicked_pairs(trial)
    for pair, reply in zip(pairs, trial.ranges(scale, pairs), strict=True):
        values, is_raised = range_seen(pair, reply, as_share=True), any(unit["ground_in"] for unit in pair)
        if values["answered"]:
            is_doubted = any(reply[end]["spread"]["ground_in"] > 0.5 for end in ("shooter", "target"))
            seen["raised doubted" if is_raised else "flat doubted"].append(is_doubted)
            values = {"answered": True, "raised holds": values["holds"]} if is_raised else values
        for name, value in values.items():
            seen[name].append(value)
    return seen
