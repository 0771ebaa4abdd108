"""Turns the examples and the games into lessons for each head: amid other words, and unpunctuated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from material import examples, games
from material.examples import Example, Filling, unpunctuated, written_down
from material.games import Game, Row
from voice_mia.game import dice
from voice_mia.language import templates
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.features import Describer, Features
from voice_mia.language.learned.lexicon import Lexicon
from voice_mia.language.learned.purposes import (
    DIE,
    MOMENT,
    OTHER_QUESTION,
    PLAY,
    QUERY,
    REQUEST,
    SEQUEL,
    TALK,
    is_call,
    is_query,
    sort_of_talk,
)
from voice_mia.language.learned.tokens import Mention, Token, Tokeniser
from voice_mia.language.names import Names
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.words import fold, keys, places, split
from voice_mia.messages import intents
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import FIGURE, moment

ROLE = "role"
SHORT_ASIDE = 5  # words
ANSWERS = ("yes", "no", "hush:never_mind")
FEWEST_GAMES = 3  # for a word of theirs to count as known
REPLIES = {FIGURE: FIGURE, "words": TALK}  # by an example's context
# Assumptions. By whether each of two rows is talk: a call mostly waits for the cup, and for its reply.
JOINED = {(True, True): 0.4, (True, False): 0.1, (False, True): 0.1}
LABELS = {
    games.TALK: TALK,
    "low": "claim",
    "dice": "reveal",
    "true": "reveal:true",
    "lie": "reveal:lie",
    "doubt, dice": "doubt:dice",
    "doubt, true": "doubt:true",
    "doubt, lie": "doubt:lie",
    "show": "show_it",
}
"""By the kind of a game's row, where that is not the label itself."""


class Lesson(NamedTuple):
    head: str
    label: str
    features: Features
    game: str = ""  # that it comes from
    example: str = ""  # or else this


class Use(NamedTuple):
    """One way to learn from an example."""

    head: str
    label: str
    copies: float
    addressed: float = 0.0  # how often


