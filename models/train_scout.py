"""Teaches the scout to answer as an exported finder does. Run again, it carries on from its last checkpoint."""

import argparse
import time
from collections import deque
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import network as net
from dataset import Random, Scene, example, load_scene
from from_onnx import finder_from_onnx
from scout import CHANNELS, WIDTH, Scout
from train import STEPS_PER_CHECKPOINT, learning_rate, save, with_new_scenes

CROP_PX, BATCH, RATE_BOOST = 128, 14, 3.0
# The finder's answer costs more than learning from it, so each is kept and used about five times.
NEW_PER_STEP, MOST_KEPT = 3, 12_000
SHARE_FROM_AFAR = 0.6
# A base that the finder misses from afar is often found by a closer look, so the scout should still propose it.
HEAT_OF_A_MISSED_BASE = 0.6
# The planes, the answer to give, and the finder's features on the way to its own.
Lesson = tuple[Tensor, ...]


class Teacher:
    def __init__(self, path: Path) -> None:
        self.finder, self.features = finder_from_onnx(path), torch.empty(0)
        self.finder.at8.register_forward_hook(lambda _, __, out: setattr(self, "features", out))

    @torch.no_grad()
    def lessons(self, scenes: list[Scene], size: int, random: Random) -> list[Lesson]:
        examples = [example(scene, size, random, SHARE_FROM_AFAR) for scene in scenes]
        planes, heat = (torch.from_numpy(np.stack([one[name] for one in examples])) for name in ("planes", "heat"))
        planes = planes.permute(0, 3, 1, 2)
        answers = self.finder(planes)[:, :CHANNELS]
        answers[:, net.HEAT] = torch.maximum(answers[:, net.HEAT].sigmoid(), HEAT_OF_A_MISSED_BASE * heat)
        return list(zip(planes.half(), answers.half(), self.features.half(), strict=True))


def stacked(lessons: list[Lesson]) -> list[Tensor]:
    parts = (torch.stack([one.permute(1, 2, 0) for one in part]) for part in zip(*lessons, strict=True))
    return [part.float().permute(0, 3, 1, 2) for part in parts]


def recoloured(planes: Tensor, random: Random) -> Tensor:
    """The scout never saw a photograph, as the finder's first layers did, and must not lean on a render's colours."""
    mixing = np.eye(3) + random.normal(0, 0.12, (len(planes), 3, 3))
    mixing = np.array([random.permutation(one) if random.random() < 0.15 else one for one in mixing])
    mixed = planes.permute(0, 2, 3, 1)[..., :3] @ torch.from_numpy(mixing).float()[:, None]
    planes[:, :3] = mixed.permute(0, 3, 1, 2) + torch.from_numpy(random.normal(0, 0.15, (len(planes), 1, 1, 1)))
    return planes


def answer_loss(out: Tensor, want: Tensor) -> Tensor:
    heat = want[:, net.HEAT]
    hot = 0.1 + torch.maximum(heat, out[:, net.HEAT].sigmoid().detach())
    surprise = functional.binary_cross_entropy_with_logits(out[:, net.HEAT], heat, reduction="none")
    surprise = surprise - functional.binary_cross_entropy(heat, heat, reduction="none")
    # Every base counts about the same, whatever its size.
    smallness = (-want[:, net.ELLIPSE.start]).exp().clamp(max=2)
    on_a_base, misses = (heat - 0.2).relu() * smallness, (out - want).abs()
    kinds = functional.cross_entropy(out[:, net.KIND], want[:, net.KIND].softmax(1), reduction="none")
    shape = misses[:, net.OFFSET].sum(1) * smallness + 2 * misses[:, net.ELLIPSE].sum(1) + 0.6 * kinds
    return 100 * (surprise * hot).mean() + 15 * (shape * on_a_base).mean()


@torch.no_grad()
def validate(scout: Scout, planes: Tensor, want: Tensor) -> str:
    out = scout.eval()(planes)
    scout.train()
    heat, theirs = out[:, :1].sigmoid(), want[:, :1]
    near = functional.max_pool2d(heat, 3, 1, 1)
    sure = (theirs == functional.max_pool2d(theirs, 5, 1, 2)) & (theirs > 0.6)
    words = [f"loss {answer_loss(out, want):.3f}"]
    for least in (0.2, 0.3, 0.4):
        proposed = ((heat == near) & (heat > least)).sum() / sure.sum()
        words.append(f"{least}: {(near[sure] > least).float().mean():.3f} of sure finds, {proposed:.1f} times as many")
    return " | ".join(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("finder", type=Path, help="an exported finder")
    parser.add_argument("training", type=Path, help="a folder of scenes")
    parser.add_argument("validation", type=Path, help="a folder of other scenes")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--steps", type=int, default=11_000)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(1)

    teacher, scout, to_features = Teacher(args.finder), Scout(), nn.Conv2d(WIDTH, WIDTH, 1)
    others = [load_scene(path) for path in sorted(args.validation.glob("*.json"))]
    planes, want, features = stacked(teacher.lessons(others, 192, np.random.default_rng(0)))
    held_out, spread = (planes, want), features.std((0, 2, 3), keepdim=True).clamp(0.05)
    pupils = nn.ModuleList([scout, to_features]).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, first = torch.optim.AdamW(pupils.parameters(), betas=(0.9, 0.99), weight_decay=0.03, fused=True), 0
    if args.checkpoint.exists():
        saved = torch.load(args.checkpoint)
        pupils.load_state_dict(saved["pupils"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]

    scenes: dict[Path, Scene] = {}
    kept: deque[Lesson] = deque(maxlen=MOST_KEPT)
    started = time.process_time()
    for step in range(first, args.steps):
        if step == first or step % 50 == 0:
            pool = with_new_scenes(scenes, args.training)
        random = np.random.default_rng([1, step])
        kept += teacher.lessons([pool[at] for at in random.integers(len(pool), size=NEW_PER_STEP)], CROP_PX, random)
        # The newer are the likelier, or the first would be used most.
        chosen = (len(kept) * random.random(BATCH) ** 0.5).astype(int)
        planes, want, features = stacked([kept[at] for at in chosen])
        own = scout.features(recoloured(planes, random))
        # The finder's features say far more of each picture than its few peaks do, which speeds the early steps.
        unlike = functional.smooth_l1_loss(to_features(own), features / spread) * 8 * (1 - step / args.steps)
        optimiser.param_groups[0]["lr"] = RATE_BOOST * learning_rate(step, args.steps)
        optimiser.zero_grad()
        torch.autograd.backward(answer_loss(scout.answer(own), want) + unlike)
        torch.nn.utils.clip_grad_norm_(pupils.parameters(), 8.0)
        optimiser.step()
        if (done := step + 1) % STEPS_PER_CHECKPOINT == 0 or done == args.steps:
            states = {"pupils": pupils.state_dict(), "scout": scout.state_dict(), "optimiser": optimiser.state_dict()}
            save(states | {"step": done}, args.checkpoint)
            pace = (time.process_time() - started) / (done - first)
            print(f"step {done}, {len(pool)} scenes, {pace:.2f} s a step: {validate(scout, *held_out)}", flush=True)


if __name__ == "__main__":
    main()
