"""One beam follows the grammar and another goes where it likes, both in the same batches.

All scores are log-probabilities over the full vocabulary, so a phrase that was not said scores low.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.whisper.network import Network, Sound, sliced
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.sound import Samples

MOST_REMEMBERED = 5000  # texts
# How many times over an unlikely end counts. Else the first words alone outscore any long, unsure sentence.
EARLY_END = 3
ROWS = 8  # at a time, as each has a score for the whole vocabulary
DEAD_PLACES = 32  # that are worth clearing away

Tokens = tuple[int, ...]


class Beam(NamedTuple):
    width: int
    depth: float  # how far a path may fall behind the best finished one
    behind: float = np.inf  # and behind the best unfinished one


class Beams(NamedTuple):
    guided: Beam
    free: Beam


THOROUGH = Beams(Beam(10, 7.0, 11.0), Beam(3, 2.0))
HASTY = Beams(Beam(3, 2.0, 3.0), Beam(1, 1.0, 1.0))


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
    mended: bool = False  # Whisper heard other words in a part of it

    @property
    def written(self) -> str:
        return self.digits or self.text


class Search:
    def __init__(
        self, network: Network, vocabulary: Vocabulary, sound: Sound, opening: "Sequence[int] | Search"
    ) -> None:
        """The `opening` is tokens, or a search that has read them, which saves a fifth of the time."""
        self._network, self._vocabulary, self._sound = network, vocabulary, sound
        self._opening: Sequence[int] = opening._opening if isinstance(opening, Search) else opening
        self._places, task = tuple(range(len(self._opening))), list(self._opening).index(vocabulary.start)
        self._past: list[Samples]
        read, past = (
            (task, sliced(opening._past, slice(task)))
            if isinstance(opening, Search)
            else (0, network.no_past)
        )
        visible = [self._places[: n + 1] for n in self._places[read:]]
        rows = task - read, len(visible) - 1
        scores, self._past = network.decode(sound, past, self._opening[read:], visible, rows)
        self.no_speech, self._first = float(scores[0, vocabulary.no_speech]), scores[1:]

    def transcripts(self, guide: Guide, most_tokens: int, beams: Beams) -> list[Transcript]:
        paths, scores, past = [Path(0.0, b"", "", self._places)], self._first.copy(), self._past
        done: list[Transcript] = []
        for length in range(most_tokens + 1):
            guided: list[Path] = []
            free: list[Path] = []
            for path, following in zip(paths, scores, strict=True):
                ending = float(following[self._vocabulary.end])
                ended = path.score + ending * (1 if path.squashed in guide.phrases else EARLY_END)
                done.append(
                    Transcript(path.text.decode(errors="ignore").strip(), path.squashed, ended, length)
                )
                self._extend(path, following[: self._vocabulary.end], guide, beams, guided, free)
            best = max(transcript.score for transcript in done)
            leader = max(path.score for path in guided + free)
            paths = _best(guided, beams.guided, best, leader) + _best(free, beams.free, best, leader)
            if not paths or length == most_tokens:
                break
            paths, past = _without_dead_ends(paths, past)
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
        self, path: Path, scores: Samples, guide: Guide, beams: Beams, guided: list[Path], free: list[Path]
    ) -> None:
        vocabulary = self._vocabulary

        def longer(token: int) -> Path:
            squashed = path.squashed + vocabulary.squashed[token]
            return Path(
                path.score + float(scores[token]),
                path.text + vocabulary.pieces[token],
                squashed,
                path.places,
                token,
            )

        allowed = guide.following(path.squashed)
        guided += map(longer, allowed[np.argsort(-scores[allowed])[: 2 * beams.guided.width]].tolist())
        scores[allowed] = scores[vocabulary.not_speech] = -np.inf
        for _ in range(beams.free.width):
            free.append(longer(int(scores.argmax())))
            scores[free[-1].token] = -np.inf

    def beginning_with(self, texts: Sequence[str], ended: bool = False) -> list[float]:
        """The score of the utterance beginning with each text, and perhaps ending there."""
        size = len(self._places)
        tree: dict[Tokens, tuple[int, ...]] = {(): self._places}
        encoded = [(*self._vocabulary.encode(f" {text}"), *[self._vocabulary.end] * ended) for text in texts]
        for tokens in encoded:
            for n in range(1, len(tokens)):
                tree.setdefault(tokens[:n], (*tree[tokens[: n - 1]], size + len(tree) - 1))
        branches = list(tree)[1:]
        scores = _of_the_wanted({(): self._first[0]}, encoded)
        past = self._past
        for first in range(0, len(branches), ROWS):
            some = branches[first : first + ROWS]
            last, visible = [branch[-1] for branch in some], [tree[branch] for branch in some]
            rows, past = self._network.decode(self._sound, past, last, visible, range(len(some)))
            scores |= _of_the_wanted(dict(zip(some, rows, strict=True)), encoded)
        return [sum(scores[tokens[: n + 1]] for n in range(len(tokens))) for tokens in encoded]


class Unheard:
    """A search in plain hiss, which shows what Whisper expects before it has heard anything."""

    def __init__(self, search: Search) -> None:
        self.search, self._known = search, dict[str, float]()

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        new = [text for text in texts if text not in self._known]
        self._known |= zip(new, self.search.beginning_with(new), strict=True)
        return {text: self._known[text] for text in texts}


def _without_dead_ends(paths: list[Path], past: list[Samples]) -> tuple[list[Path], list[Samples]]:
    """The decoder copies its whole memory at each step, and most of it is paths that were given up."""
    alive = sorted({place for path in paths for place in path.places})
    if past[0].shape[2] - len(alive) < DEAD_PLACES:
        return paths, past
    moved = {place: n for n, place in enumerate(alive)}
    return [each._replace(places=tuple(map(moved.__getitem__, each.places))) for each in paths], sliced(
        past, alive
    )


def _of_the_wanted(rows: Mapping[Tokens, Samples], texts: Sequence[Tokens]) -> dict[Tokens, float]:
    """The score of each beginning's last token, where `rows` has what follows the tokens before it."""
    beginnings = (tokens[: n + 1] for tokens in texts for n in range(len(tokens)))
    return {each: float(rows[each[:-1]][each[-1]]) for each in beginnings if each[:-1] in rows}


def _best(paths: list[Path], beam: Beam, finished: float, leader: float) -> list[Path]:
    """The best paths, with those that differ only in case or leading space counted as one."""
    merged: dict[bytes, Path] = {}
    for path in sorted(paths, reverse=True):
        key = path.text.lower().strip()
        twin = merged.get(key)
        merged[key] = twin._replace(score=float(np.logaddexp(twin.score, path.score))) if twin else path
    floor = max(finished - beam.depth, leader - beam.behind)
    return [path for path in sorted(merged.values(), reverse=True)[: beam.width] if path.score > floor]
