"""Trains the base finder on rendered scenes. Run again, it carries on from its last checkpoint."""

import argparse
import copy
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import network as net
from dataset import Scene, example, load_scene
from from_onnx import start_from

CROP_PX, BATCH = 160, 10
PEAK_RATE, WARM_UP_STEPS = 1.3e-3, 60
# A finder that is trained already would lose more to the full rate than a short run wins back.
SHARE_WHEN_CARRYING_ON = 0.4
# The published weights are about ten times the size of fresh ones, so the same step moves them far less.
PRETRAINED_BOOST = 2.5
STEPS_PER_CHECKPOINT = 250
Batch = dict[str, Tensor]


def make_batch(scenes: list[Scene], size: int, random: np.random.Generator) -> Batch:
    examples = [example(scene, size, random) for scene in scenes]
    batch = {name: torch.from_numpy(np.stack([one[name] for one in examples])) for name in examples[0]}
    batch["planes"] = batch["planes"].permute(0, 3, 1, 2)
    return batch


def on_device(batch: Batch, device: torch.device) -> Batch:
    return {name: values.to(device) for name, values in batch.items()}


def rim_errors(out: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """In pixels, without and with the camera's lean."""
    leaning = out[..., net.RIM] + (out[..., net.WALL] * batch["lean"]).sum(-1)
    return out[..., net.RIM_BLIND] * net.RIM_UNIT_PX - batch["rim"], leaning * net.RIM_UNIT_PX - batch["rim"]


def laplace_loss(error: Tensor, log_scale: Tensor) -> Tensor:
    log_scale = log_scale.clamp(-2.5, 2.5)
    # Plain likelihood would give up on faint rims, so half of their discount is handed back.
    return (error.abs() * (-log_scale).exp() + log_scale) * (0.5 * log_scale).exp().detach()


def losses(out: Tensor, batch: Batch) -> dict[str, Tensor]:
    heat, core, on_rim = out[..., net.HEAT], batch["core"] > 0, batch["rim_weight"] > 0
    focal = functional.binary_cross_entropy_with_logits(heat, batch["heat"], reduction="none")
    focal = focal * (heat.sigmoid() - batch["heat"]).square() * batch["heat_weight"]
    usual_bases, usual_rim_cells = 6.0 * len(out), 380.0 * len(out)
    at, weight = out[core], batch["core"][core] / usual_bases
    offset = (at[:, net.OFFSET] - batch["offset"][core]).abs().sum(1) * (-batch["ellipse"][core][:, 0]).exp()
    blind, leaning = (error[on_rim] for error in rim_errors(out, batch))
    rim = 0.35 * laplace_loss(blind, out[on_rim][:, net.ERROR_BLIND]) + laplace_loss(leaning, out[on_rim][:, net.ERROR])
    # Away from every rim the answer need only be far, on the right side.
    beyond = torch.stack([out[..., net.RIM], out[..., net.RIM_BLIND]]) * batch["rim"].sign()
    far = (1 - beyond).relu().sum(0) * (~on_rim & (batch["rim"].abs() > net.RIM_UNIT_PX)) * batch["heat_weight"].sign()
    return {
        "heat": 2.0 * focal.sum() / usual_bases,
        "offset": (offset * weight).sum(),
        "ellipse": 2 * ((at[:, net.ELLIPSE] - batch["ellipse"][core]).abs().sum(1) * weight).sum(),
        "kind": 0.6
        * (functional.cross_entropy(at[:, net.KIND], batch["kind"][core].long(), reduction="none") * weight).sum(),
        "rim": 1.2 * rim.sum() / usual_rim_cells,
        "far": 0.5 * far.mean(),
    }


@torch.no_grad()
def validate(model: net.Finder, batch: Batch) -> str:
    out = model(batch["planes"]).permute(0, 2, 3, 1)
    heat = out[..., net.HEAT].sigmoid()
    peaks = heat == functional.max_pool2d(heat, 5, 1, 2)
    bases = batch["core"].sum().item()
    words = [f"{name} {value:.3f}" for name, value in losses(out, batch).items()]
    for threshold in (0.35, 0.45, 0.55):
        found = peaks & (heat > threshold) & (batch["heat_weight"] > 0)
        right = (found & (batch["core"] > 0)).sum().item()
        words.append(f"| {threshold}: found {right} of about {bases / 0.8:.0f}, false {found.sum().item() - right}")
    blind, leaning = (error[batch["rim_weight"] > 0].abs().median() for error in rim_errors(out, batch))
    return " ".join(words) + f" | median rim error {blind:.3f} px blind, {leaning:.3f} px with the lean"


def learning_rate(step: int, steps: int) -> float:
    """Level for the first third, then straight down."""
    return PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1.0, 0.01 + 1.5 * (1 - step / steps))


