"""DINOv2-small for crops of one size, under the names that its published weights use. It is never trained here."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

PATCH_PX, WIDTH, HEADS, BLOCKS = 14, 384, 6, 12
PUBLISHED_SIDE = 37


def rounded_to_bytes(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Each row in whole steps, and the size of its step. Only 7 bits are used, since 8 overflow on older x86-64."""
    step = weight.abs().amax(1, keepdim=True).clamp(1e-12) / 63
    return (weight / step).round().to(torch.int8), step


def row_sums(x: Tensor) -> Tensor:
    """As a product, which every processor adds up in the same order.

    A runtime's own sums depend on the width of its registers, and each rounding to bytes would magnify that last bit.
    """
    return (x.reshape(-1, x.shape[-1]) @ torch.ones(int(x.shape[-1]), 1, device=x.device)).reshape(*x.shape[:-1], 1)


def standardised(x: Tensor) -> Tensor:
    centred = x - row_sums(x) / WIDTH
    return centred * (row_sums(centred * centred) / WIDTH + 1e-6).rsqrt()


def softmax(x: Tensor) -> Tensor:
    odds = (x - x.amax(-1, keepdim=True)).exp()
    return odds * row_sums(odds).reciprocal()


class Norm(nn.Module):
    def __init__(self, published: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.weight, self.bias = (nn.Parameter(published[f"{name}.{part}"]) for part in ("weight", "bias"))

    def forward(self, x: Tensor) -> Tensor:
        return standardised(x) * self.weight + self.bias


class Block(nn.Module):
    def __init__(self, published: dict[str, Tensor]) -> None:
        super().__init__()

        def linear(names: list[str], scale: Tensor | float = 1.0) -> nn.Linear:
            weight, bias = (torch.cat([published[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
            layer = nn.Linear(weight.shape[1], len(weight))
            # The head must learn from the weights as they will ship.
            levels, step = rounded_to_bytes((weight.T * scale).T)
            layer.load_state_dict({"weight": levels * step, "bias": bias * scale})
            return layer

        self.norm1, self.norm2 = Norm(published, "norm1"), Norm(published, "norm2")
        self.qkv = linear([f"attention.attention.{name}" for name in ("query", "key", "value")])
        self.mix = linear(["attention.output.dense"], published["layer_scale1.lambda1"])
        self.widen, self.narrow = linear(["mlp.fc1"]), linear(["mlp.fc2"], published["layer_scale2.lambda1"])

    def forward(self, x: Tensor, tokens: int) -> Tensor:
        """`x` has a row for each token of each crop."""
        parts = self.qkv(self.norm1(x)).reshape(-1, tokens, 3 * HEADS, WIDTH // HEADS).transpose(1, 2)
        query, key, value = parts.split(HEADS, 1)
        attention = softmax(query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5)
        x = x + self.mix((attention @ value).transpose(1, 2).reshape(-1, WIDTH))
        answer: Tensor = x + self.narrow(functional.gelu(self.widen(self.norm2(x))))
        return answer


class Dino(nn.Module):
    """Gives the tokens after each of the blocks in `taps`: the class token, then `side` rows of patches."""

    def __init__(self, side: int, taps: tuple[int, ...]) -> None:
        super().__init__()
        published = load_file(hf_hub_download("facebook/dinov2-small", "model.safetensors"))

        def under(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): value for name, value in published.items() if name.startswith(prefix)}

        self.taps, self.tokens = taps, 1 + side * side
        self.patches = nn.Conv2d(3, WIDTH, PATCH_PX, PATCH_PX)
        self.patches.load_state_dict(under("embeddings.patch_embeddings.projection."))
        places = published["embeddings.position_embeddings"]
        grid = places[:, 1:].reshape(1, PUBLISHED_SIDE, PUBLISHED_SIDE, WIDTH).permute(0, 3, 1, 2)
        grid = functional.interpolate(grid, (side, side), mode="bicubic").flatten(2).transpose(1, 2)
        self.start = nn.Parameter(torch.cat([published["embeddings.cls_token"] + places[:, :1], grid], 1))
        self.blocks = nn.ModuleList(Block(under(f"encoder.layer.{index}.")) for index in range(max(taps)))
        self.requires_grad_(False)

    def forward(self, crops: Tensor) -> Tensor:
        patches = self.patches(crops).flatten(2).transpose(1, 2)
        x = (torch.cat([patches[:, :1] * 0, patches], 1) + self.start).reshape(-1, WIDTH)
        tapped = []
        for number, block in enumerate(self.blocks, 1):
            x = block(x, self.tokens)
            if number in self.taps:
                tapped.append(functional.layer_norm(x, (WIDTH,), eps=1e-6))
        return torch.cat(tapped, 1).reshape(-1, self.tokens, WIDTH * len(self.taps))
