"""Chooses and loads a recogniser."""

from contextlib import suppress
from pathlib import Path

from voice_mia.errors import Trouble, WrongUse
from voice_mia.hearing import models
from voice_mia.hearing.kaldi import probe
from voice_mia.hearing.models import Model, Notify
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.language import grammar

ENGINES = ("vosk", "whisper")


def load(
    engine: str, model: str | None, language: str, notify: Notify, preferred: str | None = None
) -> Recogniser:
    """`preferred` is the engine that did better in the user's sound check."""
    if model is not None:
        return _named(engine, model, language, notify)
    if engine != "auto":
        return _open(engine, models.fetch(models.default(engine, language), notify), language, notify)
    if preferred != "whisper":
        try:
            return _vosk_if_possible(language, notify)
        except Trouble as trouble:
            notify(f"Using Whisper, since Vosk is not available: {trouble}")
    return load("whisper", None, language, notify)


def for_language(
    current: Recogniser, engine: str, model: str | None, language: str, notify: Notify
) -> Recogniser:
    """For a switch in mid-game, when a model that is on disk beats a download."""
    if current.engine == "whisper":
        return current
    with suppress(Trouble):
        if model:
            return _named(engine, model, language, notify)
    on_disk = [
        name for name in ENGINES if engine in ("auto", name) and models.default(name, language).installed()
    ]
    return load(on_disk[0] if on_disk else engine, None, language, notify)


def installed(language: str, notify: Notify, loaded: Recogniser) -> list[Recogniser]:
    """Every engine that works without a download."""
    found = []
    for engine in ENGINES:
        try:
            if engine == loaded.engine:
                found.append(loaded)
            elif folder := models.default(engine, language).installed():
                found.append(_open(engine, folder, language, notify))
        except Trouble as trouble:
            notify(str(trouble))
    return found


def _vosk_if_possible(language: str, notify: Notify) -> Recogniser:
    model = models.default("vosk", language)
    if not model.installed() and model.failure_note.exists():
        raise Trouble(
            f"Its download failed earlier. To try again, run `voice-mia models download {model.name}`."
        )
    try:
        folder = models.fetch(model, notify)
    except Trouble:
        with suppress(OSError):
            model.failure_note.touch()
        raise
    return _open("vosk", folder, language, notify)


def find(name: str) -> Model | None:
    known = models.catalogue()
    return known.get(name) or known.get(f"whisper-{name}") or known.get(name.removeprefix("openai/"))


def _named(engine: str, name: str, language: str, notify: Notify) -> Recogniser:
    folder = Path(name).expanduser()
    if model := None if folder.is_dir() else find(name):
        if engine not in ("auto", model.engine):
            raise WrongUse(
                f"{model.name} is a {model.engine} model. Use --engine {model.engine}, or another model."
            )
        return _open(model.engine, models.fetch(model, notify), language, notify)
    if not folder.is_dir():
        raise Trouble(
            f"There is no model folder {folder}. Name an unpacked model, or one from `voice-mia models list`."
        )
    if engine == "auto":
        engine = (
            "whisper"
            if any((folder / file).exists() for file in ("model.safetensors", "encoder.onnx"))
            else "vosk"
        )
    return _open(engine, folder, language, notify)


def _open(engine: str, folder: Path, language: str, notify: Notify) -> Recogniser:
    # Each engine is imported only when chosen: that takes time, and the other may not even load here.
    if engine == "vosk":
        probe.check(folder, grammar.load(language).words["recognition"]["core"])
        from voice_mia.hearing.kaldi.recogniser import VoskRecogniser

        return VoskRecogniser(folder)
    folder = models.converted_whisper(folder, notify)
    from voice_mia.hearing.whisper.recogniser import WhisperRecogniser

    try:
        return WhisperRecogniser(folder)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise Trouble(
            f"The Whisper model in {folder} is damaged. Delete that folder, and run again."
        ) from error
