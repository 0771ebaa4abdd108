"""The loop of a live game."""

import time
from collections.abc import Callable

import numpy as np
from rapidfuzz import fuzz

from voice_mia.hearing.ear import Ear, Heard
from voice_mia.hearing.echo import Cleaned, Echo
from voice_mia.language.words import squash
from voice_mia.referee.intents import Understanding, Verdict
from voice_mia.referee.lines import Line
from voice_mia.room.microphone import Microphone
from voice_mia.room.sound_card import SoundCard
from voice_mia.room.voice import RefereeVoice
from voice_mia.table import Exchange, Table
from voice_mia.terminal.views import View

INTERRUPTION = 3  # voiced frames; fewer stops for a cough, more talks over the call
LONGEST_HOLD = 3.0  # seconds that the referee waits for whoever interrupted it
FAINT = 0.3  # a guess below this, made while we spoke, is likelier our echo than a player
LAST_WORDS = 5.0
NAP = 0.1  # waking for every block costs more than the listening does, and no call is over this soon


class Live:
    def __init__(
        self, table: Table, ear: Ear, voice: RefereeVoice, card: SoundCard, view: View, barge_in: bool
    ) -> None:
        self._table, self._ear, self._voice, self._view, self._barge_in = table, ear, voice, view, barge_in
        self._card, self._mouth = card, voice.mouth
        self.microphone = Microphone(card, self._mouth, self.tell)
        self._held_since = 0.0
        self._began_over_us = False

    def tell(self, news: Line) -> None:
        """Something that the table should know, apart from the game."""
        self._view.notice(self._table.sentence(news))
        self._voice.say(self._table.phrase([news]), replacing=news.key == "microphone_back")

    def reply(self, exchange: Exchange) -> None:
        intent = exchange.understood and exchange.understood.intent
        if exchange.sentences or (intent and intent.kind == "hush"):
            self._voice.say(exchange.sentences, replacing=not (intent and intent.kind == "missed"))
        self._mouth.go_on()
        self._view.show(exchange)
        if exchange.sentences:
            self._voice.think_ahead()
        self._ear.prepare()

    def run(self, sound_check: Callable[[], object]) -> None:
        talk = self._table.talk
        while not talk.finished:
            for frame in self.microphone.read():
                self._listen(frame)
            if talk.check_wanted:
                talk.check_wanted = False
                sound_check()
            if self._mouth.held and (
                self._ear.utterance is None or self._ear.now - self._held_since > LONGEST_HOLD
            ):
                self._mouth.go_on()
            if self._mouth.busy:  # a question's time runs from when it has been asked
                self._table.referee.still_speaking(self._ear.now)
            elif self._ear.utterance is None and (reminder := self._table.tick(self._ear.now)):
                self.reply(reminder)
            self._view.level(self._ear.detector.level)
            if self._card.caught_up and self._ear.utterance is None and not self._mouth.busy:
                time.sleep(NAP)
        deadline = time.monotonic() + LAST_WORDS
        while self._mouth.busy and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.2)  # the card's buffer

    def _listen(self, frame: Cleaned) -> None:
        if frame.echo is not Echo.NONE and not self._barge_in:
            self._ear.hear(np.zeros_like(frame.samples), self._heard, Echo.ONLY)
            return
        was_quiet = self._ear.utterance is None
        self._ear.hear(frame.samples, self._heard, frame.echo)
        if utterance := self._ear.utterance:
            if was_quiet:
                self._began_over_us = frame.echo is not Echo.NONE
            # Someone who was already talking when we began has not interrupted us.
            if (
                self._began_over_us
                and utterance.voiced >= INTERRUPTION
                and not utterance.quiet
                and not self._mouth.held
            ):
                self._mouth.interrupt()
                self._held_since = self._ear.now

    def _heard(self, heard: Heard) -> None:
        if self._table.talk.finished:
            return
        understood = heard.understanding
        if self._own_voice(heard):
            understood = Understanding(understood.heard)
        self.reply(self._table.hear(understood, heard.at))

    def _own_voice(self, heard: Heard) -> bool:
        """What gets past the canceller is a piece of what we have just said."""
        understood, intent = heard.understanding, heard.understanding.intent
        if intent is None or heard.overlap < 0.9:
            return False
        if understood.verdict is Verdict.ASK and understood.certainty < FAINT:
            return True
        lately = [text for when, text in list(self._mouth.recent) if time.monotonic() - when < 3]
        interpreter, listening = self._table.context()
        ours = [match.intent for text in lately if (match := interpreter.matcher.match(text, listening))]
        words, our_words = squash(understood.heard), squash("".join(lately))
        if intent.value:
            return any(own.value == intent.value for own in ours) or words in our_words
        return intent in ours or fuzz.partial_ratio(words, our_words) > 85
