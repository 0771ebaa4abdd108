"""Whom a sentence is about, where it names nobody."""

from voice_mia.language.grammar import Grammar
from voice_mia.language.words import Word, places
from voice_mia.messages.readings import About


class Persons:
    def __init__(self, grammar: Grammar) -> None:
        self._in_passing = grammar.listed("me_in_passing")
        self._wordings = {about: grammar.listed(about) for about in About}

    def about(self, words: tuple[Word, ...]) -> About | None:
        said = [word.key for word in words]
        skipped = {at for place in places(said, self._in_passing) for at in place}
        rest = [key for at, key in enumerate(said) if at not in skipped]
        return next((about for about in About if any(places(rest, self._wordings[about]))), None)
