"""Runs the converted model.

Whisper was trained on 30-second windows, and grows unsure of itself on short ones. So only the utterance is
encoded, but every layer also attends to the rest of a full window of silence, which was encoded once at
conversion. Every STRIDE-th position of it is kept, with its weight raised to stand for the others.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from onnxruntime import InferenceSession

from voice_mia.hearing.mel import HOP
from voice_mia.hearing.onnx_session import session
from voice_mia.hearing.whisper.features import log_mel
from voice_mia.sound import Samples

HEAD = 64
FULL_WINDOW = 1500  # encoder positions, of 20 ms each
SHORTEST_WINDOW = 60
MARGIN = 10  # positions of real padding after the utterance
STRIDE, TUNED_STRIDE = 5, 20  # the tuned encoder has learnt to do with less
THREADS = min(4, os.cpu_count() or 1)
HIDDEN = np.float32(-1e9)


class Sound(NamedTuple):
    """An encoded utterance: the keys and values of each decoder layer, and their weights."""

    layers: list[Samples]
    mask: Samples


class Embeddings:
    """Read from the disk by the row, as they are a third of the model and a call needs few."""

    def __init__(self, path: Path) -> None:
        whole = np.load(path, mmap_mode="r")
        self._path, self._offset, self.width = path, whole.offset, int(whole.shape[1])

    def of(self, tokens: Sequence[int]) -> Samples:
        rows = np.empty((len(tokens), self.width), np.float16)
        with self._path.open("rb", buffering=0) as file:
            for row, token in zip(rows, tokens, strict=True):
                file.seek(self._offset + token * row.nbytes)
                file.readinto(row.data)
        return rows.astype(np.float32)


class Network:
    def __init__(
        self,
        folder: Path,
        tuned: Path | None = None,
        converting: bool = False,
        threads: int = THREADS,
        twin: Self | None = None,
    ) -> None:
        """The `tuned` encoder takes the place of the folder's own. A `twin` lends its decoder."""
        self._decoder: InferenceSession = twin._decoder if twin else session(folder / "decoder.onnx", threads)
        self._encoder = session(tuned or folder / "encoder.onnx", threads)
        self._embeddings = Embeddings(folder / "embeddings.npy")
        self._text_positions = np.load(folder / "text_positions.npy")
        self._sound_positions = np.load(folder / "sound_positions.npy", mmap_mode="r")
        layers = (len(self._decoder.get_outputs()) - 1) // 2
        self._own, self._cross = (
            [f"{cache}{n}.{half}" for n in range(layers) for half in ("keys", "values")]
            for cache in ("self", "cross")
        )
        heads = self._embeddings.width // HEAD
        self.no_past = [
            np.zeros((heads, HEAD, 0), np.float32),
            np.zeros((heads, 0, HEAD), np.float32),
        ] * layers
        self._stride = TUNED_STRIDE if tuned else STRIDE
        self._silence = [] if converting else silence_of(folder, self._stride)

    def _encode(self, samples: Samples, positions: int, earlier: list[Samples], wanted: list[str]) -> Sound:
        mask = np.zeros((1, earlier[0].shape[2] + positions), np.float32)
        silence = mask[0, :-positions]
        silence[:], silence[: -(-positions // self._stride)] = np.log(self._stride), HIDDEN
        inputs = {
            "mel": log_mel(samples, 2 * positions),
            "positions": self._sound_positions[:positions],
            "mask": mask,
        }
        inputs |= zip(self._own + self._cross, earlier, strict=True)
        return Sound(self._encoder.run([name.replace(".", ".all_") for name in wanted], inputs), mask)

    def encode(self, samples: Samples) -> Sound:
        return self._encode(samples, positions_for(len(samples)), self._silence, self._cross)

    def encode_full_window(self, samples: Samples) -> Sound:
        """As stock Whisper does."""
        return self._encode(samples, FULL_WINDOW, self.no_past * 2, self._cross)

    def encode_silence(self, after: Samples) -> list[Samples]:
        layers = self._encode(after, FULL_WINDOW, self.no_past * 2, self._own + self._cross).layers
        return sliced(layers, slice(STRIDE - 1, None, STRIDE))

    def decode(
        self,
        sound: Sound,
        past: list[Samples],
        tokens: Sequence[int],
        visible: Sequence[Sequence[int]],
        rows: Sequence[int],
    ) -> tuple[Samples, list[Samples]]:
        """Append tokens, each seeing only the listed places, its own included. Scores what follows `rows`."""
        mask = np.full((len(tokens), past[0].shape[2] + len(tokens)), HIDDEN)
        for row, places in zip(mask, visible, strict=True):
            row[list(places)] = 0
        embedded = self._embeddings.of(tokens) + self._text_positions[[len(each) - 1 for each in visible]]
        inputs = {
            "tokens": embedded,
            "mask": mask,
            "sound_mask": sound.mask,
            "rows": np.array(rows, np.int64),
        }
        inputs |= zip(self._own + self._cross, past + sound.layers, strict=True)
        *past, scores = self._decoder.run(None, inputs)
        return scores, past


def silence_of(folder: Path, stride: int) -> list[Samples]:
    every = stride // STRIDE
    with np.load(folder / "silence.npz") as stored:
        return sliced((stored[name] for name in stored.files), slice(every - 1, None, every))


def positions_for(samples: int) -> int:
    return min(FULL_WINDOW, max(SHORTEST_WINDOW, samples // (2 * HOP) + MARGIN))


def sliced(layers: Iterable[Samples], positions: slice | list[int]) -> list[Samples]:
    """Keys have their positions on the last axis, values on the middle one."""
    return [
        np.ascontiguousarray(x[:, positions] if n % 2 else x[:, :, positions]) for n, x in enumerate(layers)
    ]
