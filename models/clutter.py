"""Paints lettered things on a crop: many-sided dice, tokens, keyboards and handwriting. The ray tracer has no fonts."""

import string
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Random = np.random.Generator
Colour = tuple[float, ...]

# Things are drawn this large, then shrunk.
SIDE = 96


def any_colour(random: Random) -> Array:
    grey = random.choice([random.uniform(15, 70), random.uniform(15, 230)])
    return np.asarray((grey * np.exp(random.normal(0, random.choice([0.06, 0.2, 0.6]), 3))).clip(0, 255))


def opaque(colour: Array) -> Colour:
    return (*colour.clip(0, 255).tolist(), 255.0)


def letter(sprite: Array, at: Array, height: float, ink: Colour, random: Random) -> None:
    text = random.choice([str(random.integers(1, 21)), random.choice(list(string.ascii_uppercase))])
    corner = (int(at[0] - 0.4 * height * len(text)), int(at[1] + height / 2))
    cv2.putText(sprite, text, corner, cv2.FONT_HERSHEY_SIMPLEX, height / 22, ink, int(random.integers(1, 4)))


def ring(corners: int, radius: float, turn: float, random: Random) -> Array:
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    return np.asarray(SIDE / 2 + radius * np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 1, 2))


def die_or_token(random: Random) -> Array:
    sprite, colour = np.zeros((SIDE, SIDE, 4), np.uint8), any_colour(random)
    ink = opaque(colour * 0.2 if colour.mean() > 130 else colour + random.uniform(40, 200) * np.array([1, 0.95, 0.8]))
    top, around = [(3, 6), (3, 6), (5, 10), (4, 8), (4, 4), (3, 3), (8, 8), (20, 20)][random.integers(8)]
    turn, flat = random.uniform(0, 7), top > 5
    outer, inner = ring(around, 40, turn, random), ring(top, 33 if flat else 25, turn, random)
    inner += random.normal(0, 1 if flat else 4, 2)
    cv2.fillConvexPoly(sprite, outer.astype(np.int32), opaque(any_colour(random) if flat else colour))
    for side in range(0 if flat else around):
        facet = np.array([outer[side], outer[(side + 1) % around], inner[round((side + 0.5) * top / around) % top]])
        cv2.fillConvexPoly(sprite, facet.astype(np.int32), opaque(colour * random.uniform(0.45, 1.35)))
        if around > top and random.random() < 0.4:
            letter(sprite, facet.mean(0), 8, ink, random)
    cv2.fillConvexPoly(sprite, inner.astype(np.int32), opaque(colour * random.uniform(0.9, 1.4)))
    letter(sprite, inner.mean(0), random.uniform(14, 36 if flat else 22), ink, random)
    marbling = random.normal(1, random.uniform(0, 0.3), (10, 10)).astype(np.float32)
    sprite[..., :3] = (sprite[..., :3] * cv2.resize(marbling, (SIDE, SIDE))[..., None]).clip(0, 255)
    return sprite


def keyboard(random: Random) -> Array:
    case, sprite = any_colour(random) * 0.5, np.zeros((2 * SIDE, 2 * SIDE, 4), np.uint8)
    key, ink = opaque(case * random.uniform(0.6, 1.7)), opaque(case + random.uniform(20, 150))
    sprite[30:-30, 30:-30] = opaque(case)
    for row in range(4):
        for left in range(33 + row % 2 * 10, 135, 32):
            top = 33 + 32 * row
            cv2.rectangle(sprite, (left, top), (left + 27, top + 27), key, -1)
            letter(sprite, np.array([left, top]) + random.uniform(9, 15, 2), random.uniform(6, 12), ink, random)
    return sprite


def handwriting(random: Random) -> Array:
    sprite, ink = np.zeros((SIDE, SIDE, 4), np.uint8), opaque(any_colour(random))
    for _ in range(random.integers(2, 7)):
        letter(sprite, random.uniform(24, SIDE - 24, 2), random.uniform(12, 30), ink, random)
    return sprite


def drop_clutter(photo: Array, free: Array, stride: int, random: Random) -> Array:
    """`free` marks the cells, `stride` pixels apart, that are clear of every base."""
    room = cv2.distanceTransform(free.astype(np.uint8), cv2.DIST_L2, 3).clip(0, 99) * stride
    photo, size, light = photo.astype(np.float32), photo.shape[1::-1], random.normal(0, 2, 2)
    for _ in range(random.integers(1, 6)):
        draw, least, most = [(die_or_token, 7, 20), (handwriting, 10, 25), (keyboard, 28, 60)][
            random.choice(3, p=[0.72, 0.1, 0.18])
        ]
        places = np.argwhere(room > least)
        if len(places) == 0:
            continue
        row, column = places[random.integers(len(places))]
        radius, sprite = random.uniform(least, min(most, room[row, column])), draw(random)
        side = int(2.4 * radius)
        small = cv2.resize(sprite, (side, side), interpolation=cv2.INTER_AREA)
        place = cv2.getRotationMatrix2D((side / 2, side / 2), random.uniform(0, 360), 1)
        place[:, 2] += np.array([column, row]) * stride - side / 2
        laid = cv2.warpAffine(small, place, size).astype(np.float32)
        cover = laid[..., 3] / 255
        if draw is die_or_token:
            shadow = cv2.warpAffine(cover, np.column_stack([np.eye(2), light]), size)
            photo *= 1 - random.uniform(0.1, 0.6) * cv2.GaussianBlur(shadow, (0, 0), 1.5)[..., None]
        photo = photo * (1 - cover[..., None]) + laid[..., :3]
    return photo
