"""Turns the published model into the folder that `Network` loads. This runs once, after the download."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from voice_mia.hearing.whisper import graphs, vocabulary
from voice_mia.hearing.whisper.features import BANDS
from voice_mia.hearing.whisper.network import Network
from voice_mia.sound import RATE, Samples


def convert(weights: Path, tokenizer: Path, target: Path) -> None:
    with safe_open(weights, "np") as file:

        def weight(name: str) -> Samples:
            return np.array(file.get_tensor(f"model.{name}"), np.float32)

        if weight("encoder.conv1.weight").shape[1] != BANDS:
            raise ValueError("only the tiny, base, small and medium sizes are supported")
        names = file.keys()
        layers = sum(name.startswith("model.encoder") and name.endswith("fc1.weight") for name in names)
        (target / "encoder.onnx").write_bytes(graphs.encoder(weight, layers, for_silence=True))
        (target / "decoder.onnx").write_bytes(graphs.decoder(weight, layers))
        np.save(target / "embeddings.npy", weight("decoder.embed_tokens.weight").astype(np.float16))
        np.save(target / "text_positions.npy", weight("decoder.embed_positions.weight"))
        np.save(target / "sound_positions.npy", weight("encoder.embed_positions.weight"))
        np.savez(target / "silence.npz", *Network(target, converting=True).encode_silence(after=_murmur()))
        (target / "encoder.onnx").write_bytes(graphs.encoder(weight, layers))
    vocabulary.convert(tokenizer, target / "vocabulary.json")


def _murmur() -> Samples:
    """Two voiced syllables over faint noise. The silence that we need is the silence after an utterance."""
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * np.cumsum(140 - 40 * time) / RATE
    buzz = sum(np.sin(n * phase) / (1 + ((n * 120 - 600) / 400) ** 2) for n in range(1, 30))
    syllables = np.sin(2 * np.pi * (time - 0.2).clip(0, 0.6) / 0.6) ** 2
    return np.asarray(0.05 * buzz * syllables + np.random.default_rng(0).normal(0, 0.002, RATE), np.float32)
