"""Scores a walk round the table: the terrain that its map finds, and the ranges in later snaps."""

import itertools
import json
import math
import statistics
from collections import defaultdict
from dataclasses import replace

from figures import Figure, Seen
from geometry import Outline, overlap
from photos import clicked_pairs, range_figures, range_seen
from program import Json, Trial, Words, pixel

# Outlines agree if they share this much, once each is grown by so many inches.
SAME_PIECE, OUTLINE_SLACK_IN = 0.6, 0.25

ON_A_MAP = [
    Figure("Photos placed", "placed"),
    Figure("The map's own error, 95th percentile", "spots", 95, "in", less_is_better=True),
    *range_figures("in"),
    Figure("Terrain found", "found"),
    Figure("Finds that are terrain", "real"),
    Figure("Kind right", "kind"),
    Figure("Height's error, 95th percentile", "height", 95, "in", less_is_better=True),
    Figure("Sight and cover as with the true terrain", "sight"),
    Figure("Snaps that take scenery for moved", "false alarm", less_is_better=True),
    Figure("A moved piece is noticed", "noticed"),
    Figure("Its new place is found", "followed"),
    Figure("Sight and cover then, as with the true terrain", "moved sight"),
]


def turned(piece: Json, size_in: list[float]) -> Json:
    outline: Outline = [[size_in[0] - x, size_in[1] - y] for x, y in piece["outline_in"]]
    return piece | {"outline_in": outline}


def pieces_seen(true: list[Json], found: list[Json]) -> Seen:
    pairs = itertools.product(enumerate(true), enumerate(found))
    shares = [(overlap(a["outline_in"], b["outline_in"], OUTLINE_SLACK_IN), i, j) for (i, a), (j, b) in pairs]
    same: dict[int, int] = {}
    for share, i, j in sorted(shares, reverse=True):
        if share >= SAME_PIECE and i not in same and j not in same.values():
            same[i] = j
    both = [(true[i], found[j]) for i, j in same.items()]
    return {
        "found": [i in same for i in range(len(true))],
        "real": [j in same.values() for j in range(len(found))],
        "kind": [a["kind"] == b["kind"] for a, b in both],
        "height": [abs(a["height_in"] - b["height_in"]) for a, b in both if a["kind"] != "woods"],
    }


def is_turned(trial: Trial, table: Words, size_in: list[float]) -> bool:
    """A map's origin is at either of two opposite corners of the mat."""
    units = [unit for unit in trial.first["units"] if unit["visible"] > 0]
    places = trial.reply("locate", trial.photo, *table, *(f"--at={pixel(unit['px'])}" for unit in units))
    pairs = [(unit["at_in"], it["at_in"]) for unit, it in zip(units, places.get("places", []), strict=False)]
    far = [
        math.dist(true, ours) > math.dist(true, [size_in[0] - ours[0], size_in[1] - ours[1]]) for true, ours in pairs
    ]
    return statistics.fmean(far or [0]) > 0.5


def spots_seen(snap: Trial, set_up: Words, pairs: list[tuple[Json, Json]]) -> Seen:
    """Between the true middles of bases, so that no rim is read."""
    spots = [f"--at={pixel(unit['px'])}" for pair in pairs for unit in pair]
    reply = snap.reply("locate", snap.photo, *set_up, *spots, "--at=1,1")
    places = [place.get("at_in") for place in reply.get("places", [])]
    ends = zip(pairs, places[::2], places[1::2], strict=False)
    errors = [abs(math.dist(a, b) - math.dist(one["at_in"], other["at_in"])) for (one, other), a, b in ends if a and b]
    return {"spots": errors, "false alarm": [any(moves_told(reply))]}


def moves_told(reply: Json) -> tuple[bool, bool]:
    """Whether it says that a piece is missing, and that one is somewhere else."""
    said = " ".join(reply.get("warnings", []))
    return "not where the map has it" in said, "has been moved" in said


def same_sight(replies: list[Json], wanted: list[Json]) -> list[float]:
    both = zip(replies, wanted, strict=True)
    return [
        all(reply.get(key) == right[key] for key in ("sight", "cover")) for reply, right in both if "sight" in right
    ]


def moved_seen(snap: Trial, ours: Words, theirs: Words) -> Seen:
    """Of a snap that was taken after a building or a wall was moved."""
    told, pairs = moves_told(snap.reply("locate", snap.photo, *ours, "--at=1,1")), clicked_pairs(snap)
    sight = same_sight(snap.ranges(ours, pairs), snap.ranges(theirs, pairs))
    return {"noticed": [any(told)], "followed": [told[1]], "moved sight": sight}


def walk(trial: Trial) -> Seen:
    """It is given the mat's size, and no size of base."""
    table, ours, theirs = (trial.scratch / name for name in ("table.json", "found.json", "true.json"))
    photos, size = sorted((trial.scene / "walk").iterdir()), trial.truth["size"]
    made = trial.reply("survey", trial.scene / "walk", "--size", size, "-o", table, "--terrain-out", ours)
    true = json.loads((trial.scene / "terrain.json").read_text())["terrain"]
    if not made:
        return {"placed": [False] * len(photos), "found": [False] * len(true)}
    is_about = is_turned(trial, ["--table", table], made["size_in"])
    true = [turned(piece, made["size_in"]) if is_about else piece for piece in true]
    theirs.write_text(json.dumps({"terrain": true}))
    seen = defaultdict(list, pieces_seen(true, json.loads(ours.read_text())["terrain"]))
    seen["placed"] = [photo.name not in made["unplaced"] for photo in photos]
    for photo in trial.truth["photos"]:
        snap = replace(trial, truth=trial.truth | {"photos": [photo]})
        pairs = clicked_pairs(snap)
        replies, wanted = (snap.ranges(["--table", table, "--terrain", terrain], pairs) for terrain in (ours, theirs))
        for pair, reply in zip(pairs, replies, strict=True):
            for name, value in range_seen(pair, reply, as_share=False).items():
                seen[name].append(value)
        seen["sight"] += same_sight(replies, wanted)
        for name, values in spots_seen(snap, ["--table", table, "--terrain", ours], pairs).items():
            seen[name] += values
    if moved := trial.truth["moved"]:
        true = [turned(piece, made["size_in"]) if is_about else piece for piece in moved["terrain"]]
        theirs.write_text(json.dumps({"terrain": true}))
        snap = replace(trial, truth=trial.truth | {"photos": [moved["photo"]]})
        seen |= moved_seen(snap, ["--table", table, "--terrain", ours], ["--table", table, "--terrain", theirs])
    return seen
