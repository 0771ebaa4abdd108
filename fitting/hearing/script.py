"""Who says what. No voice that teaches the speller is used to weigh it, or in a benchmark."""

import hashlib
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

from material import examples, games
from material.voices import Saying
from voice_mia.game.dice import VALUES, value_of
from voice_mia.game.state import Phase
from voice_mia.language import grammar

ON_THE_DICE = {n for n in range(100) if value_of(*divmod(n, 10)) in VALUES}
PLAYERS = ("Priya", "Jonas", "Kate")
YES = {"en": "yes", "de": "ja"}
DOUBT = {"en": "I doubt it", "de": "glaub ich nicht"}
SOMEBODY_LEAVES = {"en": "Referee, he is leaving", "de": "Schiri, er geht nach Hause"}
REQUESTS = ("undo", "set_turn", "set_lives", "charge", "refund", "join", "leave", "swap", "pause", "rules")
CURT, SHORT, LONG = 3, 6, 10  # words
QUERIES = ("score", "whose_turn", "to_beat")

_DATA = tomllib.loads(Path(__file__).with_name("sayings.toml").read_text(encoding="utf-8"))
KOKORO, PLAN = _DATA["kokoro"], _DATA["plan"]
TEACHERS = {
    "en": [
        *(f"espeak:mb-{name}" for name in ("en1", "us1", "us2", "us3", "de4-en", "de5-en")),
        *("pico:en-US", "pico:en-GB") * 2,
        *("espeak:en-us+m3", "espeak:en-gb-scotland+f2"),
    ],
    "de": [*(f"espeak:mb-de{n}" for n in (1, 2, 3, 4, 5, 6, 8)), "pico:de-DE", "pico:de-DE", "espeak:de+m3"],
}
STRANGERS = {
    "en": ["piper:en_US-ljspeech-medium", "piper:en_US-john-medium"],
    "de": ["espeak:mb-de7", "espeak:mb-de7", "piper:en_US-john-medium"],
}


@cache
def _examples(language: str, label: str, to_weigh: bool) -> list[str]:
    """Those without names and digits, in an order that adding one hardly changes."""
    found = (each.text for each in examples.written(language) if (each.label, each.context) == (label, ""))
    spoken = (text for text in found if not re.search(r"[{\d]", text.replace("{value}", "")))
    return sorted((text for text in spoken if for_weighing(text) == to_weigh), key=_shuffled)


@cache
def _rows(language: str, to_weigh: bool) -> dict[str, list[str]]:
    """What is said in the games in players' own words, by whether it is talk, a call or the dice."""
    words, found = grammar.load(language), defaultdict[str, set[str]](set)
    for game in (each for each in games.to_fit_on(language) if for_weighing(each.name) == to_weigh):
        for row in (each for each in game.rows if 1 < len(each.words.split()) <= LONG):
            text = words.in_words(row.words)
            for player, ours in zip(game.start.players * to_weigh, cycle(PLAYERS)):
                text = re.sub(rf"\b{re.escape(player)}\b", ours, text)
            lifted = row.before.state.phase is Phase.REVEAL
            found["remark" if not row.moves_the_game else "dice" if lifted else "move"].add(text)
    return {kind: sorted(texts, key=_shuffled) for kind, texts in found.items()}


@cache
def _short(language: str, labels: tuple[str, ...]) -> list[str]:
    phrases = examples.from_the_grammar(grammar.load(language), {*REQUESTS, *QUERIES})
    written = (*examples.written(language), *phrases)
    return [each.text for each in written if each.label in labels and len(each.text.split()) < 8]


def for_weighing(text: str) -> bool:
    """Neither the speller nor the phrasebook ever meets these sentences and games."""
    return _shuffled(text)[-1] % 8 == 0


def _shuffled(text: str) -> bytes:
    return hashlib.sha1(text.encode()).digest()


