"""Piper's voices, which sound like people. Piper is under the GPL, so it is an extra and runs in a child."""

from importlib.util import find_spec
from pathlib import Path

from voice_mia.errors import Damaged, Notify, Trouble
from voice_mia.models import catalogue, downloads, folders
from voice_mia.models.catalogue import Model

ENGINE = "piper"
HOW_TO_INSTALL = 'In voice-mia\'s folder and environment, run `pip install ".[piper]"`'


def available() -> bool:
    return find_spec("piper") is not None


def catalogued(language: str) -> list[Model]:
    return [
        model
        for model in catalogue.everything().values()
        if model.engine == ENGINE and model.speaks(language)
    ]


def fetch(model: Model, notify: Notify) -> Path:
    """The voice's file, after a download if it is missing or damaged."""
    return _on_disk(model) or next(downloads.download(model, notify).glob("*.onnx"))


def _on_disk(model: Model) -> Path | None:
    try:
        if folder := model.installed():
            folders.verify(folder)
            return next(folder.glob("*.onnx"), None)
    except Damaged:
        pass
    return None


def choose(language: str, wanted: str | None, notify: Notify) -> Path | None:
    """None leaves it to the system's voices. Only a voice that is asked for is downloaded."""
    if wanted is None:
        return next(filter(None, map(_on_disk, catalogued(language))), None) if available() else None
    own = Path(wanted).expanduser() if wanted.endswith(".onnx") else None
    model = next(iter(catalogued(language)), None) if wanted == ENGINE else catalogue.find(wanted)
    if not own and not (model and model.engine == ENGINE):
        return None
    if not available():
        raise Trouble(f"The voice {wanted} needs Piper. {HOW_TO_INSTALL}.")
    if model:
        return fetch(model, notify)
    if not (own and own.is_file() and Path(f"{own}.json").is_file()):
        raise Trouble(f"There is no Piper voice {own}. It takes that file, and {own}.json beside it.")
    return own.resolve()
