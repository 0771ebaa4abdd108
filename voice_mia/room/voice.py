"""The referee's voice at one table: its language, volume and speed, and the lines that it will need next."""

from collections.abc import Iterable

from voice_mia.game import dice
from voice_mia.game.moves import Doubt
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.messages.lines import Line, line
from voice_mia.referee.announcing import announce
from voice_mia.speaking.mouth import Mouth, Sentence
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.table import Phrased, Table


class RefereeVoice:
    def __init__(self, table: Table, synth: Synthesiser, mouth: Mouth, wanted: str | None) -> None:
        self._table, self._synth, self.mouth = table, synth, mouth
        language = table.manner.language
        self._voices = {language: synth.referees_voice(language, wanted)}

    def learn(self, language: str) -> None:
        if language not in self._voices:
            self._voices[language] = self._synth.referees_voice(language)

    def _sentences(self, said: Iterable[Phrased]) -> list[Sentence]:
        manner = self._table.manner
        return [Sentence(each.text, self._voices[manner.language], manner.speed, each.vital) for each in said]

    def say(self, said: Iterable[Phrased], replacing: bool = True) -> None:
        self.mouth.volume = self._table.manner.volume
        self.mouth.say(self._sentences(said), replacing)

    def think_ahead(self, state: State) -> None:
        likely = self._table.phrase(_likely_lines(state))
        self.mouth.render_ahead(self._sentences(dict.fromkeys(likely)))


def _likely_lines(state: State) -> list[Line]:
    if state.phase is Phase.REVEAL:
        return [line("revealed", value=value) for value in dice.VALUES]
    if state.phase is not Phase.CLAIM:
        return []
    lines = [line("claimed", value=value, name=state.after(state.turn)) for value in legal_claims(state)]
    lines += [line("too_low", name=state.turn), line("claimed_shown", value=dice.MEIER, name=state.turn)]
    if state.standing and not state.standing.handed_back_by:
        doubted, events = apply(state, Doubt())
        lines = announce(events, doubted) + lines
    return lines
