"""A folder of recorded calls, talk, rooms and noise. docs/hearing.md describes its layout."""

import csv
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

from voice_mia.hearing import recording
from voice_mia.sound import RATE, Frames, Samples, silence

CALL_GROUPS = ("numbers", "pairs", "words")
HELD_OUT = Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").splitlines()
SPEECH_LEVEL = 0.04
TALK_NOISE = 20  # dB below the speech

folder_argument = click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))


class Clip(NamedTuple):
    group: str
    expect: str  # a value, or "doubt"
    samples: Samples
    source: str = ""
    path: str = ""


def is_among(path: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)


def trimmed(samples: Samples) -> Samples:
    """Cut to the stretch that is within 30 dB of the peak, and a little more."""
    step = RATE // 100
    power = np.mean(np.square(samples[: len(samples) // step * step].reshape(-1, step)), axis=1)
    loud = np.flatnonzero(power > power.max() / 1000)
    return samples[max(0, loud[0] - 2) * step : (loud[-1] + 3) * step]


class Corpus:
    def __init__(
        self, folder: Path, language: str = "en", seed: int = 0, held_out: bool | None = None
    ) -> None:
        """With `held_out`, only the recordings that are kept from the hearing fit, or only the others."""
        try:
            with (folder / "manifest.tsv").open(encoding="utf-8-sig") as file:
                rows = csv.DictReader(file, delimiter="\t")
                self._rows = [row for row in rows if held_out in (None, is_among(row["path"], HELD_OUT))]
        except OSError as error:
            raise click.ClickException(f"{folder} has no manifest.tsv. See docs/hearing.md.") from error
        self._folder, self.language, self.random = folder, language, Random(seed)
        self.rooms, self.noises = self.clips("room"), self.clips("noise")

    def clips(self, *groups: str) -> list[Clip]:
        return [
            Clip(
                row["group"],
                row["expect"],
                np.concatenate([*recording.blocks(self._folder / row["path"])]),
                row.get("source", ""),
                row["path"],
            )
            for row in self._rows
            if row["group"] in groups
            and (row["language"] in (self.language, "-") or row["group"] in ("room", "noise"))
        ]

    def across_the_table(self, speech: Samples, room: Clip | None = None) -> Samples:
        """With a room's reverberation, and at one level."""
        response = (room or self.random.choice(self.rooms)).samples
        size = 1 << (len(speech) + len(response)).bit_length()
        heard = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(response, size))[
            : len(speech) + RATE // 2
        ]
        powers = np.mean(np.square(Frames(RATE // 50).cut(heard.astype(np.float32))), axis=1)
        return np.asarray(
            heard * SPEECH_LEVEL / np.sqrt(powers[powers > powers.max() / 1000].mean()), np.float32
        )

    def with_noise(self, speech: Samples, below: float, noise: Samples | None = None) -> Samples:
        noise = self.random.choice(self.noises).samples if noise is None else noise
        noise = noise.take(np.arange(len(speech)) + self.random.randrange(len(noise)), mode="wrap")
        return np.asarray(speech + noise * SPEECH_LEVEL / noise.std() / 10 ** (below / 20), np.float32)

    def call(self, clip: Clip, noise_below: float) -> Samples:
        return self.with_noise(np.pad(self.across_the_table(clip.samples), RATE // 2), noise_below)

    def talk(self, seconds: float) -> Iterator[Samples]:
        """Endless stretches of people talking in turn. Each clip comes up before any is repeated."""
        clips, stretch = self.clips("talk"), list[Samples]()
        while clips:
            for clip in self.random.sample(clips, len(clips)):
                stretch += [self.across_the_table(clip.samples), silence(self.random.uniform(0.3, 1.2))]
                if sum(map(len, stretch)) > seconds * RATE:
                    yield self.with_noise(np.concatenate(stretch), TALK_NOISE)
                    stretch = []
