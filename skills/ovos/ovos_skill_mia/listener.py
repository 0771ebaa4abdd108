"""What the assistant's configuration tells of its listener."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any

# Plugins don't declare whether they are online, so any other is taken to be.
OFFLINE = frozenset(
    f"ovos-stt-plugin-{name}"
    for name in (
        "citrinet",
        "fasterwhisper",
        "nemo",
        "onnx-asr",
        "pocketsphinx",
        "vosk",
        "vosk-streaming",
        "wav2vec",
        "whisper",
        "whispercpp",
    )
)
PLUGIN_GROUPS = ("opm.stt", "mycroft.plugin.stt")
CHUNK = 0.064  # seconds; microphones give this much at a time, or more
SHORTEST_CALL = 0.2  # seconds of voice in a quick yes or no


def may_be_online(config: Mapping[str, Any]) -> bool:
    """A fallback gets whatever the first finds no words in. A plugin that isn't installed gets nothing."""
    chosen = {config.get("stt", {}).get(key) for key in ("module", "fallback_module")}
    installed = {plugin.name for group in PLUGIN_GROUPS for plugin in entry_points(group=group)}
    return bool(chosen & installed - OFFLINE)


def keeps_whole_calls(config: Mapping[str, Any]) -> bool:
    """When it listens continuously, it starts only after some speech, and goes back only a few chunks.

    It reads both amounts as it starts, so they can't be changed for a game.
    """
    listener = config.get("listener", {})
    goes_back = listener.get("utterance_chunks_to_rewind", 2) * CHUNK
    return bool(listener.get("speech_begin", 0.3) <= min(goes_back, SHORTEST_CALL))
