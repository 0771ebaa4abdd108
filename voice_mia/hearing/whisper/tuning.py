"""A small change to one model's encoder, which makes it hear better across a noisy table.

It is the product of two thin matrices for each weight, and is added once, so it costs nothing in play.
`script/fit hearing` fits it.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from voice_mia.sound import Samples

WEIGHTS = Path(__file__).with_name("weights")
TUNING = WEIGHTS / "tuning.npz"
SPELLER = "speller.npz"  # beside the tuned encoder, as it can read no other


def speller_of(language: str) -> Path:
    return WEIGHTS / f"speller-{language}.npz"


def mark_of(model: Path) -> Samples:
    """A few of a converted model's weights, which tell it from any other."""
    return np.array(np.load(model / "embeddings.npy", mmap_mode="r")[0], np.float32)


def suits(model: Path, language: str) -> bool:
    """It has heard only some languages, and would do the others harm."""
    with np.load(TUNING) as tuning:
        return np.array_equal(tuning["model"], mark_of(model)) and f"kept.{language}" in tuning


def changes(language: str) -> Iterator[Samples]:
    """One for each weight of the encoder, in its graph's order. Each language keeps its own share of it."""
    with np.load(TUNING) as tuning:
        kept = np.float32(tuning[f"kept.{language}"])
        for n in range(sum(name.startswith("up.") for name in tuning)):
            yield kept * tuning[f"up.{n}"].astype(np.float32) @ tuning[f"down.{n}"].astype(np.float32)
