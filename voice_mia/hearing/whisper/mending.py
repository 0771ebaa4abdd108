"""Puts a game phrase in the place of words that only sound like it, as "double fours" for "double pause"."""

import re
from collections.abc import Iterator

import numpy as np
from rapidfuzz import fuzz, process

from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.hearing.whisper.speller import LetterScores
from voice_mia.language.expectation import Expectation
from voice_mia.language.words import squash

LONGEST = 4  # words that one phrase may replace
# Percent of a phrase's letters. Lower finds more phrases in talk, and takes longer.
SPELT, ALIKE = 85, 60  # among the speller's, and in the words that it replaces
TRIED, KEPT = 24, 3  # by the speller, and then by Whisper
GAIN, LOSS = 1.0, 11.0  # the least in the speller's score, and the most in Whisper's

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def mended(
    heard: Transcript, spelling: LetterScores, search: Search, expectation: Expectation
) -> list[Transcript]:
    """The texts that the speller prefers to Whisper's, with Whisper's scores for them."""
    if not (variants := list(_variants(heard.text, spelling.letters, expectation))):
        return []
    texts, letters = [heard.text, *variants], expectation.sorter.spellings
    spelt = spelling.scores([each for text in texts for each in letters(text)])
    own, *others = (max(spelt[each] for each in letters(text)) for text in texts)
    better = sorted(
        (pair for pair in zip(others, variants, strict=True) if pair[0] > own + GAIN), reverse=True
    )
    if not (kept := [text for _, text in better[:KEPT]]):
        return []
    before, *scores = search.beginning_with([heard.text, *kept])
    return [
        Transcript(text, squash(text), heard.score + score - before, heard.tokens, mended=True)
        for text, score in zip(kept, scores, strict=True)
        if score > before - LOSS
    ]


def _variants(text: str, spelt: str, expectation: Expectation) -> Iterator[str]:
    words, calls = list(_WORD.finditer(text)), expectation.calls
    spans = [
        range(first.start(), last.end()) for n, first in enumerate(words) for last in words[n : n + LONGEST]
    ]
    said = [expectation.sorter.spellings(text[span.start : span.stop]) for span in spans]
    # "Sixteen" is never "sixty-one": a number that no call holds was not expected, so it was clearly said.
    in_calls = " ".join(calls)
    firm = [word for word in map(squash, expectation.exact) if len(word) > 3 and word not in in_calls]
    heard = {calls[letters].value for each in said for letters in each if letters in calls}
    found = process.extract(spelt, list(calls), scorer=fuzz.partial_ratio, score_cutoff=SPELT, limit=None)
    new = [letters for letters, *_ in found if calls[letters].value not in heard]
    alike = process.cdist([each[0] for each in said], new, scorer=fuzz.ratio, score_cutoff=ALIKE)
    alike[[any(word in each[0] for word in firm) for each in said]] = 0
    for place in np.argsort(-alike, axis=None)[: min(TRIED, np.count_nonzero(alike))].tolist():
        span, call = spans[place // len(new)], calls[new[place % len(new)]].text
        yield (
            text[: span.start]
            + (call.capitalize() if text[span.start].isupper() else call)
            + text[span.stop :]
        )
