"""The conversation agent: who has the table, and what each turn is answered with."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from voice_mia.hosts.home_assistant.follow_ups import FollowUps
from voice_mia.hosts.home_assistant.game import Game, deserted
from voice_mia.hosts.home_assistant.holder import HolderFile
from voice_mia.hosts.home_assistant.words import words
from voice_mia.hosts.host import Show, Watching
from voice_mia.language import grammar
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.lines import Line, line

NOTHING = Utterance()  # what a stream held that Home Assistant ended before anybody spoke to the referee


class Answer(NamedTuple):
    text: str
    handled: bool = True
    listen_again: bool = False


class Agent:
    """There is one table, because a recogniser is not told which satellite it hears."""

    def __init__(
        self,
        home: Path,
        show: Show,
        switch: Callable[[str], bool],
        news: Sequence[Line] = (),
        page: Watching | None = None,
    ) -> None:
        """The first game to start is told the `news`."""
        self._home, self._show, self._switch, self._news = home, show, switch, news
        self._file, self._page = HolderFile(home), page
        self.follow_ups = FollowUps()
        self.game: Game | None = None
        if (holder := self._file.read()) and not deserted(holder.last_turn):
            self.game = Game(holder.satellite, holder.language, home, show, switch).watched_by(page)
            self.game.go_on(holder)

    def answer(self, text: str, satellite: str, language: str, has_keyboard: bool = False) -> Answer:
        """An app keeps to the assistant that was chosen in it, so other words from there were typed."""
        heard = self.follow_ups.heard(text)
        astray = not has_keyboard and self.follow_ups.went_astray(satellite, heard)
        answer = self._answer(text, heard, satellite, language)
        if astray:
            spoken = self.game.table.manner.language if self.game else language
            answer = answer._replace(text=f"{words(spoken).lines['astray']} {answer.text}".strip())
        return answer._replace(listen_again=answer.listen_again and self.follow_ups.ask(satellite, heard))

    def _answer(self, text: str, heard: Utterance | None, satellite: str, language: str) -> Answer:
        game = self.game
        if game and game.satellite != satellite and not deserted(game.last_turn):
            return Answer(words(language).lines["taken"], handled=False)
        if game and game.satellite == satellite:
            return self._take_turn(game, heard, text)
        texts = [text, *(each.text for each in heard.hypotheses)] if heard else [text]
        for code in dict.fromkeys((language, *grammar.languages())):
            if any(map(words(code).nearly_starts, texts)):
                return self._start(satellite, code)
        return Answer(words(language).lines["how_to_start"], handled=False)

    def _take_turn(self, game: Game, heard: Utterance | None, text: str) -> Answer:
        language = game.table.manner.language
        if heard is NOTHING:  # no turn, so a table that has gone home is still found deserted
            return Answer(words(language).lines["listening"], listen_again=True)
        if asked := start_language(text, language):
            return self._start(game.satellite, asked)
        if words(language).stops(text):
            self._stop()
            return Answer(words(language).lines["stopped"])
        game.feed(heard or Utterance.typed(text[: MAX_CHARACTERS + 1]))
        said = game.last_reply.said
        if game.finished:
            self._stop()
            return Answer(said)
        self._file.write(game.holder)
        if heard and not said:  # a satellite that has nothing to say doesn't listen again
            said = game.table.sentence(line("okay"))
        return Answer(said, listen_again=True)

    def _start(self, satellite: str, language: str) -> Answer:
        self._stop()
        self.game = Game(satellite, language, self._home, self._show, self._switch).watched_by(self._page)
        news, self._news = self._news, ()
        return Answer(self.game.open(news), listen_again=True)

    def _stop(self) -> None:
        self.close()
        self._file.write(None)

    def close(self) -> None:
        if self.game:
            self.game.close()
        self.game = None


def start_language(text: str, likeliest: str) -> str | None:
    """The language in which the text asks for a game, if that is all it does."""
    return next((code for code in (likeliest, *grammar.languages()) if words(code).starts(text)), None)
