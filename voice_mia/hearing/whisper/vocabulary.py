"""Whisper's tokens, and which of them can continue a phrase of the grammar."""

import json
import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import AnyStr, Generic

import numpy as np
import numpy.typing as npt

from voice_mia.language.words import squash

_PIECES = re.compile(r"'s|'t|'re|'ve|'m|'ll|'d| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+")
_NOT_SPEECH = re.compile(r'["#()*+;<=>@\[\\\]^_`{|}~♪\n]')
LONGEST_TOKEN = 13
LONGEST_PROMPT = 200  # tokens; the model has places for 448 in all

Tokens = npt.NDArray[np.intp]


def convert(tokenizer: Path, target: Path) -> None:
    """Keep what we need of tokenizer.json, in a form that loads quickly."""
    data = json.loads(tokenizer.read_text(encoding="utf-8"))
    # Byte-level BPE writes printable bytes as themselves, and the others as the characters from U+0100 on.
    plain = [*range(33, 127), *range(161, 173), *range(174, 256)]
    as_byte = {256 + n: byte for n, byte in enumerate(sorted(set(range(256)) - set(plain)))}
    special = {
        token["content"]: token["id"] for token in data["added_tokens"] if not token["content"][2].isdigit()
    }
    ordered = sorted(data["model"]["vocab"], key=data["model"]["vocab"].get)[: special["<|endoftext|>"]]
    pieces = [piece.translate(as_byte) for piece in ordered]
    texts = [piece.encode("latin-1").decode(errors="replace") for piece in pieces]
    squashed = [None if _NOT_SPEECH.search(text) or not text.strip() else squash(text) for text in texts]
    target.write_text(
        json.dumps({"special": special, "pieces": pieces, "squashed": squashed}), encoding="utf-8"
    )


class Packed(Generic[AnyStr]):
    """Many short texts in one, as each would take sixty bytes more by itself."""

    def __init__(self, texts: Sequence[AnyStr]) -> None:
        self._joined: AnyStr = texts[0][:0].join(texts)
        self._starts = array("i", accumulate(map(len, texts), initial=0))

    def __getitem__(self, place: int) -> AnyStr:
        return self._joined[self._starts[place] : self._starts[place + 1]]


class Vocabulary:
    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_text(encoding="utf-8"))
        self.special: dict[str, int] = data["special"]
        self.start, self.end = self.special["<|startoftranscript|>"], self.special["<|endoftext|>"]
        self.no_speech = self.special["<|notimestamps|>"] - 1  # the models have different names for it
        pieces, squashed = [piece.encode("latin-1") for piece in data["pieces"]], data["squashed"]
        self.pieces, self.squashed = Packed(pieces), Packed[str]([text or "" for text in squashed])
        self.not_speech = np.array([token for token, text in enumerate(squashed) if text is None])
        spoken = (token for token, text in enumerate(squashed) if text is not None)
        self._by_letters = np.array(sorted(spoken, key=squashed.__getitem__), np.intp)
        self._by_bytes = array("i", sorted(range(len(pieces)), key=pieces.__getitem__))
        self.punctuation = [self._token(mark) for mark in (b",", b"-", b".", b"'", b"!", b"?", b"/", b"...")]

    def spelt(self, letters: str) -> Tokens:
        """In any case, and with any punctuation."""
        first, end = (
            find(self._by_letters, letters, key=self.squashed.__getitem__)
            for find in (bisect_left, bisect_right)
        )
        return self._by_letters[first:end]

    def encode(self, text: str) -> list[int]:
        """Byte-pair encoding. The libraries for it hold the vocabulary three more times."""
        return [token for word in _PIECES.findall(text) for token in self._merged(word.encode())]

    def _merged(self, word: bytes) -> list[int]:
        pieces = [bytes([byte]) for byte in word]
        while pairs := [
            (token, n)
            for n, pair in enumerate(pairwise(pieces))
            if (token := self._token(b"".join(pair))) >= 0
        ]:
            token, n = min(pairs)
            pieces[n : n + 2] = [self.pieces[token]]
        return [*map(self._token, pieces)]

    def _token(self, piece: bytes) -> int:
        """Or -1."""
        place = bisect_right(self._by_bytes, piece, key=self.pieces.__getitem__) - 1
        return self._by_bytes[place] if self.pieces[self._by_bytes[place]] == piece else -1

    def opening(self, language: str, prompt: str = "") -> list[int]:
        """The tokens before the first word."""
        before = (
            [self.special["<|startofprev|>"], *self.encode(f" {prompt}")[-LONGEST_PROMPT:]] if prompt else []
        )
        task = ("startoftranscript", language, "transcribe", "notimestamps")
        return before + [self.special[f"<|{name}|>"] for name in task]


class Guide:
    """The phrases as a tree over squashed text, which takes in every spelling and punctuation of each."""

    def __init__(self, vocabulary: Vocabulary, phrases: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        self.phrases: dict[str, str] = {}
        for phrase in phrases:
            self.phrases.setdefault(sys.intern(squash(phrase)), phrase)
        self._sorted = sorted(self.phrases)
        self._following: dict[str, Tokens] = {}
        self.following("")

    def following(self, said: str) -> Tokens:
        """The tokens that keep `said` the beginning of a phrase."""
        if said not in self._following:
            begun = self._sorted[bisect_left(self._sorted, said) : bisect_left(self._sorted, said + "\uffff")]
            if not begun:
                return np.zeros(0, np.intp)
            rests = {phrase[len(said) : len(said) + LONGEST_TOKEN] for phrase in begun}
            pieces = {rest[:n] for rest in rests for n in range(1, len(rest) + 1)}
            tokens = [token for piece in pieces for token in self._vocabulary.spelt(piece)]
            self._following[said] = np.array(
                sorted(tokens) + (self._vocabulary.punctuation if said else []), np.intp
            )
        return self._following[said]
