"""Scores a replay against what happened between its photos."""

import math
from collections import defaultdict
from pathlib import Path

from figures import Figure, Seen
from geometry import paired_on_table
from photos import FINDS, finds_seen, is_well_seen
from program import Json, Trial, Words

# A stated move is true if the same miniature went that far, to within this.
MOVE_SLACK_IN = 0.5
# A claim with this chance is stated, and one with less is asked about.
SURE = 0.95

IN_A_GAME = [
    Figure("Photos placed", "placed"),
    *FINDS,
    Figure("Still units kept still", "still"),
    Figure("Moves followed", "followed"),
    Figure("Their error, 95th percentile", "move error", 95, "in", less_is_better=True),
    Figure("Proposed moves that happened", "move true"),
    Figure("Of those at 95%, that happened", "sure move true"),
    Figure("Losses proposed by the end", "loss told"),
    Figure("Proposed losses that happened", "loss true"),
    Figure("Of those at 95%, that happened", "sure loss true"),
    Figure("Units on their right side", "side"),
]


def replayed(trial: Trial, set_up: Words) -> Seen:
    game = trial.scratch / "played.game"
    trial.reply("record", trial.scene / "photos", *set_up, "-o", game)
    replay = trial.reply("replay", game).get("frames", [])
    frames = {Path(frame["photo"]).name: frame["units"] for frame in replay}
    seen: Seen = defaultdict(list)
    # For each of the replay's ids, the true unit as it was when that id was last shown on it.
    last: dict[int, Json | None] = {}
    before: dict[int, tuple[Json, Json | None]] = {}
    listed: list[Json] = []
    for photo in trial.truth["photos"]:
        listed, units = frames.get(Path(photo["file"]).name, []), photo["units"]
        shown = [unit for unit in listed if not unit["hidden"]]
        pairs = paired_on_table(units, shown)
        seen["placed"].append(bool(shown))
        for name, values in finds_seen(units, shown, pairs).items():
            seen[name] += values
        now = {unit["id"]: (unit, pairs.get(unit["id"])) for unit in filter(is_well_seen, units)}
        for key in now.keys() & before.keys():
            follow(*before[key], *now[key], seen)
        for find in shown:
            unit = next((unit for unit in units if pairs.get(unit["id"]) is find), None)
            if find["moved_in"] > MOVE_SLACK_IN:
                seen["move true"].append(is_true_move(last.get(find["id"]), unit, find["moved_in"]))
                seen["sure move true"] += seen["move true"][-1:] if (find["chance"] or 0) >= SURE else []
            last[find["id"]] = unit
        before = now
    chances = {key: chance for frame in replay for key, chance in frame["chances"]}
    dropped = [(unit, chances.get(key, 0.0)) for key, unit in last.items() if all(key != it["id"] for it in listed)]
    agrees = [unit["side"] == find["side"] for find in listed if (unit := last.get(find["id"]))]
    # The two sides may be proposed either way round.
    seen["side"] = [float(it == (2 * sum(agrees) >= len(agrees))) for it in agrees]
    return seen | losses(trial, dropped)


def follow(was: Json, found: Json | None, unit: Json, find: Json | None, seen: Seen) -> None:
    moved = math.dist(was["at_in"], unit["at_in"])
    stated = find["moved_in"] if found and find and found["id"] == find["id"] else None
    if not moved:
        seen["still"].append(stated == 0)
        return
    seen["followed"].append(stated is not None)
    if stated is not None:
        seen["move error"].append(abs(stated - moved))


def is_true_move(was: Json | None, unit: Json | None, stated_in: float) -> bool:
    """Men of one squad may stand in for each other."""
    if not was or not unit or was["squad"] != unit["squad"]:
        return False
    return abs(math.dist(was["at_in"], unit["at_in"]) - stated_in) <= MOVE_SLACK_IN


def losses(trial: Trial, dropped: list[tuple[Json | None, float]]) -> Seen:
    """`dropped` has the true unit, if any, and the chance of each id that the replay has given up by its end."""
    left = {unit["id"] for unit in trial.truth["photos"][-1]["units"]}
    untold = [unit["squad"] for unit in trial.first["units"] if unit["id"] not in left]
    fallen = len(untold)
    true: list[float] = []
    dropped = sorted(dropped, key=lambda it: -it[1])
    for unit, _ in dropped:
        true.append(unit is not None and unit["squad"] in untold)
        if unit and true[-1]:
            untold.remove(unit["squad"])
    told = [1.0] * (fallen - len(untold)) + [0.0] * len(untold)
    sure = [is_true for is_true, (_, chance) in zip(true, dropped, strict=True) if chance >= SURE]
    return {"loss true": true, "sure loss true": sure, "loss told": told}


def fixed_game(trial: Trial) -> Seen:
    return replayed(trial, trial.rig())


def hand_game(trial: Trial) -> Seen:
    return replayed(trial, [*trial.walk_up(), *trial.bases(with_hulls=False)])
