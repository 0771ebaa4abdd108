"""Whisper writes "46" for both "forty-six" and "four six". Scoring the words tells which was said."""

import numpy as np

from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.language.expectation import Digits

WORD_CLEARLY_BETTER = 1.0  # how much "forty-six" must beat "four six" by, for "46" to be the word


def told_apart(transcripts: list[Transcript], digits: Digits, search: Search) -> list[Transcript]:
    best = max(transcript.score for transcript in transcripts)
    written = [t for t in transcripts if t.squashed == digits.digits and digits.digits in t.text]
    if all(transcript.score < best - 4 for transcript in written):
        return transcripts
    as_number, as_dice = (
        sorted(
            {
                spelling
                for joint in joints
                for t in [text.replace(" ", joint)]
                for spelling in (t, t.capitalize())
            }
        )
        for text, joints in ((digits.number, (" ", "-")), (digits.dice, (" ", "-", ", ")))
    )
    scores = search.beginning_with(as_number + as_dice)
    lead = np.logaddexp.reduce(scores[: len(as_number)]) - np.logaddexp.reduce(scores[len(as_number) :])
    word = float(lead) - WORD_CLEARLY_BETTER
    rest = [transcript for transcript in transcripts if transcript not in written]
    for text, odds in ((digits.number, word), (digits.dice, -word)):
        share = -float(np.logaddexp(0, -odds))
        rest += [Transcript(text, text.replace(" ", ""), t.score + share, t.tokens, t.text) for t in written]
    return rest
