"""Sets up and tidies away the synthesiser and the sound card."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from voice_mia.errors import Notice
from voice_mia.messages.lines import line
from voice_mia.room.sound_card import SoundCard
from voice_mia.room.voice import RefereeVoice
from voice_mia.speaking.mouth import Mouth
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.table import Table
from voice_mia.terminal.views import View


class Equipment(NamedTuple):
    card: SoundCard
    voice: RefereeVoice


@contextmanager
def equipment(
    table: Table, view: View, voice: str | None, microphone: str | None, loudspeaker: str | None
) -> Iterator[Equipment]:
    """The card is checked but not yet open: models load first, or the microphone would overflow meanwhile."""

    def voice_lost(_: object) -> None:
        view.notice(table.sentence(line("voice_lost")))

    def notify(text: str) -> None:
        view.notice(text)
        if isinstance(text, Notice) and not text.passing:  # that is while it speaks, so there is a voice
            referee.say(table.phrase([replace(text.line, vital=True)]), replacing=False)

    with (
        closing(Synthesiser(notify)) as synth,
        closing(Mouth(synth, voice_lost)) as mouth,
        closing(SoundCard(mouth, microphone, loudspeaker)) as card,
    ):
        card.check()
        referee = RefereeVoice(table, synth, mouth, voice)
        yield Equipment(card, referee)
