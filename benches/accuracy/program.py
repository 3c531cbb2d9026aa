"""Runs the built program through its commands, as a script of a player's would."""

import json
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Words = list[str | Path]
LONGEST_RUN_S = 600


def pixel(point: list[float]) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


@dataclass
class Trial:
    """One program on one scene. It is given the scene's files by name, and never `truth.json`."""

    program: Path
    scene: Path
    scratch: Path
    truth: Json

    @property
    def first(self) -> Json:
        photo: Json = self.truth["photos"][0]
        return photo

    @property
    def photo(self) -> Path:
        return self.scene / str(self.first["file"])

    def reply(self, *words: str | Path) -> Json:
        """Empty for a refusal, so that it counts as no answer. A crash or a hang stops the benchmark."""
        command = [self.program, *words, "--json"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=LONGEST_RUN_S, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{' '.join(map(str, command))} ended with {done.returncode}: {done.stderr}")
        return json.loads(done.stdout) if done.returncode == 0 else {}

    def ranges(self, set_up: Words, pairs: list[tuple[Json, Json]]) -> list[Json]:
        asked = [f"--pair={pixel(shooter['click'])}:{pixel(target['click'])}" for shooter, target in pairs]
        replies = self.reply("measure", self.photo, *set_up, *asked) if pairs else {}
        return list(replies.get("measurements", [{}] * len(pairs)))

    def bases(self, with_hulls: bool) -> Words:
        """The commonest first. Players know their bases' sizes, but few measure their hulls."""
        units = (unit for unit in self.first["units"] if with_hulls or not unit["is_vehicle"])
        counts = Counter(unit["base"] for unit in units)
        return ["--bases", ",".join(base for base, _ in counts.most_common())]

    def rig(self) -> Words:
        """A measured lens, corner cards, a photo of the empty table, every size and the terrain."""
        empty = self.scene / "empty.jpg"
        return [*self.table(empty, "--lens", self.scene / "lens.yml"), "--empty", empty, *self.bases(with_hulls=True)]

    def walk_up(self) -> Words:
        """Four clicked corners and the terrain."""
        return self.table(self.photo, "--corners", *map(pixel, self.first["corner_clicks"]))

    def table(self, photo: Path, *how: str | Path) -> Words:
        table = self.scratch / "table.json"
        self.reply("calibrate", "table", photo, "--size", self.truth["size"], "-o", table, *how)
        return ["--table", table, "--terrain", self.scene / "terrain.json"]