@torch.no_grad()
def blend_into(average: net.Finder, model: net.Finder, share: float) -> None:
    for kept, new in zip(average.state_dict().values(), model.state_dict().values(), strict=True):
        if kept.is_floating_point():
            kept.lerp_(new, share)


def save(states: object, path: Path) -> None:
    """Whole or not at all, since a long run may be stopped at any moment."""
    torch.save(states, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def with_new_scenes(scenes: dict[Path, Scene], folder: Path) -> list[Scene]:
    """The generator may still be adding them."""
    scenes |= {path: load_scene(path) for path in sorted(folder.glob("*.json")) if path not in scenes}
    return list(scenes.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="a folder of scenes")
    parser.add_argument("validation", type=Path, help="a folder of other scenes")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--start", type=Path, help="an exported finder to carry on from")
    parser.add_argument("--steps", type=int, default=9500)
    parser.add_argument("--half", action="store_true", help="quicker on a processor that has bfloat16")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(args.seed)

    model, device = net.Finder(), net.best_device()
    held_out = make_batch(
        [load_scene(path) for path in sorted(args.validation.glob("*.json"))], 224, np.random.default_rng(0)
    )
    if args.start:
        start_from(args.start, model, held_out["planes"][:32])
    model = model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average, held_out = copy.deepcopy(model).eval(), on_device(held_out, device)
    trained = [
        (name.startswith("layer"), weights) for name, weights in model.named_parameters() if weights.requires_grad
    ]
    groups = [{"params": [weights for pretrained, weights in trained if pretrained == side]} for side in (True, False)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
    first = 0
    if args.checkpoint.exists():
        saved = torch.load(args.checkpoint, device)
        model.load_state_dict(saved["model"])
        average.load_state_dict(saved["average"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]
    print(f"step {first}: {validate(average, held_out)}", flush=True)

    scenes: dict[Path, Scene] = {}
    started = time.monotonic()
    for step in range(first, args.steps):
        if step == first or step % 50 == 0:
            pool = with_new_scenes(scenes, args.training)
        random = np.random.default_rng([args.seed, step])
        batch = make_batch([pool[index] for index in random.integers(len(pool), size=BATCH)], CROP_PX, random)
        batch = on_device(batch, device)
        for group, boost in zip(optimiser.param_groups, (PRETRAINED_BOOST, 1.0), strict=True):
            group["lr"] = boost * learning_rate(step, args.steps) * (SHARE_WHEN_CARRYING_ON if args.start else 1)
        optimiser.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=args.half):
            out = model(batch["planes"])
        torch.stack(list(losses(out.float().permute(0, 2, 3, 1), batch).values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 8.0)
        optimiser.step()
        done = step + 1
        if done % 5 == 0:
            blend_into(average, model, max(0.03, 25 / (done + 20)))
        if done % STEPS_PER_CHECKPOINT == 0 or done == args.steps:
            states = {"model": model.state_dict(), "average": average.state_dict(), "optimiser": optimiser.state_dict()}
            save(states | {"step": done}, args.checkpoint)
            pace = (time.monotonic() - started) / (done - first)
            print(f"step {done}, {len(pool)} scenes, {pace:.2f} s a step: {validate(average, held_out)}", flush=True)


if __name__ == "__main__":
    main()
