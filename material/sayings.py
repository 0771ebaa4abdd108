"""What simulated players say beside the rows of a game: plain phrases, answers and requests."""

import re
from collections import defaultdict
from functools import cache
from random import Random

from material import examples, games
from material.examples import Example, Filling, fold_of, unpunctuated
from voice_mia.game import dice, moves
from voice_mia.game.state import State
from voice_mia.language import grammar, templates
from voice_mia.language.phrasing import Phrasing
from voice_mia.messages import intents

_TITLES: dict[object, str] = {
    moves.Verdict(True): "reveal:true",
    moves.Verdict(False): "reveal:lie",
    moves.GiveUp(): "give_up",
    moves.PassOn(): "pass_on",
    moves.HandBack(): "hand_back",
    moves.ShowIt(): "show_it",
    moves.Doubt(): "doubt",
}


@cache
def _stock(language: str) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The plain phrases by their title, and the examples by their label."""
    plain, worded = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    words = grammar.load(language)
    plain["attention"].append(words.wake[0])
    for phrase in words.phrases:
        wake = f"{words.wake[0]}, " * phrase.addressed
        texts = (wake + " ".join(wording) for wording in templates.cover(phrase.template))
        plain[phrase.title] += [
            text for text in texts if set(re.findall(r"\{(.*?)\}", text)) <= {"value", "name", "number"}
        ]
    for example in examples.written(language):
        worded[example.label] += [] if example.context == "setup" else [example.text]
    return {key: texts for key, texts in plain.items() if texts}, {
        key: texts for key, texts in worded.items() if texts
    }


@cache
def _unmet(language: str, label: str, fold: int) -> list[Example]:
    return [each for each in examples.written(language) if each.label == label and fold_of(each.text) == fold]


class Sayings:
    def __init__(self, language: str, random: Random) -> None:
        self._grammar, self._random = grammar.load(language), random
        self._plain, self._worded = _stock(language)
        self._filling, self._language = Filling(self._grammar, random), language
        self.wake = self._grammar.wake[0]

    def value(self, value: int, state: State) -> str:
        return Phrasing(self._grammar, state.rules).value(value)

    def plainest(self, title: str) -> str:
        return self._plain[title][0]

    def move(self, move: moves.Move, state: State) -> str:
        if isinstance(move, moves.Doubt) and move.name:
            return next(text for text in self._plain["doubt"] if text.startswith("{name}")).format(
                name=move.name
            )
        if isinstance(move, moves.Claim | moves.Reveal):
            return self.value(move.value if isinstance(move, moves.Claim) else move.dice, state)
        return self.plainest(_TITLES[move])

    def plain(self, title: str, state: State, value: int | None = None) -> str:
        """The first wordings of a phrase are its commonest."""
        texts = self._plain[title]
        return self._filled(
            self._random.choice(texts[: self._random.choice((1, 5, len(texts)))]), state, value
        )

    def worded(self, label: str, state: State) -> str:
        return self._filled(self._random.choice(self._worded[label]), state, None)

    def unmet(self, label: str, state: State, value: int, fold: int) -> str:
        """An example of that fold which suits the moment."""
        moments = ("", state.phase if state.standing else "opening")
        text = self._random.choice(
            [each.text for each in _unmet(self._language, label, fold) if each.context in moments]
        )
        filled = self._filled(text, state, value)
        return filled if self._random.random() < 0.5 else unpunctuated(filled)

    def _filled(self, text: str, state: State, value: int | None) -> str:
        value = value or self._random.choice(dice.VALUES)
        return self._filling.fill(
            text, value, state.standing.value if state.standing else None, state.names
        ).text

    def any_title(self, family: type[intents.Intent] = intents.Intent) -> str:
        return self._random.choice(
            [title for title in self._plain if issubclass(intents.kind_of(title), family)]
        )

    def any_label(self, family: type[intents.Intent]) -> str:
        kinds = {label: intents.KINDS.get(label.partition(":")[0], object) for label in self._worded}
        return self._random.choice([label for label, kind in kinds.items() if issubclass(kind, family)])

    def talk(self) -> str:
        """From some other table."""
        game = self._random.choice(games.to_fit_on(self._language))
        return self._random.choice([row.words for row in game.rows if row.kind == games.TALK])

    def garble(self) -> str:
        """Words of talk that make no sense together."""
        count = self._random.choice((1, 1, 2, 3, 5, 8))
        return unpunctuated(" ".join(self._random.choice(self.talk().split()) for _ in range(count)))
