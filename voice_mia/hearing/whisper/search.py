"""One beam follows the grammar and another goes where it likes, both in the same batches.

All scores are log-probabilities over the full vocabulary, so a phrase that was not said scores low.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.whisper.network import Network, Sound
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.sound import Samples

GUIDED_WIDTH, FREE_WIDTH = 10, 3
GUIDED_DEPTH, FREE_DEPTH = 7.0, 2.0  # how far a path may fall behind the best finished one
BEHIND_THE_LEADER = 11.0
MOST_REMEMBERED = 5000  # texts


class Path(NamedTuple):
    score: float
    text: bytes
    squashed: str
    places: tuple[int, ...]  # of its tokens so far, in the decoder's memory
    token: int = 0  # the next one


class Transcript(NamedTuple):
    text: str
    squashed: str
    score: float
    tokens: int
    digits: str = ""  # what Whisper wrote, where `text` says which words those stood for

    @property
    def written(self) -> str:
        return self.digits or self.text


class Search:
    def __init__(
        self, network: Network, vocabulary: Vocabulary, sound: Sound, opening: Sequence[int]
    ) -> None:
        self._network, self._vocabulary, self._sound = network, vocabulary, sound
        self._opening = tuple(range(len(opening)))
        visible = [self._opening[: n + 1] for n in self._opening]
        self._first, self._past = network.decode(sound, network.no_past, opening, visible, self._opening[-1:])

    def transcripts(self, guide: Guide, most_tokens: int) -> list[Transcript]:
        paths, scores, past = [Path(0.0, b"", "", self._opening)], self._first.copy(), self._past
        done: list[Transcript] = []
        for length in range(most_tokens + 1):
            guided: list[Path] = []
            free: list[Path] = []
            for path, following in zip(paths, scores, strict=True):
                ended = path.score + float(following[self._vocabulary.end])
                done.append(
                    Transcript(path.text.decode(errors="ignore").strip(), path.squashed, ended, length)
                )
                self._extend(path, following[: self._vocabulary.end], guide, guided, free)
            best = max(transcript.score for transcript in done)
            floor = max(path.score for path in guided + free) - BEHIND_THE_LEADER
            paths = _best(guided, GUIDED_WIDTH, max(floor, best - GUIDED_DEPTH)) + _best(
                free, FREE_WIDTH, best - FREE_DEPTH
            )
            if not paths or length == most_tokens:
                break
            size = past[0].shape[2]
            paths = [path._replace(places=(*path.places, size + n)) for n, path in enumerate(paths)]
            tokens, visible = [path.token for path in paths], [path.places for path in paths]
            scores, past = self._network.decode(self._sound, past, tokens, visible, range(len(paths)))
        # A path that never ended is talk that ran on. Its last word keeps it from matching anything.
        cut_off = [
            Transcript(f"{p.text.decode(errors='ignore').strip()} etc", "", p.score, most_tokens)
            for p in paths
        ]
        return done + cut_off

    def _extend(
        self, path: Path, scores: Samples, guide: Guide, guided: list[Path], free: list[Path]
    ) -> None:
        vocabulary = self._vocabulary

        def longer(token: int) -> Path:
            squashed = path.squashed + (vocabulary.squashed[token] or "")
            return Path(
                path.score + float(scores[token]),
                path.text + vocabulary.pieces[token],
                squashed,
                path.places,
                token,
            )

        allowed = guide.following(path.squashed)
        guided += map(longer, allowed[np.argsort(-scores[allowed])[: 2 * GUIDED_WIDTH]].tolist())
        scores[allowed] = scores[vocabulary.not_speech] = -np.inf
        for _ in range(FREE_WIDTH):
            free.append(longer(int(scores.argmax())))
            scores[free[-1].token] = -np.inf

    def beginning_with(self, texts: Sequence[str]) -> list[float]:
        """The score of the utterance beginning with each text."""
        size = len(self._opening)
        tree: dict[tuple[int, ...], tuple[int, ...]] = {(): self._opening}
        encoded = [tuple(self._vocabulary.encode(f" {text}")) for text in texts]
        for tokens in encoded:
            for n in range(1, len(tokens)):
                tree.setdefault(tokens[:n], (*tree[tokens[: n - 1]], size + len(tree) - 1))
        branches = list(tree)[1:]
        scores: dict[tuple[int, ...], Samples] = {(): self._first[0]}
        if branches:
            last, visible = [branch[-1] for branch in branches], [tree[branch] for branch in branches]
            rows, _ = self._network.decode(self._sound, self._past, last, visible, range(len(branches)))
            scores |= dict(zip(branches, rows, strict=True))
        return [sum(float(scores[tokens[:n]][token]) for n, token in enumerate(tokens)) for tokens in encoded]


class Unheard:
    """A search in plain hiss, which shows what Whisper expects before it has heard anything."""

    def __init__(self, search: Search) -> None:
        self._search, self._known = search, dict[str, float]()

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        new = [text for text in texts if text not in self._known]
        self._known |= zip(new, self._search.beginning_with(new), strict=True)
        return {text: self._known[text] for text in texts}


def _best(paths: list[Path], width: int, floor: float) -> list[Path]:
    """The best paths, with those that differ only in case or leading space counted as one."""
    merged: dict[bytes, Path] = {}
    for path in sorted(paths, reverse=True):
        key = path.text.lower().strip()
        twin = merged.get(key)
        merged[key] = twin._replace(score=float(np.logaddexp(twin.score, path.score))) if twin else path
    return [path for path in sorted(merged.values(), reverse=True)[:width] if path.score > floor]
