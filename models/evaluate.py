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

from dataset import VEHICLE, Array, Scene, load_scene, miniature, photograph

# The scene's origin lies this far into the table, whose y runs the other way.
ORIGIN_IN = 40.0
WELL_SEEN, BORDER_PX = 0.8, 12
KINDS = ("figure", "stand", "vehicle")
Json = dict[str, Any]
Tally = defaultdict[str, list[float]]


def table_file(scene: Scene) -> Json:
    axes, position = np.array(scene.truth["camera_axes"]), np.array(scene.truth["camera_in"])
    projection = np.column_stack([axes * [1, -1, 1], axes @ (np.array([-ORIGIN_IN, ORIGIN_IN, 0]) - position)])
    side = len(scene.photo)
    optics = {"focal_px": [scene.truth["focal_px"]] * 2, "centre_px": [(side - 1) / 2] * 2}
    camera = {"optics": optics | {"distortion": [0] * 8, "reach": 4}, "projection": projection.tolist()}
    sizes = {"size_in": [2 * ORIGIN_IN] * 2, "image_size": [side] * 2}
    return {"kind": "table", "version": 1, **sizes, "camera": camera, "errors": []}


def base_list(units: list[Json]) -> str:
    forms = ["{0}in", "oval:{0}x{1}in", "{0}x{1}in", "{0}x{1}in"]
    return ",".join(sorted({forms[unit["kind"]].format(*unit["size_in"]) for unit in units}))


def reach(at: Array, size: list[float], angle: float, cornered: bool) -> Array:
    """How far a footprint extends in each of eight directions: what a range is measured to."""
    ways = np.arange(8) * np.pi / 4
    along, across = size[0] / 2 * np.cos(ways - angle), size[1] / 2 * np.sin(ways - angle)
    from_centre = abs(along) + abs(across) if cornered else np.hypot(along, across)
    return np.asarray(at[0] * np.cos(ways) + at[1] * np.sin(ways) + from_centre)


def is_inside(scene: Scene, points: Any) -> bool:
    return bool(np.min(points) > BORDER_PX and np.max(points) < len(scene.photo) - BORDER_PX)


def counts(scene: Scene, unit: Json) -> bool:
    return bool(unit["visible"] >= WELL_SEEN) and is_inside(scene, unit["outline"])


def rim_errors(unit: Json, find: Json) -> Array:
    at = np.array([ORIGIN_IN + unit["at_in"][0], ORIGIN_IN - unit["at_in"][1]])
    found = reach(np.array(find["at_in"]), find["size_in"], np.radians(find["angle_deg"]), find["shape"] == "rect")
    return np.asarray(abs(found - reach(at, unit["size_in"], -unit["angle"], unit["kind"] >= 2)))


def compare(scene: Scene, finds: list[Json], tally: Tally) -> None:
    unmatched = list(finds)
    for unit in scene.truth["units"]:
        outline, kind = np.array(unit["outline"], np.float32), KINDS[miniature(scene, unit)]
        find = next((one for one in unmatched if cv2.pointPolygonTest(outline, one["px"], False) >= 0), None)
        tally[f"recall, {kind}"] += [find is not None] * counts(scene, unit)
        if find is None:
            continue
        unmatched.remove(find)
        tally["true"].append(find["confidence"])
        tally["kind right"].append(find["kind"] == kind)
        if counts(scene, unit) and "spread" in find:
            spread, errors = find["spread"], rim_errors(unit, find)
            turning = 0.3 * find["size_in"][0] * np.radians(spread["angle_deg"])
            tally[f"error, {kind}"] += list(errors)
            sigma = np.linalg.norm([spread["centre_in"], spread["radius_in"], turning])
            tally[f"interval holds, {kind}"] += list(errors < 1.96 * sigma)
    tally["false"] += [one["confidence"] for one in unmatched if is_inside(scene, one["px"])]


def clicks_on_hulls(scene: Scene) -> list[tuple[Json, str]]:
    """On the nose, the turret and the tail of each."""
    clicks = []
    for unit in scene.truth["units"]:
        if miniature(scene, unit) == VEHICLE and counts(scene, unit):
            centre, outline = np.array(unit["centre"]), np.array(unit["outline"])
            nose, rise = (outline[0] + outline[3]) / 2 - centre, (unit["inch_above"] - centre) * unit["size_in"][1]
            spots = [centre + along * nose + up * rise for along, up in ((0.7, 0.35), (0, 0.7), (-0.7, 0.45))]
            clicks += [(unit, f"{spot[0]:.0f},{spot[1]:.0f}") for spot in spots if is_inside(scene, spot)]
    return clicks


def summary(tally: Tally) -> str:
    true, false = np.array(tally.pop("true", [])), np.array(tally.pop("false", []))
    cuts = [(cut, (true >= cut).sum(), (false >= cut).sum()) for cut in np.arange(0.45, 0.76, 0.05) if len(true)]
    lines = [f"  from {cut:.2f}: {right} true, precision {right / (right + wrong):.3f}" for cut, right, wrong in cuts]
    for name, values in sorted(tally.items()):
        if values and name.startswith("error"):
            lines.append("  {}: median {:.3f} in, 95% {:.3f} in".format(name, *np.percentile(values, [50, 95])))
        elif values:
            lines.append(f"  {name}: {np.mean(values):.3f} of {len(values)}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("scenes", type=Path)
    args = parser.parse_args()

    def reply(*words: str) -> Any:
        return json.loads(subprocess.run([args.binary, *words, "--json"], capture_output=True, check=True).stdout)

    tallies: defaultdict[str, Tally] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        photo, empty, table = (f"{scratch}/{name}" for name in ("photo.png", "empty.png", "table.json"))
        for labels in sorted(args.scenes.glob("*.json")):
            scene = load_scene(labels)
            if any(unit["at_in"][2] > 0 for unit in scene.truth["units"]):
                continue  # The truth does not outline hills.
            views = [scene.photo] if scene.empty is None else [scene.photo, scene.empty]
            pictures = photograph(views, np.random.default_rng(int(labels.stem)), softness=0.5)
            for path, picture in zip((photo, empty), pictures, strict=False):
                cv2.imwrite(path, picture.clip(0, 255).round().astype(np.uint8)[..., ::-1])
            Path(table).write_text(json.dumps(table_file(scene)))
            runs = {"The photo alone": [], "With the camera": ["--table", table]}
            if scene.empty is not None:
                bases = base_list(scene.truth["units"])
                runs["With the empty table and the sizes"] = ["--table", table, "--empty", empty, "--bases", bases]
            for name, options in runs.items():
                compare(scene, reply("detect", photo, *options)["bases"], tallies[name])
            if clicks := clicks_on_hulls(scene):
                pairs = [f"--pair={click}:{click}" for _, click in clicks]
                fits = reply("measure", photo, "--table", table, *pairs)["measurements"]
                for (unit, _), fit in zip(clicks, fits, strict=True):
                    errors = rim_errors(unit, fit["shooter"])
                    tallies["Clicks on hulls"]["the whole hull"].append(errors.max() < 0.35 * unit["size_in"][1])
                    tallies["Clicks on hulls"]["error"] += list(errors)
    for name, tally in tallies.items():
        print(f"{name}\n{summary(tally)}")


if __name__ == "__main__":
    main()
