"""The process that pyttsx3 runs in. It reads one JSON request a line, and answers each with one line.

pyttsx3 needs the main thread, can hang, and drops speech that it plays itself. So it lives here, where it
can be killed, and only ever writes files. The process ends with its input, so it can't outlive its parent.
"""

import json
import os
import signal
import sys
import threading
from typing import Any


def _describe(voice: Any) -> dict[str, Any]:
    languages = [
        code.decode(errors="ignore") if isinstance(code, bytes) else str(code) for code in voice.languages
    ]
    return {"id": str(voice.id), "name": str(voice.name), "languages": languages}


def _serve(engine: Any, request: dict[str, Any]) -> dict[str, Any]:
    if "text" not in request:
        return {"voices": [_describe(voice) for voice in engine.getProperty("voices")]}
    errors: list[str] = []
    finished = threading.Event()
    hooks = [
        engine.connect("error", lambda name=None, exception=None: errors.append(str(exception))),
        engine.connect("finished-utterance", lambda name=None, completed=None: finished.set()),
    ]
    espeak = sys.platform not in ("win32", "darwin")
    # On espeak, pyttsx3's queue races with the library's own thread, so the driver is called directly.
    target = engine.proxy._driver if espeak else engine
    target.setProperty("voice", request["voice"])
    target.setProperty("rate", request["rate"])
    target.save_to_file(request["text"], request["path"])
    if espeak:
        target._start_synthesis(request["text"])
        finished.wait()
    else:
        engine.runAndWait()
    for hook in hooks:
        engine.disconnect(hook)
    return {"error": errors[0]} if errors else {}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent tidies up
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the drivers print
    engine = None
    for line in sys.stdin:
        try:
            import pyttsx3

            engine = engine or pyttsx3.init()
            answer = _serve(engine, json.loads(line))
        except Exception as error:  # whatever it is, the parent reports it
            answer = {"error": str(error) or type(error).__name__}
        print(json.dumps(answer), file=answers)
    os._exit(0)  # espeak can fail an assertion in its own shutdown


if __name__ == "__main__":
    main()
