"""The fitted weights: a few linear classifiers, called heads, over hashed features."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

from voice_mia.language.learned.lexicon import Lexicon

FILE = "reader.npz"


def hashed(feature: str) -> int:
    return zlib.crc32(feature.encode())


@dataclass(frozen=True)
class Head:
    labels: tuple[str, ...]
    keys: npt.NDArray[np.uint32]  # sorted
    weights: npt.NDArray[np.int8]  # a row for each key, in steps of `scale`
    scale: float
    bias: npt.NDArray[np.float32]

    def probabilities(self, features: Mapping[str, float]) -> dict[str, float]:
        wanted = np.fromiter(map(hashed, features), np.uint32, len(features))
        rows = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        amounts = np.fromiter(features.values(), np.float32, len(features)) * (self.keys[rows] == wanted)
        logits = self.scale * (amounts @ self.weights[rows]) + self.bias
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
                    tuple(file[f"{name}.labels"].tolist()),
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
            f"{name}.{part}": value for name, head in self.heads.items() for part, value in vars(head).items()
        }
        np.savez_compressed(
            path,
            heads=list(self.heads),
            vocabulary=sorted(self.vocabulary),
            lexicon=self.lexicon.entries,
            digest=self.digest,
            **arrays,
        )
