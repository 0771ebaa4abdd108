"""A live game, with microphone and loudspeaker."""

import gc
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voice_mia.hearing.ear import Ear
from voice_mia.hearing.echo import Cleaned, Echo
from voice_mia.hosts.by_ear import ByEar
from voice_mia.hosts.host import Clock
from voice_mia.messages import intents
from voice_mia.messages.effects import CheckSound, Effect, StopTalking
from voice_mia.messages.inputs import Report, Utterance
from voice_mia.messages.lines import Line
from voice_mia.room.microphone import Microphone
from voice_mia.room.sound_card import SoundCard
from voice_mia.room.voice import RefereeVoice
from voice_mia.table import Reply, Table
from voice_mia.terminal.views import View

INTERRUPTION = 3  # voiced frames; fewer stops for a cough, more talks over the call
LONGEST_HOLD = 3.0  # seconds that the referee waits for whoever interrupted it
STILL_IN_THE_AIR = 3.0  # seconds for which an utterance may be the echo of a sentence
LAST_WORDS = 5.0
NAP = 0.1  # waking for every block costs more than the listening does, and no call is over this soon


class Live(ByEar[list[Cleaned]]):
    def __init__(
        self,
        table: Table,
        ear: Ear,
        voice: RefereeVoice,
        card: SoundCard,
        view: View,
        barge_in: bool,
        switch: Callable[[str], bool] = bool,
        on_speaking: Callable[[bool], object] = bool,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(table, ear, self._reply, switch, clock)
        self._voice, self._view, self._barge_in = voice, view, barge_in
        self._card, self._mouth = card, voice.mouth
        self.microphone = Microphone(card, self._mouth, self.tell)
        self._held_since = 0.0
        self._began_over_us = self._check_wanted = self._speaking = False
        self._on_speaking = on_speaking
        self._sound_check: Callable[[], object]

    def tell(self, news: Line) -> None:
        """Something that the table should know, apart from the game."""
        self._voice.say(self.table.phrase([news]), replacing=news.key == "microphone_back")
        self._note_speaking()
        self._view.notice(self.table.sentence(news))

    def _note_speaking(self, echo: Echo = Echo.NONE) -> None:
        """It lasts until the echo has been listened to, which on a busy machine takes a while."""
        speaking = self._mouth.busy or echo is not Echo.NONE or (self._speaking and not self._card.caught_up)
        if speaking != self._speaking:
            self._speaking = speaking
            self._on_speaking(speaking)

    def _carry_out(self, effect: Effect) -> bool:
        self._check_wanted |= isinstance(effect, CheckSound)
        return isinstance(effect, CheckSound) or super()._carry_out(effect)

    def _reply(self, reply: Reply) -> None:
        if reply.sentences or StopTalking() in reply.effects:
            # What was lost under our own words may have been only a laugh, so we finish them.
            missed = reply.understood and isinstance(reply.understood.intent, intents.Missed)
            self._voice.say(reply.sentences, replacing=not missed)
        self._mouth.go_on()
        self._note_speaking()
        self._view.show(reply)
        if reply.sentences and reply.state.turn:  # in set-up it is nobody's
            self._voice.think_ahead(reply.state)
        self._ear.prepare()

    def play(self, opening: Reply, sound_check: Callable[[], object]) -> None:
        self._sound_check = sound_check
        self._ear.expectation = self.table.expectation()
        self._ear.prepare()
        gc.freeze()  # a look at all of the models' objects takes longer than the loudspeaker can wait
        self._card.open()
        self.run(opening, iter(self.microphone.read, None))
        deadline = time.monotonic() + LAST_WORDS
        while self._mouth.busy and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.2)  # the card's buffer

    def feed(self, frames: list[Cleaned]) -> None:
        for frame in frames:
            self._listen(frame)
            self._note_speaking(frame.echo)
        if self._check_wanted:
            self._check_wanted = False
            self._sound_check()
            self._send(Report(CheckSound(), True))
        quiet = self._ear.stretch is None
        if self._mouth.held and (quiet or self._ear.now - self._held_since > LONGEST_HOLD):
            self._mouth.go_on()
        if not self.finished and (self._mouth.busy or quiet):
            self.tick(speaking=self._mouth.busy)
        self._view.level(self._ear.detector.level)
        if self._card.caught_up and quiet and not self._mouth.busy:
            time.sleep(NAP)

    def _listen(self, frame: Cleaned) -> None:
        if frame.echo is not Echo.NONE and not self._barge_in:
            self._ear.hear(np.zeros_like(frame.samples), self._heard, Echo.ONLY)
            return
        was_quiet = self._ear.stretch is None
        self._ear.hear(frame.samples, self._heard, frame.echo)
        if stretch := self._ear.stretch:
            if was_quiet:
                self._began_over_us = frame.echo is not Echo.NONE
            # Someone who was already talking when we began has not interrupted us.
            if (
                self._began_over_us
                and stretch.voiced >= INTERRUPTION
                and not stretch.quiet
                and not self._mouth.held
            ):
                self._mouth.interrupt()
                self._held_since = self._ear.now

    def _heard(self, utterance: Utterance) -> None:
        lately = [
            text for when, text in list(self._mouth.recent) if time.monotonic() - when < STILL_IN_THE_AIR
        ]
        self.hear(replace(utterance, over=tuple(lately)) if utterance.overlap else utterance)
