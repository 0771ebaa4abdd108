"""The sound check: measures the user's own room, and scores each engine on the same few calls."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from voice_mia.hearing.echo import Cleaned
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.voice_detector import FRAME, VoiceDetector
from voice_mia.hosts.single_call import hear_call
from voice_mia.messages import intents
from voice_mia.messages.lines import Line, line
from voice_mia.messages.readings import Decision
from voice_mia.room.microphone import Microphone
from voice_mia.room.voice import RefereeVoice
from voice_mia.sound import RATE, Frames, Samples, decibels, silence
from voice_mia.table import Table

TO_REPEAT = (*(intents.Claim(value=value) for value in (64, 43, 22, 51, 21)), intents.Doubt())
PATIENCE = 6.0
TOO_QUIET = -48.0  # dB, the loudest tenth of a second of a call
TOO_NOISY = 14.0  # dB by which that must stand out from the room
CLIPPED = 0.002  # share of samples at full scale
ECHO_TOO_LOUD = 6.0  # dB above the players


@dataclass
class Room:
    echo: Samples
    noise: Samples
    calls: list[tuple[intents.Call, Samples]] = field(default_factory=list)


def loudest(samples: Samples) -> float:
    return max(map(decibels, Frames(RATE // 10).cut(samples)), default=-120.0)


def advice(room: Room) -> list[Line]:
    if not room.calls:
        return [line("check_heard_nothing" if room.noise.any() or room.echo.any() else "microphone_dead")]
    voices = float(np.median([loudest(samples) for _, samples in room.calls]))
    faults = {
        "check_clipping": any(np.mean(np.abs(samples) > 0.97) > CLIPPED for _, samples in room.calls),
        "check_too_quiet": voices < TOO_QUIET,
        "check_noisy": voices - decibels(room.noise) < TOO_NOISY,
    }
    level = [line(key) for key, found in faults.items() if found] or [line("check_level_good")]
    return [*level, line("check_echo" if loudest(room.echo) - voices > ECHO_TOO_LOUD else "check_echo_good")]


def scores(room: Room, recognisers: Sequence[Recogniser], language: str) -> dict[str, tuple[int, int]]:
    """For each engine, the calls acted on rightly and wrongly."""
    found = {}
    for recogniser in recognisers:
        results = [(call, hear_call(recogniser, [samples], language)) for call, samples in room.calls]
        acted = [result.intent == call for call, result in results if result.decision is Decision.ACT]
        found[recogniser.engine] = acted.count(True), acted.count(False)
    return found


class SoundCheck:
    def __init__(
        self, table: Table, microphone: Microphone, voice: RefereeVoice, show: Callable[[str], object]
    ) -> None:
        self._table, self._microphone, self._voice, self._show = table, microphone, voice, show

    def run(self, recognisers: Sequence[Recogniser]) -> bool:
        """Whether any voice was heard. The recordings stay in memory, and end with this call."""
        language = self._table.manner.language
        echo = self._say(line("check_begin"))
        room = Room(echo, self._record(1.0, lambda _: False))
        self._say(line("check_intro"))
        for n, call in enumerate(TO_REPEAT):
            self._say(line("check_say", value=call.value) if call.value else line("check_say_doubt"))
            if (samples := self._call()) is not None:
                room.calls.append((call, samples))
            elif n and not room.calls:
                break
        lines = advice(room)
        if room.calls:
            results = scores(room, recognisers, language)
            # A wrong move is worse than a missed one. A tie goes to the first, which is Vosk.
            best = max(results, key=lambda engine: results[engine][0] - 2 * results[engine][1])
            lines += [
                line("check_score", engine=name.title(), right=right, count=len(room.calls))
                for name, (right, _) in results.items()
            ]
            lines += [line("check_poor")] if results[best][0] < len(room.calls) * 2 / 3 else []
            lines += self._remember(language, best) if len(results) > 1 else []
        self._say(*lines)
        return bool(room.calls)

    def _remember(self, language: str, engine: str) -> list[Line]:
        try:
            if keeper := self._table.keeper:
                keeper.settings.update(lambda old: replace(old, engines=old.engines | {language: engine}))
        except OSError:
            return [line("cannot_save")]
        return [line("check_both") if engine == "vosk" else line("check_best", engine=engine.title())]

    def _say(self, *lines: Line) -> Samples:
        """Gives what the microphone picked up meanwhile."""
        self._show(self._table.sentence(*lines))
        self._voice.say(self._table.phrase(lines))
        during = self._record(60, lambda _: not self._voice.mouth.busy)
        # People answer quickly, so only the latency and the loudest of the echo are waited out.
        return np.concatenate([during, self._record(0.15, lambda _: False)])

    def _record(self, seconds: float, done: Callable[[Cleaned], bool], raw: bool = True) -> Samples:
        recorded, deadline = [silence(0)], time.monotonic() + seconds
        while time.monotonic() < deadline:
            frames = self._microphone.read()
            recorded += [frame.raw if raw else frame.samples for frame in frames]
            if [frame for frame in frames if done(frame)]:
                break
        return np.concatenate(recorded)

    def _call(self) -> Samples | None:
        detector, cutter = VoiceDetector(), Frames(FRAME)
        voiced: list[bool] = []

        def ended(frame: Cleaned) -> bool:
            voiced.extend(map(detector.voiced, cutter.cut(frame.samples)))
            return sum(voiced) > 3 and not any(voiced[-22:])

        samples = self._record(PATIENCE, ended, raw=False)
        return samples if sum(voiced) > 3 else None
