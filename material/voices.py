"""Synthetic voices. Each saying is rendered once, and kept in the cache."""

import hashlib
import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
import soundfile
from huggingface_hub import hf_hub_download

from material.corpus import trimmed
from voice_mia import paths
from voice_mia.sound import RATE, Samples, resample

CACHE = paths.models().with_name("fitting")
KOKORO, KOKORO_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000
VOWELS = "aeiouyæɑɐɒɔəɚɛɜɪʊʌøœʏː"
ESPEAK = {"en": "en-us", "de": "de"}


class Saying(NamedTuple):
    voice: str  # the synthesiser, a colon, and its name for the voice; Kokoro's are blended with "+"
    language: str
    text: str
    take: int = 0  # seeds the pace and the tune


class Voices:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / "said").mkdir(parents=True, exist_ok=True)
        self._styles = self._kokoro_voices()

    def say(self, saying: Saying) -> Samples:
        """Without the silence around it."""
        key = hashlib.sha1(repr(tuple(saying)).encode()).hexdigest()
        path = self._folder / "said" / f"{key}.flac"
        if not path.exists():
            synthesiser, name = saying.voice.split(":")
            samples = trimmed(getattr(self, f"_{synthesiser}")(name, saying, Random(key)))
            soundfile.write(
                path.with_suffix(".part"), samples * 0.7 / np.abs(samples).max(), RATE, format="FLAC"
            )
            path.with_suffix(".part").replace(path)
        return np.asarray(soundfile.read(path, dtype="float32")[0])

    def seconds_of(self, saying: Saying) -> float:
        return len(self.say(saying)) / RATE

    def _kokoro(self, name: str, saying: Saying, random: Random) -> Samples:
        session, tokens = _kokoro()
        british = saying.language == "en" and random.random() < 0.5
        sounds = _sounds(saying.text, "en-gb" if british else ESPEAK[saying.language]) + random.choice(
            "..!!?"
        )
        sounds = "".join(sound for sound in sounds if sound in tokens)
        styles = [
            np.fromfile(self._styles / f"{each}.bin", np.float32).reshape(-1, 256)[len(sounds)]
            for each in name.split("+")
        ]
        pace, drawl = (
            random.uniform(0.9, 1.3),
            random.choice((1, 1, 1, 0.7, 0.5) if len(sounds) < 20 else (1,)),
        )
        # The silence at both ends takes long to render. Any shorter, and the first sound is lost.
        speeds = [1.3, *(pace * (drawl if sound in VOWELS else 1) for sound in sounds[:-1]), 1.5, 4.0]
        inputs = {
            "input_ids": np.array([[0, *(tokens[sound] for sound in sounds), 0]]),
            "style": np.mean(styles, axis=0, keepdims=True),
            "speed": np.array(speeds, np.float32),
        }
        return resample(session.run(None, inputs)[0].ravel(), KOKORO_RATE, RATE)

    def _kokoro_voices(self) -> Path:
        """Their maker publishes them in an npm package."""
        if not (self._folder / "package").exists():
            packed = subprocess.check_output(
                ["npm", "pack", "--silent", "kokoro-js"], cwd=self._folder, text=True
            )
            subprocess.run(["tar", "xzf", packed.strip()], cwd=self._folder, check=True)
        return self._folder / "package" / "voices"

    def _piper(self, name: str, saying: Saying, random: Random) -> Samples:
        session, config = _piper(name)
        ids = config["phoneme_id_map"]
        sounds = _sounds(
            saying.text, config["espeak"]["voice"] if saying.language == "en" else saying.language
        )
        marked = [sound for sound in f"^{sounds}{random.choice('..!?')}" if sound in ids]
        tokens = [token for sound in marked for token in ids[sound] + ids["_"]] + ids["$"]
        inputs = {
            "input": np.array([tokens]),
            "input_lengths": np.array([len(tokens)]),
            "scales": np.array([0.667, random.uniform(0.85, 1.25), 0.8], np.float32),
        }
        return resample(session.run(None, inputs)[0].ravel(), config["audio"]["sample_rate"], RATE)

    def _espeak(self, name: str, saying: Saying, random: Random) -> Samples:
        """Its own voices, and MBROLA's."""
        manner = ["-s", str(random.randint(115, 185)), "-p", str(random.randint(35, 75))]
        return _written(["espeak-ng", "-v", name, *manner], "-w", saying.text + random.choice("..!?"))

    def _pico(self, name: str, saying: Saying, random: Random) -> Samples:
        text = f'<speed level="{random.randint(75, 120)}">{saying.text}{random.choice("..!?")}</speed>'
        return _written(["pico2wave", "-l", name], "-w", text)


def _written(command: list[str], to_file: str, *text: str) -> Samples:
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run([*command, to_file, file.name, *text], check=True, capture_output=True)
        samples, rate = soundfile.read(file.name, dtype="float32")
    return resample(samples, rate, RATE)


def _sounds(text: str, language: str) -> str:
    written = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", language, text], text=True)
    return ", ".join(written.strip().splitlines())


def _session(model: bytes | str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(model, options)


@cache
def _kokoro() -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
    model = onnx.load(hf_hub_download(KOKORO, "onnx/model.onnx"))
    speed = next(each for each in model.graph.input if each.name == "speed")
    speed.type.tensor_type.shape.dim[0].dim_param = "sequence_length"  # one for each sound
    tokens = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text(encoding="utf-8"))
    return _session(model.SerializeToString()), tokens["model"]["vocab"]


@cache
def _piper(name: str) -> tuple[onnxruntime.InferenceSession, dict[str, Any]]:
    region, speaker, quality = name.split("-")
    path = f"{region[:2]}/{region}/{speaker}/{quality}/{name}.onnx"
    config = Path(hf_hub_download("rhasspy/piper-voices", f"{path}.json")).read_text(encoding="utf-8")
    return _session(hf_hub_download("rhasspy/piper-voices", path)), json.loads(config)
