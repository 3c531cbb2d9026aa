"""Scores a built tablesight on rendered scenes that it was not trained on, given each scene's true camera.

Use it to compare weights, thresholds and the width of the intervals.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from dataset import Array, Scene, load_scene, photograph

# The scene's origin lies this far into the table, whose y runs the other way.
ORIGIN_IN = 40.0
WELL_SEEN, BORDER_PX = 0.8, 12
Json = dict[str, Any]
Tally = defaultdict[str, list[float]]


def table_file(scene: Scene) -> Json:
    axes, position = np.array(scene.truth["camera_axes"]), np.array(scene.truth["camera_in"])
    projection = np.column_stack([axes * [1, -1, 1], axes @ (np.array([-ORIGIN_IN, ORIGIN_IN, 0]) - position)])
    side = len(scene.photo)
    optics = {"focal_px": [scene.truth["focal_px"]] * 2, "centre_px": [(side - 1) / 2] * 2}
    camera = {"optics": optics | {"distortion": [0] * 8, "reach": 4}, "projection": projection.tolist()}
    return {"version": 1, "size_in": [2 * ORIGIN_IN] * 2, "image_size": [side] * 2, "camera": camera, "errors": []}


def base_list(units: list[Json]) -> str:
    forms = ["{0}in", "oval:{0}x{1}in", "{0}x{1}in", "{0}x{1}in"]
    return ",".join(sorted({forms[unit["kind"]].format(*unit["size_in"]) for unit in units}))


def reach(at: Array, size: list[float], angle: float, cornered: bool) -> Array:
    """How far a footprint extends in each of eight directions: what a range is measured to."""
    ways = np.arange(8) * np.pi / 4
    along, across = size[0] / 2 * np.cos(ways - angle), size[1] / 2 * np.sin(ways - angle)
    from_centre = abs(along) + abs(across) if cornered else np.hypot(along, across)
    return np.asarray(at[0] * np.cos(ways) + at[1] * np.sin(ways) + from_centre)


def compare(scene: Scene, finds: list[Json], tally: Tally) -> None:
    def inside(points: Any) -> bool:
        return bool(np.min(points) > BORDER_PX and np.max(points) < len(scene.photo) - BORDER_PX)

    unmatched = list(finds)
    for unit in scene.truth["units"]:
        at = np.array([ORIGIN_IN + unit["at_in"][0], ORIGIN_IN - unit["at_in"][1]])
        find = next((one for one in unmatched if np.hypot(*(at - one["at_in"])) < unit["size_in"][1] / 2), None)
        counts = unit["visible"] >= WELL_SEEN and inside(unit["outline"])
        tally["recall"] += [find is not None] * counts
        if find is None:
            continue
        unmatched.remove(find)
        tally["true"].append(find["confidence"])
        if counts:
            found = reach(
                np.array(find["at_in"]), find["size_in"], np.radians(find["angle_deg"]), find["shape"] == "rect"
            )
            errors = abs(found - reach(at, unit["size_in"], -unit["angle"], unit["kind"] >= 2))
            spread, turning = find["spread"], 0.3 * find["size_in"][0] * np.radians(find["spread"]["angle_deg"])
            tally["error"] += list(errors)
            tally["sigmas"] += list(errors / np.linalg.norm([spread["centre_in"], spread["radius_in"], turning]))
    tally["false"] += [one["confidence"] for one in unmatched if inside(one["px"])]


def summary(tally: Tally) -> str:
    true, false = np.array(tally["true"]), np.array(tally["false"])
    errors = ", ".join(f"{value:.3f}" for value in np.percentile(tally["error"], [50, 95]))
    stricter = ", ".join(f"{cut}: {(true < cut).sum()}/{(false < cut).sum()}" for cut in (0.45, 0.5, 0.55, 0.6))
    return (
        f"{len(tally['recall'])} bases, recall {np.mean(tally['recall']):.3f}, "
        f"precision {len(true) / (len(true) + len(false)):.3f}, rim error (median, 95%) {errors} in, "
        f"interval holds {np.mean(np.array(tally['sigmas']) < 1.96):.3f}, true/false finds below {stricter}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("scenes", type=Path)
    args = parser.parse_args()
    tallies: defaultdict[str, Tally] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        photo, empty, table = (f"{scratch}/{name}" for name in ("photo.png", "empty.png", "table.json"))
        for labels in sorted(args.scenes.glob("*.json")):
            scene = load_scene(labels)
            if any(unit["at_in"][2] > 0 for unit in scene.truth["units"]):
                continue  # The truth does not outline hills.
            views = [scene.photo] if scene.empty is None else [scene.photo, scene.empty]
            for path, picture in zip(
                (photo, empty), photograph(views, np.random.default_rng(int(labels.stem))), strict=False
            ):
                cv2.imwrite(path, picture.clip(0, 255).round().astype(np.uint8)[..., ::-1])
            Path(table).write_text(json.dumps(table_file(scene)))
            runs: dict[str, list[str]] = {"heroic, table alone" if scene.truth["heroic"] else "1/72, table alone": []}
            if scene.empty is not None and not scene.truth["heroic"]:
                runs["1/72, empty photo and base list"] = ["--empty", empty, "--bases", base_list(scene.truth["units"])]
            for name, options in runs.items():
                reply = subprocess.check_output([args.binary, "detect", photo, "--table", table, *options, "--json"])
                compare(scene, json.loads(reply)["bases"], tallies[name])
    for name, tally in sorted(tallies.items()):
        print(f"{name}: {summary(tally)}")


if __name__ == "__main__":
    main()
