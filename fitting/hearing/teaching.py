"""Trains the speller, with PyTorch."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from fitting.hearing.lessons import Lesson
from voice_mia.hearing.whisper.speller import DILATIONS, LETTERS, encoded
from voice_mia.language.words import squash

KEPT, WIDTH = 256, 256  # directions of Whisper's frames, and the speller's own
EPOCHS, BATCH, LEARNING_RATE = 12, 24, 3e-3
QUICK_IN_16_BITS = torch.cpu.get_capabilities().get("avx512_bf16", False)


class Pupil(nn.Module):
    """`Speller.spell`, for batches."""

    def __init__(self, languages: Sequence[str]) -> None:
        super().__init__()
        self._languages = languages
        self.first = nn.Linear(2 * KEPT, WIDTH, bias=False)
        self.language = nn.Parameter(torch.zeros(len(languages), WIDTH))
        self.layers = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 3, dilation=n, padding=n) for n in DILATIONS)
        self.last = nn.Linear(WIDTH, len(LETTERS))

    def forward(self, frames: torch.Tensor, languages: torch.Tensor, inside: torch.Tensor) -> torch.Tensor:
        # Whole directions are dropped, so that none which only these voices have is relied on.
        frames = frames * functional.dropout(torch.ones(len(frames), 1, KEPT), 0.15)
        frames = frames + 0.5 * torch.randn_like(frames)
        x = self.first(frames.reshape(len(frames), -1, 2 * KEPT)) + self.language[languages, None]
        for layer in self.layers:
            normed = functional.layer_norm(x, [WIDTH]) * inside[..., None]
            x = x + functional.dropout(layer(normed.transpose(1, 2)).relu().transpose(1, 2), 0.1)
        return functional.log_softmax(self.last(functional.layer_norm(x, [WIDTH])).float(), -1)

    def loss(
        self, frames: torch.Tensor, moments: Sequence[int], languages: Sequence[str], texts: Sequence[str]
    ) -> torch.Tensor:
        lengths, labels = torch.tensor(moments), [encoded(squash(text)) for text in texts]
        with torch.autocast("cpu", enabled=QUICK_IN_16_BITS):
            inside = torch.arange(max(moments)) < lengths[:, None]
            scores = self(frames, torch.tensor([*map(self._languages.index, languages)]), inside)
        letters = torch.tensor([letter for each in labels for letter in each], dtype=torch.long)
        wanted = letters, lengths, torch.tensor([*map(len, labels)])
        return functional.ctc_loss(scores.transpose(0, 1), *wanted, reduction="sum", zero_infinity=True)

    def _as_stored(self) -> dict[str, torch.Tensor]:
        """Views of the parameters."""
        views = {"first": self.first.weight.T, "last": self.last.weight.T, "letters": self.last.bias}
        views |= {f"language.{code}": self.language[n] for n, code in enumerate(self._languages)}
        for n, layer in enumerate(self.layers):
            views |= {
                f"layer{n}": layer.get_parameter("weight").permute(2, 1, 0),
                f"bias{n}": layer.get_parameter("bias"),
            }
        return {name: each.detach() for name, each in views.items()}

    def weights(self) -> dict[str, np.ndarray]:
        """As `Speller` loads them."""
        return {
            name: (each.flatten(0, 1) if each.dim() > 2 else each).numpy().astype(np.float16)
            for name, each in self._as_stored().items()
        }

    @classmethod
    def of(cls, weights: Mapping[str, np.ndarray]) -> "Pupil":
        pupil = cls([name.removeprefix("language.") for name in weights if name.startswith("language.")])
        for name, view in pupil._as_stored().items():
            view.copy_(torch.from_numpy(weights[name]).reshape(view.shape))
        return pupil


def _whitening(lessons: Sequence[Lesson]) -> tuple[np.ndarray, np.ndarray]:
    frames = np.concatenate([each.frames[::5] for each in lessons[:3000]]).astype(np.float32)
    variances, directions = np.linalg.eigh(np.cov(frames.T, dtype=np.float32))
    # Only in part: the faint directions are mostly noise.
    scaled = directions[:, -KEPT:] / variances[-KEPT:] ** 0.35
    return frames.mean(axis=0), scaled / ((frames - frames.mean(axis=0)) @ scaled).std()


def teach(lessons: Sequence[Lesson], report: Callable[[str], object]) -> dict[str, np.ndarray]:
    """The weights, as `Speller` loads them."""
    torch.set_num_threads(1)  # with more than OpenMP allows, the gradients hold rubbish
    torch.manual_seed(0)
    random, languages = np.random.default_rng(0), sorted({each.language for each in lessons})
    mean, whitening = _whitening(lessons)
    frames = [torch.from_numpy((each.frames - mean) @ whitening) for each in lessons]
    pupil, steps = Pupil(languages), len(lessons) // BATCH
    optimiser = torch.optim.AdamW(pupil.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, EPOCHS * steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        by_length, total = np.argsort([len(each) + random.uniform(0, 10) for each in frames]), 0.0
        for step in random.permutation(steps):
            batch = by_length[step * BATCH :][:BATCH]
            padded = nn.utils.rnn.pad_sequence([frames[n] for n in batch], batch_first=True)
            spoken_in, texts, _ = zip(*(lessons[n] for n in batch), strict=True)
            loss = pupil.loss(padded, [len(frames[n]) // 2 for n in batch], spoken_in, texts) / BATCH
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(pupil.parameters(), 20)
            optimiser.step()
            schedule.step()
            total += loss.item() / steps
        report(f"epoch {epoch + 1} of {EPOCHS}: loss {total:.2f}")
    return {"mean": mean.astype(np.float16), "whitening": whitening.astype(np.float16), **pupil.weights()}
