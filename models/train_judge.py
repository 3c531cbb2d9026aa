"""Trains the judge's head on the features that judge_examples.py kept. It takes under a minute."""

import argparse
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from judge import PART, new_head

STEPS, BATCH, PEAK_RATE = 1200, 96, 1e-3
# Every feature of a crop is shifted by this much, since a real crop's will not be where a render's are.
SHIFT = 0.55


def load(folder: Path) -> tuple[Tensor, Tensor]:
    features, labels = zip(*(torch.load(path) for path in sorted(folder.glob("*.pt"))), strict=True)
    return torch.cat(features).float(), torch.cat(labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="a folder of examples")
    parser.add_argument("validation", type=Path, help="a folder of examples from other scenes")
    parser.add_argument("head", type=Path)
    args = parser.parse_args()
    torch.manual_seed(1)
    (features, labels), head = load(args.training), new_head()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=STEPS)
    for chosen in torch.randint(len(labels), (STEPS, BATCH)):
        shifted = features[chosen] + SHIFT * torch.randn(BATCH, 1, features.shape[-1])
        optimiser.zero_grad()
        functional.cross_entropy(head(shifted), labels[chosen], label_smoothing=0.04).backward()
        optimiser.step()
        schedule.step()
    torch.save(head.state_dict(), args.head)

    features, labels = load(args.validation)
    says_unit, is_unit = head.eval()(features).softmax(1)[:, :PART].sum(1) > 0.5, labels < PART
    print(f"units kept {says_unit[is_unit].float().mean():.3f}, others kept {says_unit[~is_unit].float().mean():.3f}")


if __name__ == "__main__":
    main()
