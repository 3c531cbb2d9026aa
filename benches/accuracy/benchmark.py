"""Renders scenes from seeds, runs a built tablesight on them, and prints its figures as Markdown tables."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import games
import photos
import walks
from figures import Figure, Seen, table
from program import Trial

ROOT = Path(__file__).resolve().parents[2]
# Work is done on the first seeds. The second are for published figures, and their scenes are never looked at.
DEVELOPMENT_SEED, PUBLISHED_SEED = 1000, 9000
QUICK_SHARE = 5


@dataclass
class Part:
    title: str
    scene: str
    count: int
    score: Callable[[Trial], Seen]
    figures: list[Figure]
    published_seed: int = PUBLISHED_SEED


PARTS = {
    "rig": Part("A fixed camera with cards", "table", 30, photos.rig, photos.ON_A_TABLE),
    "walk-up": Part("One photo and four corners", "table", 30, photos.walk_up, photos.ON_A_TABLE),
    "lone": Part("A photo with no scale", "snapshot", 30, photos.lone_photo, photos.FINDS),
    "snap": Part("A snap, by its bases", "snapshot", 30, photos.snap, photos.IN_A_SNAP),
    "sheet": Part("A snap, by a sheet of A4", "sheet", 15, photos.snap, photos.IN_A_SNAP),
    "walk": Part("A walk, then snaps on its map", "walk", 10, walks.walk, walks.ON_A_MAP, published_seed=9100),
    "fixed-game": Part("A game under a fixed camera", "fixed-game", 10, games.fixed_game, games.IN_A_GAME),
    "hand-game": Part("A game by hand", "hand-game", 10, games.hand_game, games.IN_A_GAME),
}


def scenes_folder() -> Path:
    """Named for the renderer's source, so that no scene outlasts a change to it."""
    source = b"".join(path.read_bytes() for path in sorted((ROOT / "models/scenes").rglob("*.rs")))
    return ROOT / "target/benchmark" / hashlib.sha256(source).hexdigest()[:12]


def rendered(args: argparse.Namespace, part: Part, seed: int) -> Path:
    scene = scenes_folder() / f"{part.scene}-{seed}"
    if not (scene / "truth.json").exists():
        subprocess.run([args.renderer, f"--{part.scene}", scene, str(seed)], check=True)
    return scene


def add_builds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/tablesight", help="another build")
    parser.add_argument("--renderer", type=Path, default=ROOT / "target/release/examples/scenes", help="likewise")


def run(args: argparse.Namespace, part: Part, seed: int) -> Seen:
    scene = rendered(args, part, seed)
    with tempfile.TemporaryDirectory() as scratch:
        truth = json.loads((scene / "truth.json").read_text())
        seen = part.score(Trial(args.program.resolve(), scene, Path(scratch), truth))
    if args.each:
        values = ((figure, figure.value([seen])) for figure in part.figures)
        words = (f"{figure.of} {figure.worded(value)}" for figure, value in values if value is not None)
        print(f"{seed} ({truth['about']}): {', '.join(words)}", file=sys.stderr)
    return seen


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all unless given")
    parser.add_argument("--quick", action="store_true", help="a fifth of the scenes")
    parser.add_argument("--publish", action="store_true", help="on the seeds that are kept for published figures")
    parser.add_argument("--each", action="store_true", help="each scene's figures too")
    add_builds(parser)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}; choose from {', '.join(PARTS)}")
    if args.publish and args.each:
        parser.error("published scenes are not studied one by one; leave out --publish or --each")
    print(f"Scenes are kept in {scenes_folder()}", file=sys.stderr)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for part in (PARTS[name] for name in args.parts or PARTS):
            first = part.published_seed if args.publish else DEVELOPMENT_SEED
            seeds = range(first, first + part.count // (QUICK_SHARE if args.quick else 1))
            scenes = dict(zip(seeds, pool.map(partial(run, args, part), seeds), strict=True))
            print(table(part.title, part.figures, scenes), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
