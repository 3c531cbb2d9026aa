"""Pools what was seen in each scene into figures, each with its sampling error and its worst scene."""

import math
import random
import statistics
from dataclasses import dataclass

# For each kind of observation, its values in one scene. A yes is 1 and a no is 0.
Seen = dict[str, list[float]]
RESAMPLINGS = 400


@dataclass
class Figure:
    title: str
    of: str
    # With none, it is the mean.
    percentile: float | None = None
    unit: str = ""
    less_is_better: bool = False

    def value(self, scenes: list[Seen]) -> float | None:
        values = sorted(value for seen in scenes for value in seen.get(self.of, []))
        if not values:
            return None
        if self.percentile is None:
            return statistics.fmean(values)
        return values[math.ceil(self.percentile / 100 * len(values)) - 1]

    def sampling_error(self, scenes: list[Seen]) -> float:
        """One standard deviation. Whole scenes are resampled, since the errors within one go together."""
        draw = random.Random(0)
        again = (self.value(draw.choices(scenes, k=len(scenes))) for _ in range(RESAMPLINGS))
        return statistics.pstdev(value for value in again if value is not None)

    def worded(self, value: float) -> str:
        return f"{100 * value:.1f}%" if self.unit == "%" else f"{value:.3f} {self.unit}".strip()

    def row(self, scenes: dict[int, Seen]) -> str:
        everything = list(scenes.values())
        value = self.value(everything)
        if value is None:
            return f"| {self.title} | none seen | | 0 | |"
        alone = {seed: own for seed, seen in scenes.items() if (own := self.value([seen])) is not None}
        worst = (max if self.less_is_better else min)(alone, key=lambda seed: alone[seed])
        count = sum(len(seen.get(self.of, [])) for seen in everything)
        cells = [self.worded(value), self.worded(self.sampling_error(everything)), str(count)]
        return f"| {self.title} | {' | '.join(cells)} | {self.worded(alone[worst])} ({worst}) |"


def table(title: str, figures: list[Figure], scenes: dict[int, Seen]) -> str:
    heading = [f"| {title}, {len(scenes)} scenes | Figure | Sampling error | Of | Worst scene |", "|---" * 5 + "|"]
    return "\n".join(heading + [figure.row(scenes) for figure in figures])
