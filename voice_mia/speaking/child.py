"""The process for pyttsx3 or Piper. It reads one JSON request a line, and answers each with one line.

pyttsx3 needs the main thread, can hang, and drops speech that it plays itself. So it lives here, where it
can be killed, and only ever writes files. The process ends with its input, so it can't outlive its parent.
"""

import json
import locale
import os
import signal
import sys
import threading
import wave
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

ESPEAK = sys.platform not in ("win32", "darwin")
PIPERS_RATE = 180  # words a minute
ONE_CORE = r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech_OneCore\Voices"
CREATE_FOR_WRITE = 3  # SAPI's mode of a file


def _mend_sapi() -> None:
    """pyttsx3 fails on a voice with several languages, and can't see those that Windows Settings adds.

    Before it writes a file it also looks at the loudspeaker, which fails where there is none.
    """
    import comtypes.client
    from pyttsx3.drivers.sapi5 import SAPI5Driver
    from pyttsx3.voice import Voice

    def tokens(driver: Any) -> list[Any]:
        found = list(driver._tts.GetVoices())
        with suppress(comtypes.COMError):  # older systems have no such category
            category = comtypes.client.CreateObject("SAPI.SpObjectTokenCategory")
            category.SetId(ONE_CORE, False)
            found += category.EnumerateTokens()
        return found

    def voice(token: Any) -> Any:
        languages = []
        with suppress(comtypes.COMError, ValueError):  # its name may still tell
            codes = (int(code, 16) for code in token.GetAttribute("Language").split(";"))
            languages = [locale.windows_locale[code] for code in codes if code in locale.windows_locale]
        return Voice(token.Id, token.GetDescription(), languages)

    def save_to_file(driver: Any, text: str, path: str) -> None:
        stream = comtypes.client.CreateObject("SAPI.SpFileStream")
        stream.Open(path, CREATE_FOR_WRITE)
        driver._tts.AudioOutputStream, driver._current_text = stream, text
        driver._tts.Speak(text)
        stream.Close()

    get_property, SAPI5Driver.save_to_file = SAPI5Driver.getProperty, save_to_file
    SAPI5Driver._tokenFromId = lambda driver, wanted: {each.Id: each for each in tokens(driver)}[wanted]
    SAPI5Driver.getProperty = lambda driver, name: (
        list(map(voice, tokens(driver))) if name == "voices" else get_property(driver, name)
    )


def _start() -> Any:
    import pyttsx3

    if sys.platform == "win32":
        _mend_sapi()
    return pyttsx3.init()


def _voices(engine: Any) -> list[dict[str, Any]]:
    default = None if ESPEAK else engine.getProperty("voice")  # nobody has chosen espeak's
    return [
        {
            "id": str(voice.id),
            "name": str(voice.name),
            "languages": [
                code.decode(errors="ignore") if isinstance(code, bytes) else str(code)
                for code in voice.languages
            ],
            "default": voice.id == default,
        }
        for voice in engine.getProperty("voices")
    ]


def _serve(engine: Any, request: dict[str, Any]) -> dict[str, Any]:
    if "text" not in request:
        return {"voices": _voices(engine)}
    errors: list[str] = []
    finished = threading.Event()
    hooks = [
        engine.connect("error", lambda name=None, exception=None: errors.append(str(exception))),
        engine.connect("finished-utterance", lambda name=None, completed=None: finished.set()),
    ]
    # On espeak, pyttsx3's queue races with the library's own thread, so the driver is called directly.
    target = engine.proxy._driver if ESPEAK else engine
    target.setProperty("voice", request["voice"])
    target.setProperty("rate", request["rate"])
    target.save_to_file(request["text"], request["path"])
    if ESPEAK:
        target._start_synthesis(request["text"])
        finished.wait()
    else:
        engine.runAndWait()
    for hook in hooks:
        engine.disconnect(hook)
    return {"error": errors[0]} if errors else {}


@lru_cache(maxsize=1)
def _piper_voice(model: str) -> Any:
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the recogniser needs the other cores
    options.enable_cpu_mem_arena = options.enable_mem_pattern = (
        False  # they keep the longest sentence's memory
    )
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)


def _serve_piper(request: dict[str, Any]) -> dict[str, Any]:
    from piper import SynthesisConfig

    voice = _piper_voice(request["voice"])
    with wave.open(request["path"], "wb") as file:
        voice.synthesize_wav(
            request["text"], file, SynthesisConfig(length_scale=PIPERS_RATE / request["rate"])
        )
    return {}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent tidies up
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the drivers print
    engine, piper = None, "piper" in sys.argv[1:2]
    with suppress(Exception):  # a spare process gets ready now; a failure comes again with the request
        engine = None if piper else _start()
    for line in sys.stdin:
        try:
            request = json.loads(line)
            answer = _serve_piper(request) if piper else _serve(engine := engine or _start(), request)
        except Exception as error:  # whatever it is, the parent reports it
            answer = {"error": str(error) or type(error).__name__}
        print(json.dumps(answer), file=answers)
    os._exit(0)  # espeak can fail an assertion in its own shutdown


if __name__ == "__main__":
    main()
