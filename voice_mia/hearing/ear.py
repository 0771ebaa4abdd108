"""From a stream of sound to understood utterances. Microphones and recordings both come through here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.recogniser import LONGEST_SECONDS, Decoding, Recogniser, recognise
from voice_mia.hearing.voice_detector import FRAME, FRAME_SECONDS, VoiceDetector
from voice_mia.language.interpreter import Interpreter
from voice_mia.referee.intents import CALLS, Intent, Listening, Understanding, Verdict
from voice_mia.sound import Frames, Samples


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


LEAD_IN = _frames(0.45)  # soft beginnings come before the detector is sure
GUESS_AFTER = _frames(0.16)  # decoding starts here, so that it is done when the pause proves to be the end
GUESS_IN_NOISE = _frames(0.29)  # noise hides the ends of words from the detector
NOISY = 18.0  # dB from the room to the voice
END_OF_A_CALL = _frames(0.26)  # a clear call needs no more proof that it is over
END_AFTER = _frames(0.35)  # shorter answers sooner, but cuts "I paid ... sixty-four" in two
END_OF_FREE_SPEECH = _frames(0.75)  # people pause between names
WAIT_FOR_THE_REST = _frames(1.25)  # after "sixty ..."
BREATH = _frames(0.8)  # a longer pause is seldom inside a sentence
SHORTEST = _frames(0.09)
SHORTEST_WORD = _frames(0.25)
LONGEST_CALL = _frames(3.0)
LONGEST = _frames(LONGEST_SECONDS)


@dataclass
class Utterance:
    interpreter: Interpreter
    listening: Listening
    decoding: Decoding
    length: int = 0
    voiced: int = 0
    quiet: int = 0  # frames since the last voiced one
    overlapped: int = 0  # voiced frames during the referee's own speech
    damaged: int = 0  # those of them that the canceller has left holes in
    last_part: list[Samples] = field(default_factory=list)  # since the last pause
    after_waiting: bool = False  # whether that pause was long enough to have been the end
    guess: Understanding | None = None
    unfinished: bool = False
    amid_talk: bool = False


@dataclass(frozen=True, slots=True)
class Heard:
    understanding: Understanding
    at: float
    overlap: float  # the part of it that was spoken over the referee


class Ear:
    def __init__(
        self,
        recogniser: Recogniser,
        context: Callable[[], tuple[Interpreter, Listening]],
        detector: VoiceDetector | None = None,
    ) -> None:
        self.recogniser, self._context = recogniser, context
        self.detector = detector or VoiceDetector()
        self._cutter = Frames(FRAME)
        self._recent: deque[Samples] = deque(maxlen=LEAD_IN + 1)
        self._frames_heard = 0
        self._talk_ended = -BREATH
        self.utterance: Utterance | None = None

    @property
    def now(self) -> float:
        return self._frames_heard * FRAME_SECONDS

    def prepare(self) -> None:
        interpreter, listening = self._context()
        self.recogniser.prepare(interpreter.expectation(listening))

    def hear(self, samples: Samples, on_heard: Callable[[Heard], object], echo: Echo = Echo.NONE) -> None:
        """`on_heard` runs before the next frame is looked at, because it changes what is listened for."""
        for frame in self._cutter.cut(samples):
            if heard := self._frame(frame, echo):
                on_heard(heard)

    def finish(self, on_heard: Callable[[Heard], object]) -> None:
        """The recording has ended, perhaps straight after a call."""
        if self.utterance and (heard := self._close(self.utterance)):
            on_heard(heard)

    def _frame(self, frame: Samples, echo: Echo) -> Heard | None:
        self._frames_heard += 1
        voiced = self.detector.voiced(frame, echo is Echo.ONLY)
        self._recent.append(frame)
        utterance = self.utterance
        if utterance is None:
            if not voiced:
                return None
            interpreter, listening = self._context()
            decoding = self.recogniser.begin(interpreter.expectation(listening))
            amid_talk = self._frames_heard - self._talk_ended < BREATH
            utterance = self.utterance = Utterance(interpreter, listening, decoding, amid_talk=amid_talk)
            for earlier in list(self._recent)[:-1]:
                decoding.feed(earlier, voiced=False)
                utterance.length += 1
        utterance.length += 1
        if utterance.length <= LONGEST:
            utterance.decoding.feed(frame, voiced)
        if utterance.last_part and len(utterance.last_part) <= LONGEST:
            utterance.last_part.append(frame)

        if not voiced:
            utterance.quiet += 1
            return self._pause(utterance)
        if utterance.quiet > GUESS_AFTER and (utterance.quiet >= END_AFTER or not utterance.after_waiting):
            utterance.last_part = list(self._recent)[-min(utterance.quiet, LEAD_IN) :]
            utterance.after_waiting = utterance.quiet >= END_AFTER
        utterance.voiced += 1
        utterance.overlapped += echo is not Echo.NONE
        utterance.damaged += echo is Echo.CANCELLED
        utterance.quiet, utterance.guess = 0, None
        return None

    def _pause(self, utterance: Utterance) -> Heard | None:
        free = utterance.interpreter.expectation(utterance.listening).free_speech
        if (
            utterance.quiet == (GUESS_IN_NOISE if self.detector.prominence < NOISY else GUESS_AFTER)
            and utterance.length <= LONGEST_CALL
            and utterance.voiced >= SHORTEST
        ):
            self._guess(utterance)
        guess = utterance.guess
        clear = guess and guess.verdict is Verdict.ACT and _is_call(guess) and not utterance.unfinished
        if utterance.quiet < (END_OF_A_CALL if clear else END_AFTER):
            return None
        if utterance.voiced >= SHORTEST and utterance.length <= LONGEST:
            intent = self._guess(utterance).intent
            in_free_words = intent is None or intent.kind in ("unknown", "names", "rules", "table_rule")
            if utterance.unfinished and utterance.quiet < WAIT_FOR_THE_REST:
                return None
            if (
                in_free_words
                and (free or (intent and intent.addressed))
                and utterance.quiet < END_OF_FREE_SPEECH
            ):
                return None
        return self._close(utterance)

    def _guess(self, utterance: Utterance) -> Understanding:
        if utterance.guess is None:
            interpreter, listening = utterance.interpreter, utterance.listening
            hypotheses = utterance.decoding.hypotheses()
            guess = utterance.guess = interpreter.understand(
                hypotheses, listening, bool(utterance.damaged), utterance.amid_talk
            )
            utterance.unfinished = interpreter.matcher.unfinished(guess.heard, listening)
            # "Sixty" alone makes every claim in the sixties likely.
            if guess.verdict is Verdict.ASK and hypotheses:
                likeliest = max(hypotheses, key=lambda hypothesis: hypothesis.probability)
                utterance.unfinished |= interpreter.matcher.unfinished(likeliest.text, listening)
        return utterance.guess

    def _close(self, utterance: Utterance) -> Heard | None:
        self.utterance = None
        # The next lead-in must not hold this utterance's end.
        for _ in range(len(self._recent) - utterance.quiet):
            self._recent.popleft()
        if utterance.voiced < SHORTEST:
            return None
        if utterance.length <= LONGEST or utterance.guess:
            understanding = self._guess(utterance)
        elif utterance.listening.scopes & {"setup", "dictation"} or utterance.listening.addressed:
            understanding = Understanding("", Intent("too_long"), Verdict.ACT)
        else:
            understanding = Understanding("")
        if understanding.verdict is not Verdict.ACT:
            understanding = self._last_part(utterance, understanding)
        mangled = (
            utterance.damaged >= SHORTEST
            and utterance.voiced >= SHORTEST_WORD
            and utterance.length <= LONGEST_CALL
        )
        if mangled and understanding.intent is None and "paused" not in utterance.listening.scopes:
            understanding = Understanding(understanding.heard, Intent("missed"), Verdict.ACT)
        if understanding.intent is None and utterance.voiced >= SHORTEST_WORD:
            self._talk_ended = self._frames_heard - utterance.quiet
        return Heard(understanding, self.now, utterance.overlapped / utterance.voiced)

    def _last_part(self, utterance: Utterance, whole: Understanding) -> Understanding:
        """A call may follow laughter or somebody's story with hardly a breath between."""
        longest = LONGEST if utterance.after_waiting else LONGEST_CALL * 2 // 3
        if not SHORTEST + GUESS_AFTER < len(utterance.last_part) - utterance.quiet <= longest:
            return whole
        interpreter, listening = utterance.interpreter, utterance.listening
        hypotheses = recognise(
            self.recogniser, np.concatenate(utterance.last_part), interpreter.expectation(listening)
        )
        part = interpreter.understand(hypotheses, listening, bool(utterance.damaged))
        if utterance.after_waiting:
            return part if part.certainty > whole.certainty or part.verdict is Verdict.ACT else whole
        if not _is_call(part) or part.verdict is not Verdict.ACT:
            return whole
        # If there were words before it, it might be the end of a sentence, and is worth a question at most.
        alone = interpreter.matcher.match(whole.heard, listening)
        return part if alone and alone.intent == part.intent else replace(part, verdict=Verdict.ASK)


def _is_call(understood: Understanding) -> bool:
    return understood.intent is not None and understood.intent.kind in CALLS
