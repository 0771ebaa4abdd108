"""Whisper in PyTorch, on short windows as `Network` runs it, with a low-rank change to its encoder.

The change is a LoRA (Hu and others, 2021). Everything else stays as it comes.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from voice_mia.hearing.whisper.network import HEAD, TUNED_STRIDE, silence_of

RANK = 16
LAYERS = range(6)
ATTENTION = ("k_proj", "v_proj", "q_proj", "out_proj")
TUNED = [
    *(
        f"encoder.layers.{n}.{name}"
        for n in LAYERS
        for name in (*(f"self_attn.{each}" for each in ATTENTION), "fc1", "fc2")
    ),
    *(f"decoder.layers.{n}.encoder_attn.{name}" for n in LAYERS for name in ATTENTION[:2]),
]
"""In the order in which the encoder's graph has them."""

Memory = list[tuple[Tensor, Tensor]]
"""The keys and values of each layer, by sample, head and position."""


class Whisper(nn.Module):
    def __init__(self, weights: Path, converted: Path, precision: torch.dtype) -> None:
        super().__init__()
        with safe_open(weights, "pt") as file:
            names = file.keys()
            self._stock = {name.removeprefix("model."): file.get_tensor(name).to(precision) for name in names}
        halves = [torch.from_numpy(each)[None].to(precision) for each in silence_of(converted, TUNED_STRIDE)]
        self._silence = [(keys.mT, values) for keys, values in zip(halves[::2], halves[1::2], strict=True)]
        self._precision, shapes = precision, [self._stock[f"{name}.weight"].shape for name in TUNED]
        self.down = nn.ParameterList(torch.randn(RANK, width) / width**0.5 for _, width in shapes)
        self.up = nn.ParameterList(torch.zeros(height, RANK) for height, _ in shapes)

    def tuning(self) -> dict[str, np.ndarray]:
        """As `tuning.changes` reads it."""
        return {name: each.detach().numpy().astype(np.float16) for name, each in self.named_parameters()}

    def _linear(self, x: Tensor, name: str) -> Tensor:
        y = functional.linear(x, self._stock[f"{name}.weight"], self._stock.get(f"{name}.bias"))
        if name not in TUNED:
            return y
        down, up = (each[TUNED.index(name)].to(self._precision) for each in (self.down, self.up))
        return y.flatten(0, 1).addmm(x.flatten(0, 1) @ down.T, up.T).view(y.shape)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self._stock[f"{name}.{each}"] for each in ("weight", "bias"))
        return functional.layer_norm(x.to(self._precision), weight.shape, weight, bias)

    def _heads(self, x: Tensor, name: str) -> Tensor:
        return torch.unflatten(self._linear(x, name), -1, (-1, HEAD)).transpose(1, 2)

    def _remembered(
        self, x: Tensor, name: str, earlier: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, Tensor]:
        keys, values = (self._heads(x, f"{name}.{each}") for each in ATTENTION[:2])
        if earlier:
            keys, values = (
                torch.cat([old.expand(len(x), -1, -1, -1), new], 2)
                for old, new in zip(earlier, (keys, values), strict=True)
            )
        return keys, values

    def _attend(self, x: Tensor, name: str, memory: tuple[Tensor, Tensor], mask: Tensor) -> Tensor:
        queries = self._heads(x, f"{name}.q_proj") * HEAD**-0.5
        mixed = (queries @ memory[0].mT + mask).softmax(-1) @ memory[1]
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{name}.out_proj")

    def _feed_forward(self, x: Tensor, layer: str) -> Tensor:
        hidden = self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return x + self._linear(functional.gelu(hidden), f"{layer}.fc2")

    def encode(self, mel: Tensor) -> tuple[Memory, Tensor]:
        """What the decoder sees of the sound, and the weights of its positions."""
        x, positions = mel.to(self._precision), mel.shape[-1] // 2
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            weight, bias = self._stock[f"{name}.weight"], self._stock[f"{name}.bias"]
            x = functional.gelu(functional.conv1d(x, weight, bias, stride, 1))
        x = (x.mT.float() + self._stock["encoder.embed_positions.weight"][:positions]).contiguous()
        hidden = -(-positions // TUNED_STRIDE)
        silence = [(keys[:, :, hidden:], values[:, :, hidden:]) for keys, values in self._silence]
        mask = torch.tensor([np.log(TUNED_STRIDE)] * silence[0][0].shape[2] + [0] * positions).to(
            self._precision
        )
        for n in LAYERS:
            name = f"encoder.layers.{n}.self_attn"
            normed = self._norm(x, f"{name}_layer_norm")
            x = x + self._attend(normed, name, self._remembered(normed, name, silence[n]), mask)
            x = self._feed_forward(x, f"encoder.layers.{n}")
        x = self._norm(x, "encoder.layer_norm")
        names = (f"decoder.layers.{n}.encoder_attn" for n in LAYERS)
        return [self._remembered(x, *each) for each in zip(names, silence[len(LAYERS) :], strict=True)], mask

    def decode(
        self, sound: tuple[Memory, Tensor], tokens: Tensor, past: Sequence[tuple[Tensor, Tensor]] = ()
    ) -> tuple[Tensor, Memory]:
        """The state after each token, and the memory of them all."""
        read, count, memory = past[0][0].shape[2] if past else 0, tokens.shape[1], []
        places = self._stock["decoder.embed_positions.weight"][read : read + count]
        x = self._stock["decoder.embed_tokens.weight"][tokens].float() + places
        later = torch.full((count, read + count), -torch.inf, dtype=self._precision).triu(read + 1)
        for n in LAYERS:
            own, cross = (f"decoder.layers.{n}.{each}_attn" for each in ("self", "encoder"))
            normed = self._norm(x, f"{own}_layer_norm")
            memory.append(self._remembered(normed, own, past[n] if past else None))
            x = x + self._attend(normed, own, memory[n], later)
            x = x + self._attend(self._norm(x, f"{cross}_layer_norm"), cross, sound[0][n], sound[1])
            x = self._feed_forward(x, f"decoder.layers.{n}")
        return self._norm(x, "decoder.layer_norm"), memory

    def scores(self, states: Tensor) -> Tensor:
        return states.matmul(self._stock["decoder.embed_tokens.weight"].T).float().log_softmax(-1)
