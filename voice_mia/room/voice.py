"""The referee's voice at one table: its language, volume and speed, and the lines that it will need next."""

import random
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

PITCHES = (2, -2, 4, -3, 1, -1, 3)  # of the computer players, in steps of two semitones from the referee's
THINKING = 0.5, 1.0  # seconds; chance alone picks it, so it gives no bluff away


class RefereeVoice:
    def __init__(self, table: Table, synth: Synthesiser, mouth: Mouth, wanted: str | None) -> None:
        self._table, self._synth, self.mouth = table, synth, mouth
        language = table.manner.language
        self._voices = {language: synth.referees_voice(language, wanted)}
        self._computers: dict[str, int] = {}

    def learn(self, language: str) -> None:
        if language not in self._voices:
            self._voices[language] = self._synth.referees_voice(language)

    def _sentences(self, said: Iterable[Phrased]) -> list[Sentence]:
        manner, sentences, before = self._table.manner, [], None
        for each in said:
            sentence = Sentence(each.text, self._voices[manner.language], manner.speed, each.vital)
            if each.speaker:
                seat = self._computers.setdefault(each.speaker, len(self._computers))
                sentence.pitch = PITCHES[seat % len(PITCHES)]
                sentence.pause = random.uniform(*THINKING) if each.speaker != before else 0.0
            sentences.append(sentence)
            before = each.speaker
        return sentences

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