class Teacher:
    def __init__(self, grammar: Grammar, every: int = 1) -> None:
        """With `every`, only so many examples give lessons."""
        self._grammar, self._random = grammar, Random(0)
        written = list(examples.written(grammar.code))
        self._answered = [each for each in written if each.context in REPLIES][::every]
        written = [each for each in written if each.context not in REPLIES]
        self._examples = [*written, *examples.from_the_grammar(grammar, {each.label for each in written})]
        counts = Counter(
            key for each in self._examples for key in set(keys(re.sub(r"\{\w+\}", "", each.text)))
        )
        # Words that occur once stand in for those that a real table will bring.
        self.vocabulary = frozenset(key for key, count in counts.items() if count > 1) | grammar.vocabulary
        self.lexicon = _lexicon(self._examples, grammar)
        self._games = games.to_fit_on(grammar.code)
        self.vocabulary |= _common_words(self._games)
        self._examples, self._games = self._examples[::every], self._games[::every]
        self._in_setup = {
            label
            for label in {each.label for each in written}
            if issubclass(intents.KINDS.get(label.partition(":")[0], object), intents.FOR_A_GAME)
        }
        self._namesakes = namesakes(grammar)
        names = Names(grammar)
        slots = Slots(grammar, names, RuleWordings(grammar, self.vocabulary))
        self._tokeniser, self._describer = (
            Tokeniser(grammar, names, slots, self.vocabulary),
            Describer(grammar),
        )
        self._filling = Filling(grammar, self._random)
        self._question_openings = grammar.listed("asking") | grammar.listed("polite")
        self._fillers = sorted(grammar.words["fillers"])
        talk = (
            each.text for each in written if each.label == TALK and not each.context and "{" not in each.text
        )
        clauses = (part.strip() for text in talk for part in re.split(r"[,.!?]", text))
        self._asides = sorted(
            {text for text in clauses if 0 < len(keys(text)) <= SHORT_ASIDE and self._neutral(text)}
        )

    def _neutral(self, text: str) -> bool:
        tokens = self._tokeniser.tokens(split(text), Listening(frozenset()))
        return not any(token.number for token in tokens)

    def lessons(self) -> Iterator[Lesson]:
        for example in self._examples:
            for use in self._uses(example):
                for copy in range(int(use.copies + self._random.random())):
                    yield from (
                        each._replace(example=example.text) for each in self._lessons(example, use, copy)
                    )
        for game in self._games:
            yield from self._from_a_game(game)
        for game in self._games:
            yield from self._joined(game)
        for example in self._answered:
            yield from self._with_its_reply(example)
        yield from self.of_talk()

    def _from_a_game(self, game: Game) -> Iterator[Lesson]:
        random = self._random
        renamed = game.with_a_player_called(random.choice(self._namesakes))
        for row, other in zip(game.rows, renamed.rows, strict=True):
            if row.speaker in game.computers:
                continue
            yield from self._from_a_row(game, row, row.words)
            yield from self._from_a_row(game, row, unpunctuated(row.words)) if random.random() < 0.5 else ()
            if other.words != row.words or row.value == dice.MEIER:
                yield from self._from_a_row(renamed, other, other.words)

    def _joined(self, game: Game) -> Iterator[Lesson]:
        """Where nobody waits, the ear hands on two speakers' words as one utterance."""
        for row, following in pairwise(game.rows):
            talk = row.kind == games.TALK, following.kind == games.TALK
            people = {row.speaker, following.speaker}.isdisjoint(game.computers)
            if people and self._random.random() < JOINED.get(talk, 0):
                text = written_down(f"{row.words} {following.words}", self._random)
                yield from self._from_a_row(game, following if talk[0] else row, text)

    def of_talk(self) -> Iterator[Lesson]:
        for game in self._games:
            for row, following in pairwise(game.rows):
                if row.kind == games.TALK and not row.before.state.over:
                    features = self._described(game, written_down(row.words, self._random))[0]
                    yield Lesson(MOMENT, moment(row.before.state, row.speaker), features, game.name)
                    if following.kind == games.TALK:
                        sequel = sort_of_talk(self._described(game, following.words)[1])
                        yield Lesson(SEQUEL, sequel, features, game.name)
                    elif following.kind in ("claim", "doubt"):
                        yield Lesson(SEQUEL, following.kind, features, game.name)

    def _with_its_reply(self, example: Example) -> Iterator[Lesson]:
        """Of a remark that is answered with a figure, or in words."""
        random, game = self._random, self._random.choice(self._games)

        def described(template: str) -> Features:
            filled = self._filling.fill(template, random.choice(dice.MIXED), None, game.start.players)
            return self._described(game, written_down(filled.text, random))[0]

        yield Lesson(SEQUEL, REPLIES[example.context], described(example.text), example=example.text)
        if example.context == FIGURE:
            yield Lesson(PLAY, TALK, described(f"{example.text} {{value}}."), example=example.text)

    def _described(self, game: Game, text: str) -> tuple[Features, list[Token]]:
        listening = Listening(frozenset({Scope.GAME}), game.start.rules, game.start.players)
        tokens = self._tokeniser.tokens(
            self._grammar.in_standard_spelling(split(text), listening.names), listening
        )
        return self._describer.sentence(tokens, text.endswith("?"), listening), tokens

    def _from_a_row(self, game: Game, row: Row, text: str) -> Iterator[Lesson]:
        features, tokens = self._described(game, text)
        label, numbers = (
            LABELS.get(row.kind, row.kind.replace(" ", "_")),
            [t.number for t in tokens if t.number],
        )
        label = DIE if label == "reveal" and len(numbers) == 1 and numbers[0] <= 6 else label
        yield Lesson(PLAY, label, features, game.name)
        if self._random.random() < 0.3:
            yield Lesson(Scope.ANSWER, TALK, features, game.name)
        if is_call(label):
            whole = any(token.mention is Mention.VALUE and token.number == row.value for token in tokens)
            pips = () if whole or not row.value else divmod(row.value, 10)
            roles = {token.start: "value" for token in tokens if whole and token.number == row.value}
            roles |= {token.start: "die" for token in tokens if token.number in pips}
            yield from (each._replace(game=game.name) for each in self._roles(tokens, roles, label))

    def _uses(self, example: Example) -> Iterator[Use]:
        label, context = example.label, example.context
        kind = intents.KINDS.get(label.partition(":")[0], intents.Intent)
        if label == TALK:
            yield Use(PLAY, TALK, 1 if context in ("setup", "answer") else 1.5, 0.02)
            yield Use(Scope.SETUP, TALK, 4 if context == "setup" else 0.3)
            yield Use(REQUEST, "unknown", 0.1, 0.3)
            yield Use(Scope.ANSWER, TALK, 4 if context == "answer" else 0.4)
        elif label in ANSWERS:
            yield Use(Scope.ANSWER, label, 5, 0.1)
            yield Use(Scope.SETUP, label if label != "hush:never_mind" else TALK, 1.2)
            if label == "hush:never_mind":
                yield from self._request_uses(label, 1.0)
            elif label == "yes":
                yield Use(PLAY, TALK, 0.2)
        elif label == DIE or is_call(label):
            correction = label == "correct"
            yield Use(PLAY, label.replace("lifted", "reveal"), 2, 0.25 if correction else 0.04)
            yield Use(Scope.ANSWER, TALK, 1 if correction else 0.2)
        elif label == OTHER_QUESTION:  # without the wake word it is talk
            yield from (
                Use(REQUEST, label, 3, 0.8),
                Use(PLAY, QUERY, 1, 1.0),
                Use(Scope.SETUP, QUERY, 0.3, 1.0),
            )
        elif issubclass(kind, intents.Query):
            yield Use(REQUEST, label, 3, 0.6)
            yield from (Use(PLAY, QUERY, 4, 0.5), Use(Scope.SETUP, QUERY, 1, 0.5))
            yield Use(Scope.ANSWER, TALK, 0.3, 0.5)
        elif context == "setup":
            yield Use(Scope.SETUP, label, 5, 0.05)
        else:
            yield from self._request_uses(label, 0.6 if kind.blurted and kind is not intents.Unknown else 1.0)

    def _request_uses(self, label: str, addressed: float) -> Iterator[Use]:
        yield Use(REQUEST, label, 3, addressed)
        yield Use(PLAY, REQUEST, 1.3, addressed)
        if label in ("rules", "unknown:rule"):
            yield Use(Scope.SETUP, "rules", 3, 0.3)
        else:
            yield (
                Use(Scope.SETUP, REQUEST, 2, 0.3)
                if label in self._in_setup
                else Use(Scope.SETUP, REQUEST, 0.3, 1.0)
            )
        if label != "hush:never_mind":
            yield Use(Scope.ANSWER, TALK, 0.2, 1.0)

    def _situation(self, example: Example, use: Use) -> Listening:
        """One in which the example could be said."""
        random, label = self._random, example.label
        players, scopes = tuple(random.sample(self._filling.first_names, 4)), {Scope.GAME}
        if use.head == Scope.SETUP:
            naming = label in ("names", "play_with_us:alone")
            step = Scope.NAMES if naming else random.choice((Scope.NAMES, Scope.RULES, Scope.READY))
            scopes, players = (
                {Scope.SETUP, step},
                players[: random.choice((0, 0, 2))] if step is Scope.NAMES else players,
            )
        elif random.random() < (0.8 if label == "carry_on" else 0.1 * (use.addressed == 1)):
            scopes = {Scope.PAUSED}
        elif random.random() < (0.8 if label == "rematch" else 0.03 * (label == TALK)):
            scopes = {Scope.GAME, Scope.OVER}
        return Listening(frozenset(scopes), names=players, addressed=random.random() < use.addressed)

    def _lessons(self, example: Example, use: Use, copy: int) -> Iterator[Lesson]:
        random = self._random
        listening = self._situation(example, use)
        standing, value = random.sample(dice.VALUES, 2)
        if example.label == "claim" and random.random() < 0.95:
            standing, value = sorted((standing, value), key=dice.VALUES.index)
        amid = random.random() < (0.5 if copy else 0.1)
        template = self._amid_other_words(example.text, example.label != "names") if amid else example.text
        asks = any(place.start == 0 for place in places(keys(example.text)[:4], self._question_openings))
        if asks and random.random() < 0.9:
            template = template.rstrip("?.!") + "?" * (template.endswith(example.text))
        filled = self._filling.fill(template, value, standing, listening.names)
        text = filled.text if random.random() < 0.5 else unpunctuated(filled.text)
        tokens = self._tokeniser.tokens(split(text), listening)
        yield Lesson(use.head, use.label, self._describer.sentence(tokens, text.endswith("?"), listening))
        if (
            use.label not in (TALK, DIE, QUERY, REQUEST)
            and not is_query(use.label)
            and "unknown:" not in use.label
        ):
            yield from self._roles(tokens, filled.roles, use.label)

    def _roles(self, tokens: Sequence[Token], roles: dict[int, str], label: str) -> Iterator[Lesson]:
        for at, token in enumerate(tokens):
            if token.mention:
                role = roles.get(token.start, "none")
                role = "value" if role == "die" and token.form else role
                yield Lesson(ROLE, role, self._describer.mention(tokens, at, label))

    def _amid_other_words(self, text: str, to_somebody: bool) -> str:
        aside = self._random.choice(
            self._random.choices((self._asides, self._fillers, ["{someone}"]), (5, 3, 2 * to_somebody))[0]
        )
        return f"{aside}, {text}" if self._random.random() < 0.55 else f"{text}, {aside}"


