"""The echo filter on its own, in rooms that the virtual sound card can't play."""

from types import SimpleNamespace

import numpy as np
import pytest
import soxr

from tests.support import flite
from voice_mia.hearing.echo import Echo, EchoFilter
from voice_mia.hearing.echo_path import FRAME, MEMORY, PARTS, Played
from voice_mia.room.microphone import Microphone
from voice_mia.room.sound_card import Block
from voice_mia.sound import decibels

LINES = ["Anna starts, so roll the dice", "forty three, Ben", "sixty one, Cleo", "double twos, Anna"]
SETTLED = 6 * 16000


@pytest.fixture(scope="module")
def referee():
    return flite.recording(*LINES * 2, gap=0.3)


def echo_of(sound, delay=1900):
    random = np.random.default_rng(0)
    room = np.r_[np.zeros(delay), 0.6, random.normal(0, 0.02, 3000) * np.exp(-np.arange(3000) / 600)]
    return np.convolve(sound, room)[: len(sound)]


def filtered(loudspeaker, microphone):
    echo_filter, frames = EchoFilter(), []
    for at in range(0, len(loudspeaker) - FRAME, FRAME):
        echo_filter.played(loudspeaker[at : at + FRAME])
        frames += echo_filter.recorded(microphone[at : at + FRAME].astype(np.float32))
    return np.concatenate([frame.samples for frame in frames]), np.repeat([f.echo for f in frames], FRAME)


def test_a_player_who_talks_over_the_referee_comes_through_whole(referee):
    call = flite.speak("sixty four", "rms")
    during, microphone = slice(SETTLED, SETTLED + len(call)), echo_of(referee)
    microphone[during] += call
    samples, echo = filtered(referee, microphone)
    assert decibels(samples[during] - call) < decibels(call) - 20
    assert np.mean(echo[during] == Echo.SUBTRACTED) > 0.8


@pytest.mark.parametrize("residue", [0.0, 0.03])
def test_a_speakerphone_that_cancels_its_own_echo_damages_no_call(referee, residue):
    call, random = flite.speak("sixty four", "rms"), np.random.default_rng(1)
    loudspeaker = np.r_[np.zeros(32000), referee[:SETTLED]].astype(np.float32)
    # What such a device leaves is no copy of the reference.
    flutter = np.repeat(random.normal(0, residue, len(loudspeaker) // 160), 160)
    microphone = echo_of(loudspeaker) * flutter + random.normal(0, 0.001, len(loudspeaker))
    during = slice(SETTLED, SETTLED + len(call))
    microphone[: len(call)] += call
    microphone[during] += call
    samples, echo = filtered(loudspeaker, microphone)
    assert decibels(samples[during] - call) < decibels(call) - 20
    assert np.mean(echo[during] == Echo.SUBTRACTED) > 0.8
    assert Echo.CANCELLED not in echo[during]
    assert np.mean(echo[SETTLED - 32000 : SETTLED] == Echo.ONLY) > 0.9


@pytest.mark.parametrize("seconds", [0.45, 0.6, 0.9])
def test_a_late_loudspeaker_is_not_taken_for_a_player(referee, seconds):
    loudspeaker = referee[: SETTLED + 32000] * (np.arange(SETTLED + 32000) >= 8000)
    microphone = echo_of(loudspeaker, round(seconds * 16000))
    samples, echo = filtered(loudspeaker, microphone)
    assert decibels(np.where(echo == Echo.ONLY, 0, samples)[32000:]) < decibels(microphone) - 20


def slipping(loudspeaker, microphone, reported):
    """The frames from the slip on."""
    blocks = [
        Block(kind, sound[at : at + FRAME].astype(np.float32), slipped=reported and at == SETTLED)
        for at in range(0, len(loudspeaker), FRAME)
        for kind, sound in (("output", loudspeaker), ("input", microphone))
    ]
    card = SimpleNamespace(read=iter(blocks).__next__, lost=list, worth_reopening=False)
    listener = Microphone(card, None, pytest.fail)
    return [frame for _ in blocks for frame in listener.read()][SETTLED // FRAME :]


def slipped_echo(loudspeaker, shift):
    return np.r_[echo_of(loudspeaker)[:SETTLED], echo_of(loudspeaker, 1900 + shift)[SETTLED:]]


@pytest.mark.parametrize("shift", [1400, -700])
def test_after_an_underrun_the_referee_does_not_hear_itself(referee, shift):
    loudspeaker = referee[: SETTLED + 64000]
    after = slipping(loudspeaker, slipped_echo(loudspeaker, shift), reported=True)
    assert [frame for frame in after if frame.echo is not Echo.ONLY and decibels(frame.samples) > -45] == []


@pytest.mark.parametrize("reported", [True, False])
@pytest.mark.parametrize("shift", [1400, 13, -700])
def test_a_call_soon_after_an_underrun_comes_through_whole(referee, shift, reported):
    call, loudspeaker = flite.speak("sixty four", "rms"), referee[: SETTLED + 32000]
    microphone, during = slipped_echo(loudspeaker, shift), slice(9600, 9600 + len(call))
    microphone[SETTLED:][during] += call
    after = slipping(loudspeaker, microphone, reported)
    assert decibels(np.concatenate([each.samples for each in after])[during] - call) < decibels(call) - 15
    assert np.mean(np.repeat([each.echo for each in after], FRAME)[during] == Echo.SUBTRACTED) > 0.8


@pytest.mark.parametrize("fault", ["none", "drifting clock", "dropped block"])
def test_the_referee_alone_is_not_taken_for_a_player(referee, fault):
    microphone = echo_of(
        np.pad(soxr.resample(referee, 16000, 16002), (0, 9)) if "drift" in fault else referee
    )
    if "dropped" in fault:
        microphone[SETTLED:] = echo_of(referee, delay=1900 + FRAME)[SETTLED:]
    samples, echo = filtered(referee, microphone)
    passed = np.where(echo == Echo.ONLY, 0, samples)
    assert decibels(passed[SETTLED // 2 :]) < decibels(microphone) - 20


def test_what_was_played_stays_as_it_was_for_later_rehearsals():
    frames = np.random.default_rng(0).normal(0, 0.1, (2 * MEMORY + PARTS, FRAME)).astype(np.float32)
    remembered = [*map(Played().with_frame, frames)]
    after_silence = np.r_[np.zeros((PARTS, FRAME), np.float32), frames]
    spectra = np.fft.rfft(np.c_[after_silence[:-1], after_silence[1:]])
    for n, played in enumerate(remembered):
        np.testing.assert_allclose(played, spectra[n : n + PARTS][::-1], atol=1e-5)
