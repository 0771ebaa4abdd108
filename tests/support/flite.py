"""Players' voices from Flite, at 16 kHz."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

# Flite knows only English, so German words are respelled, both for speaking and for the test model's lexicon.
GERMAN = dict(
    pair.split("=")
    for pair in """
    eins=ines zwei=tsvy zwo=tsvoe drei=dry vier=fear fünf=finf sechs=zex und=oont ein=ine zwanzig=tsvantsick
    dreißig=drysick vierzig=feertsick fünfzig=finftsick sechzig=zeshtsick sieben=zeeben
    nicht=nisht ja=yah nein=nine
    glaub=glowp ich=ish mäxchen=mexhen zweier=tsvyer pasch=posh stimmt=shtimt gelogen=gelogen schiri=sheeree
    rückgängig=rickgengick pause=powza weiter=vyter bier=beer euro=oyro noch=knock kostet=costet das=doss
    """.split()
)


def run(text, voice, *options):
    """The samples, and what Flite printed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "said.wav"
        printed = subprocess.check_output(
            ["flite", "-voice", voice, *options, "-t", text, "-o", path], text=True
        )
        return soundfile.read(path, dtype="float32")[0], printed


@cache
def speak(text, voice="slt", german=False):
    """Without the silence around it, and peaking at a half."""
    samples, _ = run(" ".join(GERMAN[word] for word in text.split()) if german else text, voice)
    loud = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
    return samples[max(0, loud[0] - 160) : loud[-1] + 160] * np.float32(0.5 / np.abs(samples).max())


def recording(*parts, gap=1.6, voice="slt", german=False):
    """Texts and samples in turn, over faint noise. A number is a pause, in place of the usual gap."""
    pieces = [np.zeros(8000)]
    for part in parts:
        if isinstance(part, float):
            pieces[-1] = np.zeros(round(part * 16000))
        else:
            pieces += [
                speak(part, voice, german) if isinstance(part, str) else part,
                np.zeros(round(gap * 16000)),
            ]
    joined = np.concatenate(pieces)
    return (joined + np.random.default_rng(0).normal(0, 0.0005, len(joined))).astype(np.float32)


def write(path, samples):
    soundfile.write(path, samples, 16000)
    return str(path)