def _lexicon(written: Sequence[Example], grammar: Grammar) -> Lexicon:
    texts = [(each.label, each.text) for each in written]
    texts += [(phrase.title, " ".join(templates.words(phrase.template))) for phrase in grammar.phrases]
    asked = [
        (label, text)
        for label, text in texts
        if label not in (TALK, DIE) and issubclass(intents.kind_of(label), intents.Request | intents.Query)
    ]
    used = [(label, key) for label, text in asked for key in keys(re.sub(r"\{.*?\}", "", text))]
    harmless = [*grammar.fillers, *(key for said in grammar.listed("me") for key in said)]
    used += [(label, key) for label in {label for label, _ in asked} for key in harmless]
    return Lexicon.of(used, (key for said in grammar.listed("things") for key in said))


def namesakes(grammar: Grammar) -> list[str]:
    """What a player may be called that is a value too."""
    values = {spelling.text for spelling in grammar.spellings if not spelling.rule}
    return [name.title() for name in grammar.words["names"]["allowed"] if name in values][:2]


def _common_words(written: Sequence[Game]) -> frozenset[str]:
    people = {fold(row.speaker) for game in written for row in game.rows}
    counts = Counter(key for game in written for key in {key for row in game.rows for key in keys(row.words)})
    return frozenset(key for key, count in counts.items() if count >= FEWEST_GAMES) - people
