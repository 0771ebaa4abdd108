"""A second opinion: a small network that reads letters off the tuned encoder's frames.

Whisper's decoder hears what is usually said, completes half a phrase and skips what it can't place. The
speller was taught this game's words in noise, and has to account for every moment of the sound, so it errs
elsewhere. It is a CTC model (Graves and others, 2006). `script/fit hearing` trains it.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from voice_mia.hearing.mel import HOP
from voice_mia.hearing.whisper.network import Sound
from voice_mia.sound import Samples

BLANK = "-"  # CTC's
LETTERS = f"{BLANK}abcdefghijklmnopqrstuvwxyz"
DILATIONS = (1, 2, 1, 3)
SHORTLIST, PROPOSED = 60, 3  # phrases
LETTERS_AT_ONCE, FAINTEST = 5, -7.0  # more finds hardly a word, and slows the dictation
PLAINLY_SPELT = -4.0  # a score; lower tries the hasty search in vain more often, and mends fewer texts


def frames_of(sound: Sound, samples: int) -> Samples:
    """One for each 20 ms: what the decoder's last two layers get to see of it."""
    own = sound.mask[0] == 0  # the others stand for the silence after it
    values = np.concatenate([layer[:, own] for layer in sound.layers[-3::2]])
    count = 2 * moments_in(samples, values.shape[1])
    return values[:, :count].transpose(1, 0, 2).reshape(count, -1)


def moments_in(samples: int, frames: int) -> int:
    """Each is two frames."""
    return min(samples // (4 * HOP) + 2, frames // 2)


def encoded(letters: str) -> list[int]:
    return [LETTERS.index(letter) for letter in letters if letter in LETTERS[1:]]


class LetterScores:
    """The log-probability of each letter at each moment."""

    def __init__(self, scores: Samples) -> None:
        self._scores = scores - scores.max(axis=1, keepdims=True)
        self.vagueness = float(np.logaddexp.reduce(self._scores, axis=1).sum())  # of the likeliest letters
        best = scores.argmax(axis=1)
        self._nearest: list[tuple[str, float]] | None = None
        self.letters = "".join(LETTERS[n] for n in best[(np.diff(best, prepend=0) != 0) & (best != 0)])

    def moments(self) -> Iterator[dict[str, float]]:
        """The scores of the letters that are worth trying, and always the blank's."""
        likeliest = np.argsort(-self._scores, axis=1)[:, :LETTERS_AT_ONCE].tolist()
        for scores, letters in zip(self._scores.tolist(), likeliest, strict=True):
            yield {LETTERS[n]: scores[n] for n in (0, *letters) if scores[n] > FAINTEST or not n}

    def nearest(self, phrases: Mapping[str, str]) -> list[tuple[str, float]]:
        """The few that fit best, with their scores. `phrases` has them by their letters."""
        if self._nearest is None:  # one sound meets one set of phrases
            alike = process.extract(self.letters, list(phrases), scorer=fuzz.ratio, limit=SHORTLIST)
            scores = self.scores([letters for letters, *_ in alike if letters.isalpha()])
            best = sorted(scores, key=scores.__getitem__)[-PROPOSED:]
            self._nearest = [(phrases[each], scores[each]) for each in best]
        return self._nearest

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        """How well each string of letters fits the whole sound. The likeliest letters get about 0."""
        labels = [encoded(text) for text in texts]
        ends = np.array([2 * len(each) for each in labels], np.intp)
        states = np.zeros((len(labels), ends.max(initial=0) + 1), np.intp)  # letters, with blanks around them
        for row, each in zip(states, labels, strict=True):
            row[1 : 2 * len(each) : 2] = each
        may_skip = (states[:, 2:] != states[:, :-2]).astype(float)
        paths = np.zeros(states.shape)
        paths[:, 0] = 1
        for moment in np.exp(self._scores.astype(float)):
            before = paths.copy()
            paths[:, 1:] += before[:, :-1]
            paths[:, 2:] += before[:, :-2] * may_skip
            paths *= moment[states]
        rows = np.arange(len(labels))
        total = paths[rows, ends] + paths[rows, ends - 1] * (ends > 0)
        return dict(zip(texts, np.log(total + 1e-300).tolist(), strict=True))


class Speller:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored.files}

    def knows(self, language: str) -> bool:
        return f"language.{language}" in self._weights

    def spell(self, frames: Samples, language: str) -> LetterScores:
        weights = self._weights
        whitened = (frames - weights["mean"]) @ weights["whitening"]
        x = whitened.reshape(len(frames) // 2, -1) @ weights["first"] + weights[f"language.{language}"]
        for n, dilation in enumerate(DILATIONS):
            padded = np.pad(_normed(x), ((dilation, dilation), (0, 0)))
            around = np.hstack([padded[k * dilation :][: len(x)] for k in range(3)])
            x = x + np.maximum(around @ weights[f"layer{n}"] + weights[f"bias{n}"], 0)
        return LetterScores(_normed(x) @ weights["last"] + weights["letters"])


def _normed(x: Samples) -> Samples:
    return np.asarray((x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5))
