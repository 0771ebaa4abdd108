"""Makes many speakers of one."""

import numpy as np
import parselmouth
from scipy import signal

from material.acoustics import Random, at_unit_level
from voice_mia.sound import RATE, Samples, resample


def disguised(speech: Samples, random: Random) -> Samples:
    """Another throat, pitch and pace, perhaps a shout, and perhaps a poor microphone."""
    shout = random.random() < 0.2
    slow = random.random() < 0.3 and len(speech) < 1.1 * RATE
    pace = random.uniform(1.2, 1.9) if slow else random.uniform(0.75, 1.15)
    throat = random.uniform(0.88, 1.18)
    sound = parselmouth.Sound(np.pad(speech, RATE // 20).astype(float), RATE)
    pitches = sound.to_pitch(0.02, 70, 500)
    voiced = pitches.selected_array["frequency"][pitches.selected_array["frequency"] > 0]
    if len(voiced) > 3:
        pitch = (
            np.median(voiced) * throat * (random.uniform(1.3, 1.8) if shout else random.uniform(0.8, 1.25))
        )
        parselmouth.praat.run(
            f"random_initializeWithSeedUnsafelyButPredictably({random.integers(1, 1 << 30)})"
        )
        changes = throat, min(pitch, 450), random.uniform(0.5, 1.5), pace
        try:
            changed = parselmouth.praat.call([sound, pitches], "Change gender", *changes).values[0]
            speech = changed if changed.std() > 0 else speech  # a rattle can come out as nothing
        except parselmouth.PraatError:  # a wider tune can fall below zero
            speech = resample(speech, RATE * throat, RATE)
    tilt = random.uniform(0.6, 0.95) if shout else random.uniform(-0.6, 0.6)
    speech = signal.lfilter([1, -tilt], [1], speech)
    if random.random() < 0.25:
        band = random.uniform(100, 400), random.uniform(3200, 5500)
        speech = signal.sosfilt(signal.butter(6, band, "bandpass", fs=RATE, output="sos"), speech)
    if random.random() < (0.5 if shout else 0.1):
        limit = np.abs(speech).max() * random.uniform(0.15, 0.6)
        speech = speech.clip(-limit, limit)
    return at_unit_level(speech)
