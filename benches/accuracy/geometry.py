"""True ranges, and which find is which unit."""

import math
from collections.abc import Callable

from program import Json

Outline = list[list[float]]


def to_outline(point: complex, outline: Outline) -> float:
    corners = [complex(*corner) for corner in outline]
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    return min(abs(a + (b - a) * min(max(((point - a) / (b - a)).real, 0), 1) - point) for a, b in sides)


def true_range(one: Json, other: Json) -> float:
    """Edge to edge. Footprints never overlap, so one end of it is a corner of an outline."""
    ends = ((one["outline_in"], other["outline_in"]), (other["outline_in"], one["outline_in"]))
    return min(to_outline(complex(*corner), far) for near, far in ends for corner in near)


def cells(outline: Outline, margin: float) -> set[tuple[int, int]]:
    """Those of a tenth of an inch that lie inside it, or within the margin."""

    def holds(x: float, y: float) -> bool:
        sides = zip(outline, outline[1:] + outline[:1], strict=True)
        crossed = sum((b > y) != (d > y) and x < a + (c - a) * (y - b) / (d - b) for (a, b), (c, d) in sides)
        return crossed % 2 == 1 or to_outline(complex(x, y), outline) <= margin

    xs, ys = (
        range(int(10 * (min(at) - margin)), int(10 * (max(at) + margin)) + 1) for at in zip(*outline, strict=True)
    )
    return {(x, y) for x in xs for y in ys if holds(x / 10, y / 10)}


def overlap(one: Outline, other: Outline, margin: float) -> float:
    """Their intersection over their union."""
    spans = zip(zip(*one, strict=True), zip(*other, strict=True), strict=True)
    if any(min(a) > max(b) + margin or min(b) > max(a) + margin for a, b in spans):
        return 0.0
    a, b = cells(one, margin), cells(other, margin)
    return len(a & b) / len(a | b)


def paired(units: list[Json], finds: list[Json], key: str, reach: Callable[[Json], float]) -> dict[int, Json]:
    """Each unit's id with its find, one to one, the nearest first."""
    near = [(math.dist(unit[key], find[key]), unit, k) for unit in units for k, find in enumerate(finds)]
    taken: dict[int, int] = {}
    for distance, unit, k in sorted(near, key=lambda pair: pair[0]):
        if distance <= reach(unit) and unit["id"] not in taken and k not in taken.values():
            taken[unit["id"]] = k
    return {unit: finds[k] for unit, k in taken.items()}


def paired_on_table(units: list[Json], finds: list[Json]) -> dict[int, Json]:
    return paired(units, finds, "at_in", lambda unit: unit["width_in"] / 2)


def paired_in_photo(units: list[Json], finds: list[Json]) -> dict[int, Json]:
    return paired(units, finds, "px", lambda unit: unit["width_px"] / 2)
