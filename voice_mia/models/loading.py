"""From one model to its recogniser: checked, repaired if it may be, and timed.

Each engine is imported only when it is needed: that takes time, and the other may not even load here.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from voice_mia.errors import Damaged, Missing, Notice, Notify, Trouble, cause_of
from voice_mia.hearing.kaldi import probe
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.language import grammar
from voice_mia.messages.lines import line
from voice_mia.models import downloads, folders, whisper
from voice_mia.models.catalogue import Model


class Ready(NamedTuple):
    open: Callable[[], Recogniser]
    seconds: float = 0.0  # for a call, where that is timed
    downloaded: bool = False  # just now


def from_catalogue(model: Model, language: str, notify: Notify, download: bool) -> Ready:
    """With `download`, a model that is missing or damaged is fetched."""
    command = f"`voice-mia models download {model.name}`"
    problem: Trouble = Missing(f"For {model.name} ({model.megabytes} MB), run {command}.")
    if folder := model.installed():
        try:
            if (
                model.engine == "whisper"
                and folder == model.target
                and not (folder / folders.CHECKSUMS).exists()
            ):
                _adopt(folder)
            return from_folder(model.engine, folder, language, notify)
        except Damaged:
            problem = Damaged(f"The model in {folder} is damaged. To repair it, run {command}.")
    if not download:
        raise problem
    if model.engine == "whisper":
        _import_runtime()
    if folder:
        notify(f"The model in {folder} is damaged.")
    return from_folder(model.engine, downloads.download(model, notify), language, notify)._replace(
        downloaded=True
    )


def from_folder(engine: str, folder: Path, language: str, notify: Notify) -> Ready:
    folders.verify(folder)
    if engine == "vosk":
        probe.check(folder, grammar.load(language).room["vosk"]["core"])
        if not probe.takes_a_grammar(folder):
            cause = f"The Vosk model in {folder} can't be held to the game's words, so it is less sure."
            notify(Notice(f"{cause} Use a small model, or one named lgraph.", line("vosk_unguided")))
        return Ready(lambda: _vosk(folder))
    _import_runtime()
    from voice_mia.models import speed

    folder = whisper.converted(folder, notify)
    with _reading(folder):
        seconds, tuned = speed.seconds_for_a_call(folder), whisper.tuned(folder, language, notify)
    return Ready(lambda: _whisper(folder, tuned), seconds)


def retuned(recogniser: Recogniser, language: str, notify: Notify) -> Recogniser:
    """The same Whisper, with that language's tuning."""
    from voice_mia.hearing.whisper.recogniser import WhisperRecogniser

    assert isinstance(recogniser, WhisperRecogniser)
    with _reading(recogniser.folder):
        tuned = whisper.tuned(recogniser.folder, language, notify)
        if tuned == recogniser.tuned:
            return recogniser
        return WhisperRecogniser(recogniser.folder, tuned, twin=recogniser)


def _adopt(folder: Path) -> None:
    """The first release wrote no checksums."""
    _import_runtime()
    _whisper(folder)
    with suppress(OSError):
        folders.seal(folder)


def _vosk(folder: Path) -> Recogniser:
    from voice_mia.hearing.kaldi.recogniser import VoskRecogniser

    return VoskRecogniser(folder)


def _whisper(folder: Path, tuned: Path | None = None) -> Recogniser:
    from voice_mia.hearing.whisper.recogniser import WhisperRecogniser

    with _reading(folder):
        return WhisperRecogniser(folder, tuned)


def _import_runtime() -> None:
    try:
        import onnxruntime  # noqa: F401
    except (ImportError, OSError) as error:
        windows = sys.platform == "win32"
        remedy = "Install Microsoft's Visual C++ Redistributable" if windows else "Reinstall voice-mia"
        cause = cause_of(error)
        raise Trouble(f"Whisper's runtime doesn't load ({cause}). {remedy}, or use --engine vosk.") from error


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise Damaged(
            f"The Whisper model in {folder} is damaged. Delete that folder, and run again."
        ) from error
