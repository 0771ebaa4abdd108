"""The fitted weights: a few linear classifiers, called heads, over hashed features."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from voice_mia.language.learned.lexicon import Lexicon

FILE = "reader.npz"


def hashed(feature: str) -> int:
    return zlib.crc32(feature.encode())


class Head:
    def __init__(
        self,
        labels: Sequence[str],
        keys: npt.NDArray[np.uint32],
        weights: npt.NDArray[np.int8],
        scale: float,
        bias: npt.NDArray[np.float32],
    ) -> None:
        """`keys` is sorted, and `weights` has a row for each, in steps of `scale`. Most of them are zero."""
        self.labels, self.keys, self._scale, self._bias = tuple(labels), keys, scale, bias
        cells = np.flatnonzero(weights != 0)
        self._steps = weights.ravel()[cells]
        self._columns = (cells % len(labels)).astype(np.min_scalar_type(len(labels)))
        self._starts = np.searchsorted(cells, len(labels) * np.arange(len(keys) + 1)).astype(np.int32)

    def _weights(self, rows: npt.NDArray[np.intp]) -> npt.NDArray[np.int8]:
        sizes = self._starts[rows + 1] - self._starts[rows]
        cells = np.arange(sizes.sum()) + np.repeat(self._starts[rows + 1] - sizes.cumsum(), sizes)
        weights = np.zeros((len(rows), len(self.labels)), np.int8)
        weights[np.repeat(np.arange(len(rows)), sizes), self._columns[cells]] = self._steps[cells]
        return weights

    def as_stored(self) -> dict[str, Any]:
        weights = self._weights(np.arange(len(self.keys)))
        return {
            "labels": self.labels,
            "keys": self.keys,
            "weights": weights,
            "scale": self._scale,
            "bias": self._bias,
        }

    def probabilities(self, features: Mapping[str, float]) -> dict[str, float]:
        wanted = np.fromiter(map(hashed, features), np.uint32, len(features))
        rows = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        amounts = np.fromiter(features.values(), np.float32, len(features)) * (self.keys[rows] == wanted)
        logits = self._scale * (amounts @ self._weights(rows)) + self._bias
        odds = np.exp(logits - logits.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@dataclass(frozen=True)
class Heads:
    heads: Mapping[str, Head]
    vocabulary: frozenset[str]  # the words that the examples use more than once
    lexicon: Lexicon
    digest: str  # of what it was fitted to

    @classmethod
    def load(cls, path: Path) -> "Heads":
        with np.load(path) as file:
            heads = {
                name: Head(
                    file[f"{name}.labels"].tolist(),
                    file[f"{name}.keys"],
                    file[f"{name}.weights"],
                    float(file[f"{name}.scale"]),
                    file[f"{name}.bias"],
                )
                for name in file["heads"].tolist()
            }
            return cls(
                heads,
                frozenset(file["vocabulary"].tolist()),
                Lexicon(file["lexicon"].tolist()),
                str(file["digest"]),
            )

    def save(self, path: Path) -> None:
        arrays = {
            f"{name}.{part}": value
            for name, head in self.heads.items()
            for part, value in head.as_stored().items()
        }
        np.savez_compressed(
            path,
            heads=list(self.heads),
            vocabulary=sorted(self.vocabulary),
            lexicon=self.lexicon.entries,
            digest=self.digest,
            **arrays,
        )
