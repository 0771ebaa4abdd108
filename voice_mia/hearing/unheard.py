"""Tells the table, once, which words and names the recogniser can't hear, and what to say instead."""

from voice_mia.hearing.recogniser import Recogniser, WithLexicon
from voice_mia.language import grammar
from voice_mia.language.expectation import Expectation
from voice_mia.messages.lines import Line


class UnheardWords:
    def __init__(self) -> None:
        self._told: set[tuple[str, str]] = set()

    def news(self, recogniser: Recogniser, expectation: Expectation) -> list[Line]:
        if not isinstance(recogniser, WithLexicon):
            return []

        def is_news(word: str) -> bool:
            told = (expectation.language, word) in self._told
            self._told.add((expectation.language, word))
            return not told and not recogniser.knows(word)

        data, lines = grammar.load(expectation.language).room["vosk"], []
        for word, *others in (data["wake"], *data["needed"]):
            if is_news(word):
                instead = next(filter(recogniser.knows, others), None)
                blanks = {"word": word, "instead": instead}
                lines.append(Line("word_instead" if instead else "word_unheard", blanks, vital=True))
        if names := tuple(filter(is_news, expectation.names)):
            lines.append(Line("names_unheard", {"names": names}, vital=True))
        return lines
