"""Turns rendered scenes into training examples: crops with a camera's faults, and what each cell should answer."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from clutter import drop_clutter
from network import OFFSET_UNIT_PX, RADIUS_UNIT_PX, STRIDE, input_planes

Array = NDArray[Any]
Random = np.random.Generator

# A base that shows less of itself is neither to be found nor a false find.
LEAST_VISIBLE = 0.35
RIM_BAND_PX = (-6.0, 4.0)
FIGURE, STAND, VEHICLE = range(3)
# The generator puts several men on a base that is longer than about this.
TEAM_FROM_IN = {"Fantasy": 99.0, "Skirmish": 1.75, "Classic": 1.3, "Plastics": 1.3, "Company": 0.95}


@dataclass
class Scene:
    photo: Array
    empty: Array | None
    truth: dict[str, Any]


def load_scene(labels: Path) -> Scene:
    picture = cv2.imread(str(labels.with_suffix(".ppm")), cv2.IMREAD_COLOR_RGB)
    assert picture is not None, f"{labels} has no picture"
    side = picture.shape[1]
    return Scene(picture[:side], picture[side:] if len(picture) > side else None, json.loads(labels.read_text()))


def miniature(scene: Scene, unit: dict[str, Any]) -> int:
    is_team = unit["size_in"][0] > TEAM_FROM_IN[scene.truth["genre"]]
    return VEHICLE if unit["kind"] == 3 else STAND if is_team else FIGURE


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def is_low_view(scene: Scene) -> bool:
    return bool(scene.truth["camera_axes"][2][2] > -np.cos(np.radians(35)))


def choose_view(scene: Scene, size: int, random: Random, share_from_afar: float) -> Array:
    """An affine map from the scene to a crop that lies inside it."""
    side = len(scene.photo)
    upright = random.random() < (0.88 if is_low_view(scene) else 0.25)
    angle = random.normal(0, 0.15) if upright else random.uniform(0, 2 * np.pi)
    cos, sin = np.cos(angle), np.sin(angle)
    span = size * (abs(cos) + abs(sin)) / 2
    # A scan looks from farther off than the rim fit does.
    zoom = log_uniform(random, 0.45, 0.72) if random.random() < share_from_afar else log_uniform(random, 0.72, 1.15)
    zoom = max(zoom, span / (side / 2 - 1))
    linear = zoom * np.array([[cos, -sin], [sin, cos]]) @ np.diag([random.choice([-1, 1]), 1])
    centre = random.uniform(span / zoom, side - 1 - span / zoom + 1e-6, 2)
    return np.column_stack([linear, (size - 1) / 2 - linear @ centre])


def crop(picture: Array, view: Array, size: int) -> Array:
    zoom = float(np.linalg.norm(view[0, :2]))
    if zoom < 0.8:
        picture = cv2.GaussianBlur(picture, (5, 5), 0.4 * np.sqrt(zoom**-2 - 1))
    return cv2.warpAffine(picture, view, (size, size), flags=cv2.INTER_CUBIC)


def photograph(pictures: list[Array], random: Random, softness: float = 1.0) -> list[Array]:
    """Passes views of one scene through one cheap camera, each with its own noise. No `softness`, no blur."""
    size = len(pictures[0])
    sensor = round(size * log_uniform(random, 0.55, 1.0) ** softness) if random.random() < 0.35 else size
    # A close photo is sharp at only one depth.
    blur = log_uniform(random, 0.25, 0.9) * (1.8 if random.random() < 0.1 else 1.0) * (0.2 + 0.8 * softness)
    sharpen, noise = random.uniform(0, 1.2) * (random.random() < 0.5), log_uniform(random, 0.5, 6)
    quality = int(random.integers(30 if random.random() < 0.15 else 60, 98))
    # A phone raises local contrast.
    clarity = random.uniform(0.2, 0.9) * (random.random() < 0.3)
    saturation = random.uniform(0.65, 1.35)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3 + random.normal(0, 0.035, (3, 3))
    mixing *= log_uniform(random, 0.68, 1.4) / 255
    if random.random() < 0.12:
        # A dim room's lamps are orange, and the camera does not quite make up for either.
        mixing *= (random.uniform(0.6, 0.9) * np.array([1.15, 0.95, 0.7]) ** random.uniform(0.3, 1.3))[:, None]
    gamma, haze = log_uniform(random, 0.75, 1.45), random.uniform(-14, 22)
    # A webcam exposed for a pale table leaves a dark figure as a silhouette.
    black = random.uniform(20, 55) if random.random() < 0.12 else 0
    taken = []
    for index, picture in enumerate(pictures):
        image = cv2.resize(picture.astype(np.float32), (sensor, sensor), interpolation=cv2.INTER_AREA)
        image = cv2.transform(cv2.GaussianBlur(image, (0, 0), blur), mixing)
        image = cv2.pow(np.maximum(image, 1e-4), gamma) * (255 * 0.45 ** (1 - gamma) * 0.95) + haze
        if black:
            image = np.maximum(image, black + 0.25 * (image - black)) * 1.2 - 0.7 * black
        if index:
            # What is left of a change of light after the two photos have been matched.
            shade = random.normal(1, log_uniform(random, 0.003, 0.06), (5, 5, 1)) + random.normal(0, 0.006, (5, 5, 3))
            image = image * cv2.resize(shade.astype(np.float32), (sensor, sensor), interpolation=cv2.INTER_CUBIC)
        if clarity:
            image = image + clarity * (image - cv2.blur(image, (13, 13)))
        image = image + noise * random.standard_normal(image.shape, np.float32)
        image = image + sharpen * (image - cv2.GaussianBlur(image, (0, 0), 1.1))
        _, jpeg = cv2.imencode(
            ".jpg", image.clip(0, 255).astype(np.uint8)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality]
        )
        decoded = cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)
        assert decoded is not None
        taken.append(cv2.resize(decoded.astype(np.float32), (size, size), interpolation=cv2.INTER_CUBIC))
    return taken


def softness_of(scene: Scene, zoom: float = 1.0) -> float:
    """A closer look enlarges a webcam's blur too."""
    return max(1.0, 1.8 * zoom) if scene.truth.get("venue") == "Murky" else 1.0


