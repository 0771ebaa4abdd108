"""Tries a model in a process of its own, because a damaged one kills the process that uses it."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

from voice_mia.errors import Damaged, Trouble

TIMEOUT = 120


def load(folder: Path) -> Any:
    import vosk

    vosk.SetLogLevel(-2)
    with chdir(folder):  # on Windows, Vosk can't open a path with an umlaut in it
        return vosk.Model(".")


def takes_a_grammar(folder: Path) -> bool:
    """The big models come with a finished graph. Vosk then ignores a grammar, with only a warning."""
    return not any((folder / name).exists() for name in ("graph/HCLG.fst", "HCLG.fst"))


def check(folder: Path, core_words: Sequence[str]) -> None:
    remedy = "Name the folder of an unpacked Vosk model, or fetch one with `voice-mia models download`."
    command = [sys.executable, "-m", __name__]
    request = json.dumps({"folder": str(folder), "words": list(core_words)})
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, text=True, errors="replace", timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise Trouble(f"The Vosk model in {folder} hangs while loading. {remedy}") from None
    if done.returncode == 3:
        raise Trouble(
            f"Vosk itself doesn't load ({done.stdout.strip()}). Reinstall it, or use --engine whisper."
        )
    if done.returncode:
        raise Damaged(f"{folder} is not a Vosk model, or it is damaged. {remedy}")
    if missing := json.loads(done.stdout):
        cause = f"The Vosk model in {folder} doesn't know the words {', '.join(missing)}."
        raise Trouble(f"{cause} Use a model for the table's language, or --engine whisper.")


def _main() -> None:
    request = json.load(sys.stdin)
    try:
        import vosk
    except (ImportError, OSError) as error:
        print(str(error).splitlines()[0])
        sys.exit(3)
    model = load(Path(request["folder"]))
    missing = [word for word in request["words"] if model.vosk_model_find_word(word) < 0]
    grammar = json.dumps([*request["words"], "[unk]"], ensure_ascii=False)
    for recogniser in (vosk.KaldiRecognizer(model, 16_000, grammar), vosk.KaldiRecognizer(model, 16_000)):
        recogniser.AcceptWaveform(bytes(range(256)) * 64)
        recogniser.FinalResult()
    print(json.dumps(missing))


if __name__ == "__main__":
    _main()
