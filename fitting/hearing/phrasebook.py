"""Counts the phrasebook: trigrams, smoothed as by Kneser and Ney (1995)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np

from fitting.hearing import script
from material import examples, games
from voice_mia.game import dice
from voice_mia.hearing.whisper.phrasebook import (
    EDGE,
    KINDS,
    NAME,
    NUMBER,
    UNKNOWN,
    VALUE,
    Entry,
    entries_in,
    letters_of,
    packed,
)
from voice_mia.language import grammar
from voice_mia.language.words import split

DISCOUNT = 0.8
GAMES = 2  # times that their rows count, as they show how often each thing is said

Gram = tuple[int, ...]


def sentences(language: str) -> Iterator[str]:
    """None that the weights are fitted on, or the phrasebook would seem to know every sentence."""
    words = grammar.load(language)
    filling, titles = examples.Filling(words, Random(0)), {each.title for each in words.phrases}
    written = (each for each in examples.written(language) if not script.for_weighing(each.text))
    texts = [
        filling.fill(each.text, dice.VALUES[n % len(dice.VALUES)], 31, script.PLAYERS).text
        for n, each in enumerate((*written, *examples.from_the_grammar(words, titles)))
    ]
    texts += [
        row.words
        for game in games.to_fit_on(language)
        if not script.for_weighing(game.name)
        for row in game.rows
    ] * GAMES
    return map(words.in_words, texts)


def _of_a_kind(language: str) -> dict[str, Entry]:
    words, writer = grammar.load(language), script.Writer(language, "phrasebook")
    # One is more often a pronoun or an article.
    numbers = Counter({words.number_words(n)[0]: 10 if n <= 10 else 1 for n in range(101) if n != 1})
    values = Counter(writer.value(value) for value in dice.VALUES * 500)
    return {
        letters_of(text): Entry(text, token, math.log(count / counts.total()))
        for token, counts in ((NUMBER, numbers), (VALUE, values))
        for text, count in counts.items()
    }


def _names(language: str) -> set[str]:
    listed = grammar.load(language).words["names"]
    players = (name for game in games.written(language) for name in game.start.players)
    names = {*players, *script.PLAYERS, *listed["first"].split()}
    return set(map(letters_of, names)) - set(map(letters_of, listed["allowed"]))


def _words(texts: Iterable[str]) -> dict[str, str]:
    """Those that more than one sentence has, each with its usual spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in dict.fromkeys(texts):
        for n, word in enumerate(split(text)):
            spellings[word.key][word.raw if n else word.raw.lower()] += 1
    return {
        key: max(ways, key=ways.__getitem__)
        for key, ways in spellings.items()
        if key.isalpha() and ways.total() > 1
    }


def counted(language: str) -> dict[str, np.ndarray]:
    """The arrays, as `Phrasebook` loads them."""
    texts, entries, names = list(sentences(language)), _of_a_kind(language), _names(language)
    for key, word in _words(texts).items():
        if key not in names:
            entries.setdefault(key, Entry(word, KINDS.stop + len(entries)))
    known = dict.fromkeys(names, Entry("", NAME)) | entries
    scores, backoffs = _smoothed(
        [[EDGE, *(each.token for each in entries_in(text, known)), EDGE] for text in texts]
    )
    entries = {letters: each for letters, each in entries.items() if (each.token,) in scores}
    grams = sorted(scores, key=packed)
    written, tokens, shares = zip(*entries.values(), strict=True)
    return {
        "grams": np.array([*map(packed, grams)], np.int64),
        "scores": np.log([scores[each] for each in grams]).astype(np.float16),
        "backoffs": np.log([backoffs.get(each, 1.0) for each in grams]).astype(np.float16),
        "letters": np.array(list(entries)),
        "texts": np.array(written),
        "tokens": np.array(tokens, np.uint16),
        "shares": np.array(shares, np.float16),
    }


def _smoothed(texts: Sequence[Sequence[int]]) -> tuple[dict[Gram, float], dict[Gram, float]]:
    """The probability of each gram's last token, and what each history leaves to the shorter one."""
    three = Counter(tuple(text[n : n + 3]) for text in texts for n in range(len(text) - 2))
    # A shorter gram counts once for each word that it follows. Nothing comes before the first.
    two = Counter(gram[1:] for gram in three) + Counter(tuple(text[:2]) for text in texts)
    one = Counter(gram[1:] for gram in two) + Counter({(UNKNOWN,): 1})
    scores, backoffs = {gram: count / one.total() for gram, count in one.items()}, dict[Gram, float]()
    for counts, least in ((two, 1), (three, 2)):
        following: dict[Gram, Counter[Gram]] = defaultdict(Counter)
        for gram, count in counts.items():
            following[gram[:-1]][gram] = count
        for history, grams in following.items():
            own = {
                gram: (count - DISCOUNT) / grams.total() for gram, count in grams.items() if count >= least
            }
            backoffs[history] = 1 - sum(own.values())
            scores |= {gram: share + backoffs[history] * scores[gram[1:]] for gram, share in own.items()}
    return scores, backoffs