def signed_distance(points: Array, outline: Array) -> Array:
    """To a convex outline; negative inside."""
    edges = np.roll(outline, -1, 0) - outline
    dx, dy = points[..., :1] - outline[:, 0], points[..., 1:] - outline[:, 1]
    along = ((dx * edges[:, 0] + dy * edges[:, 1]) / (edges**2).sum(1)).clip(0, 1)
    distance = np.sqrt(((dx - along * edges[:, 0]) ** 2 + (dy - along * edges[:, 1]) ** 2).min(-1))
    sides = dx * edges[:, 1] - dy * edges[:, 0] > 0
    return np.where(sides.all(-1) | ~sides.any(-1), -distance, distance)


def ellipse_of(outline: Array) -> tuple[Array, Array]:
    """The half axes and their directions, of the ellipse with the outline's moments."""
    moments = cv2.moments(outline.astype(np.float32))
    inertia = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
    values, directions = np.linalg.eigh(inertia)
    return 2 * np.sqrt(values), directions


def targets(scene: Scene, view: Array, size: int) -> dict[str, Array]:
    cells = size // STRIDE
    grid = np.stack(np.meshgrid(np.arange(cells), np.arange(cells)), -1).astype(np.float32) * STRIDE
    depths = {"heat": (), "heat_weight": (), "core": (), "offset": (2,), "ellipse": (3,), "kind": (), "rim": ()}
    depths |= {"rim_weight": (), "lean": (2,)}
    want = {name: np.zeros((cells, cells, *depth), np.float32) for name, depth in depths.items()}
    want["heat_weight"] += 1
    want["rim"] += 99
    for unit in scene.truth["units"]:
        outline = (np.array(unit["outline"]) @ view[:, :2].T + view[:, 2]).astype(np.float32)
        low = np.maximum((outline.min(0) - RIM_BAND_PX[1]) // STRIDE, 0).astype(int)
        high = np.minimum((outline.max(0) + RIM_BAND_PX[1]) // STRIDE + 2, cells).astype(int)
        if (high <= low).any():
            continue
        here = {name: plane[low[1] : high[1], low[0] : high[0]] for name, plane in want.items()}
        points = grid[low[1] : high[1], low[0] : high[0]]
        centre, (axes, directions) = view @ [*unit["centre"], 1], ellipse_of(outline)
        distance, seen = signed_distance(points, outline), unit["visible"] >= LEAST_VISIBLE
        nearest = distance < here["rim"]
        here["rim"][nearest] = distance[nearest]
        here["rim_weight"][nearest] = seen * ((distance > RIM_BAND_PX[0]) & (distance < RIM_BAND_PX[1]))[nearest]
        rise = view[:, :2] @ np.subtract(unit["inch_above"], unit["centre"])
        here["lean"][nearest] = rise / (scene.truth["pixels_per_inch"] * np.linalg.norm(view[0, :2]))
        if not seen or centre.min() < 0 or centre.max() > size - STRIDE:
            here["heat_weight"][distance < 0] = 0
            continue
        widths = np.maximum(0.3 * axes, 2.6)
        bump = np.exp(-0.5 * (((points - centre) @ directions / widths) ** 2).sum(-1))
        core = (bump > 0.2) & (bump * 1.4 > here["heat"])
        here["heat"][:] = np.maximum(here["heat"], np.minimum(1.4 * bump, 1))
        # Every base counts about the same, whatever its size.
        here["heat_weight"][core] = np.clip(12 / bump.sum(), 0.4, 2.0)
        here["core"][core] = bump[core] / bump.sum()
        here["offset"][core] = (centre - points[core]) / OFFSET_UNIT_PX
        log = directions @ np.diag(np.log(axes / RADIUS_UNIT_PX)) @ directions.T
        here["ellipse"][core] = [(log[0, 0] + log[1, 1]) / 2, (log[0, 0] - log[1, 1]) / 2, log[0, 1]]
        here["kind"][core] = unit["kind"]
    return want


def example(scene: Scene, size: int, random: Random, share_from_afar: float = 0.36) -> dict[str, Array]:
    view = choose_view(scene, size, random, share_from_afar)
    views = [(scene.photo, view)]
    if scene.empty is not None and random.random() < 0.6:
        misaligned = np.column_stack([np.zeros((2, 2)), random.normal(0, log_uniform(random, 0.03, 0.6), 2)])
        views.append((scene.empty, view + misaligned))
    crops, want = [crop(picture, at, size) for picture, at in views], targets(scene, view, size)
    if random.random() < (0.55 if scene.truth["genre"] == "Fantasy" else 0.15):
        crops[0] = drop_clutter(crops[0], want["rim"] > RIM_BAND_PX[1], STRIDE, random)
    photo, *empty = photograph(crops, random, softness_of(scene, float(np.linalg.norm(view[0, :2]))))
    return {"planes": input_planes(photo, empty[0] if empty else None), **want}