class Writer:
    """Thinks of things to say."""

    def __init__(self, language: str, seed: str, to_weigh: bool = False, skip: int = 0) -> None:
        """It begins `skip` sentences into each kind."""
        self.random, self._language, self._to_weigh = Random(seed), language, to_weigh
        self._sayings: dict[str, list[str]] = _DATA[language]
        self._number: Callable[[int], str] = lambda n: grammar.load(language).number_words(n)[0]
        self._used = Counter[str]()
        self._skip = skip

    def value(self, value: int = 0) -> str:
        value = value or self.random.choice(sorted(VALUES))
        high, low = divmod(value, 10)
        special = self._sayings["meier"] if value == 21 else self._sayings["doubles"] if high == low else []
        return self.random.choice(self._sayings["values"] + special).format(
            number=self._number(value),
            high=self._number(high),
            low=self._number(low),
            die=self._number(high),
            dice=self._sayings["dice"][high - 1],
        )

    def call(self) -> str:
        kind = self.random.choices(("", "doubts", "meier"), (82, 13, 5))[0]
        return self.random.choice(self._sayings[kind]) if kind else self.value()

    def other(self) -> str:
        """An answer, a request or a rarer call."""
        return self.random.choice(self._sayings["others"])

    def near_miss(self) -> str:
        pick = self.random.randrange
        number = pick(100)
        while number in ON_THE_DICE:
            number = pick(100)
        digits = [self._number(pick(1, 7)), self._number(self.random.choice((0, 7, 8, 9)))]
        word = self.random.choice(self._sayings["near_misses"])
        return self.random.choice(
            (self._number(number), self._number(pick(11)), " ".join(digits[:: pick(2) * 2 - 1]), word, word)
        )

    def sentence(self, section: str) -> str:
        text = self._next(section, _examples(self._language, section, self._to_weigh))
        return re.sub("{value}", lambda _: self.value(), text)

    def _next(self, kind: str, texts: Sequence[str]) -> str:
        self._used[kind] += 1
        return texts[(self._skip + self._used[kind]) % len(texts)]

    def _row(self, kind: str) -> str:
        return self._next(kind, _rows(self._language, self._to_weigh)[kind])

    def move(self) -> str:
        return self._row("move")

    def dice(self) -> str:
        return self._row("dice")

    def remark(self) -> str:
        return self._row("remark")

    def any_of(self, shares: Mapping[str, int]) -> tuple[str, str]:
        """A kind of saying, which is one of these methods, and its text."""
        kind = self.random.choices(list(shares), list(shares.values()))[0]
        return kind, getattr(self, kind)()

    def _filled(self, labels: tuple[str, ...]) -> str:
        words, salt = grammar.load(self._language), str(self.random.random())
        text = min(_short(self._language, labels), key=lambda each: _shuffled(salt + each))
        anybody = Random(salt).sample(words.words["names"]["first"].split(), len(PLAYERS))
        players = PLAYERS if self._to_weigh else tuple(anybody)
        return examples.Filling(words, Random(salt)).fill(text, 54, 31, players).text

    def request(self) -> str:
        return f"{grammar.load(self._language).wake[0]}, {self._filled(REQUESTS + QUERIES)}"

    def names(self) -> str:
        return self._filled(("names",))

    def rules(self) -> str:
        return self._filled(("rules", "go_on", "go_on:plain"))

    def banter(self) -> str:
        return self.sentence(self.random.choice(("claim", "claim", "doubt")))

    def short_banter(self) -> str:
        return next(text for text in iter(self.banter, None) if len(text.split()) <= SHORT)

    def curt_doubt(self) -> str:
        doubts = iter(lambda: self.sentence("doubt"), None)
        return next(text for text in doubts if len(text.split()) <= CURT)

    def talk(self) -> str:
        return self.sentence("talk")

    def few_words(self) -> str:
        words = self.sentence(self.random.choice(("claim", "doubt", "talk", "talk"))).split()
        start = self.random.randrange(max(1, len(words) - 2))
        return " ".join(words[start : start + self.random.randint(2, 5)]).strip(",?")


def teaching(language: str) -> Iterator[Saying]:
    """For the speller. Kokoro takes fifty times as long as the others."""
    writer = Writer(language, "teaching")
    random, everybody = writer.random, KOKORO["teachers"] + KOKORO["accents"]
    plain, by_kokoro = PLAN["teaching"], PLAN["teaching by kokoro"][language]
    for take in range(sum(by_kokoro.values())):
        blend = {random.choice(KOKORO["teachers"]), random.choice(everybody)}
        voice = random.choice(everybody) if take % 3 == 0 else "+".join(sorted(blend))
        yield Saying(f"kokoro:{voice}", language, writer.any_of(by_kokoro)[1], take)
    for take in range(sum(plain.values())):
        yield Saying(random.choice(TEACHERS[language]), language, writer.any_of(plain)[1], take)


def tuning(language: str) -> Iterator[Saying]:
    """For the encoder, beside the speller's. It could learn so few sentences by heart."""
    writer, weighed = (
        Writer(language, "tuning", skip=max(PLAN["teaching"].values())),
        {saying.text for _, saying in weighing(language)},
    )
    for take in range(sum(PLAN["tuning"].values())):
        if (text := writer.any_of(PLAN["tuning"])[1]) not in weighed:
            yield Saying(writer.random.choice(TEACHERS[language]), language, text, take)


def weighing(language: str) -> Iterator[tuple[str, Saying]]:
    """For the weights, each with its kind."""
    writer = Writer(language, "weighing", to_weigh=True)
    for plan in PLAN["weighing"]:
        for take in range(sum(plan.values())):
            kind, text = writer.any_of(plan)
            yield kind, Saying(_stranger(language, take, writer.random), language, text, take)


def answers_to_who(language: str) -> Iterator[Saying]:
    """The speller knows no names, so the weights must learn not to hold that against them."""
    writer = Writer(language, "who", to_weigh=True)
    for take in range(90):
        text = writer.random.choice(PLAYERS) if take % 3 else writer.near_miss()
        yield Saying(writer.random.choice(STRANGERS[language]), language, text, take)


def other_numbers(language: str) -> Iterator[Saying]:
    """Those that no dice show. The teens come most often, as they sound most like a call."""
    random, words = Random(f"other numbers {language}"), grammar.load(language)
    others, teens = [n for n in range(10, 100) if n not in ON_THE_DICE], [*range(13, 20)]
    for take, number in enumerate(others + teens * 7):
        yield Saying(_stranger(language, take, random), language, words.number_words(number)[0], take)


def _stranger(language: str, take: int, random: Random) -> str:
    kokoro = f"kokoro:{random.choice(KOKORO['strangers'])}"
    return kokoro if take % 2 else random.choice(STRANGERS[language])


def to_teach() -> Iterator[Saying]:
    """The quick voices come first, so that a missing one shows at once."""
    sayings = (saying for language in TEACHERS for saying in (*teaching(language), *tuning(language)))
    return iter(sorted(sayings, key=lambda each: each.voice.startswith("kokoro")))


def to_weigh() -> Iterator[Saying]:
    for language in TEACHERS:
        yield from answers_to_who(language)
        yield from other_numbers(language)
        yield from (saying for _, saying in weighing(language))
