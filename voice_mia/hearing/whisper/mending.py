"""Puts the table's words in the place of those that only sound like them, as "fours" for "pause"."""

import re
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from voice_mia.hearing.whisper.dictation import Dictation
from voice_mia.hearing.whisper.phrasebook import Phrasebook, letters_of
from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.hearing.whisper.speller import PLAINLY_SPELT, LetterScores
from voice_mia.language.expectation import Expectation
from voice_mia.language.words import keys, split, squash

DICTATED, KEPT = 5, 3  # texts; the reader takes a millisecond for one, and Whisper ten
ALIKE = 0.5  # of their words; with fewer, no piece of one sentence fits into the other
FOR_DIGITS = 5.0  # the most that a text's score gains, where Whisper would write its numbers in digits
LONG_NUMBER = re.compile(r"\d[:.,]?\d[:.,]?\d")

Edit = tuple[range, range]
"""The places of some written words, and of the dictated ones for them."""


def mended(
    heard: Transcript,
    spelling: LetterScores,
    phrasebook: Phrasebook,
    search: Search,
    expectation: Expectation,
) -> list[Transcript]:
    """The likeliest dictated sentence, and one for each other meaning, with Whisper's scores for them."""
    if not _worth_mending(heard, spelling, expectation):
        return []
    sorter = expectation.sorter
    written = sorter.in_words(heard.text)
    if not (dictated := Dictation(phrasebook, expectation.names, written).sentences(spelling, DICTATED)):
        return []
    best, *others = (Splice(written, words) for words in dictated)

    def meaning(text: str) -> Hashable:
        return sorter.fit(text).meaning, sorter.fit(text).values

    # The speller also slips in words that don't matter, and Whisper would hold those against the whole.
    rivals: dict[Hashable, str] = {}
    for text in (*best.one_edit_at_a_time(), *(each.whole for each in others)):
        rivals.setdefault(meaning(text), text)
    rivals.pop(meaning(heard.text), None)
    found = {letters_of(text): text for text in (best.whole, *rivals.values())}
    firm = _firm_words(written, phrasebook, expectation)
    texts = [text for key, text in found.items() if key != letters_of(written) and firm <= set(keys(text))]
    if not (texts := texts[:KEPT]):
        return []
    in_words, *scores = search.beginning_with([written, *texts], ended=True)
    gain = min(heard.score - in_words, FOR_DIGITS)
    return [
        Transcript(text, squash(text), min(heard.score, score + gain), heard.tokens, mended=True)
        for text, score in zip(texts, scores, strict=True)
    ]


def _worth_mending(heard: Transcript, spelling: LetterScores, expectation: Expectation) -> bool:
    """A part is of use only as a plain call, and neither a new name nor a price is in any phrasebook."""
    if expectation.part or expectation.free_speech or LONG_NUMBER.search(heard.text):
        return False
    return max(spelling.scores(expectation.sorter.spellings(heard.text)).values()) < PLAINLY_SPELT


def _firm_words(written: str, phrasebook: Phrasebook, expectation: Expectation) -> set[str]:
    """A number or a negation that no value holds was clearly said: sixteen is never sixty-four."""
    exact = {word for word in keys(written) if len(word) > 3}.intersection(map(squash, expectation.exact))
    return {word for word in exact if word not in phrasebook.values}


class Splice:
    """Dictated words in a written text, which keeps its own spelling and punctuation around them."""

    def __init__(self, written: str, dictated: Sequence[str]) -> None:
        self._old, self._new = split(written), split(" ".join(dictated))
        self._stop = written[-1] if written.endswith(("?", "!")) else "."
        matcher = SequenceMatcher(None, [each.key for each in self._old], [each.key for each in self._new])
        self._alike = matcher.ratio() >= ALIKE
        self._edits = [
            (range(a, b), range(c, d)) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal"
        ]

    @property
    def whole(self) -> str:
        return self._with(self._edits)

    def one_edit_at_a_time(self) -> Iterator[str]:
        return (self._with([edit]) for edit in self._edits if self._alike and edit[1])

    def _with(self, edits: Sequence[Edit]) -> str:
        pieces = [(word.gap or " ") + word.raw for word in self._old]
        for old, new in reversed(edits):
            gap = (old and self._old[old.start].gap) or " "
            pieces[old.start : old.stop] = [gap + " ".join(self._new[n].raw for n in new)] if new else []
        text = "".join(pieces).lstrip(" ,.!?-")
        return text[:1].upper() + text[1:] + self._stop
