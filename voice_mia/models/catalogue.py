"""The models that voice-mia knows, and where they are."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from voice_mia import paths
from voice_mia.errors import Trouble

LAYOUTS = {"whisper": "-onnx1", "voiceprint": "-onnx1"}
"""Ends the name of a converted model's folder. Change it when an old folder would no longer work."""


@dataclass(frozen=True)
class Model:
    name: str
    engine: str
    licence: str
    repo: str
    megabytes: int
    files: dict[str, str]  # path in the repository, and its SHA-256
    revision: str = "main"
    languages: list[str] = field(default_factory=list)

    @property
    def target(self) -> Path:
        return paths.models() / f"{self.name}{LAYOUTS.get(self.engine, '')}"

    def places(self) -> list[Path]:
        """The folders that hold it: our own, and those that a user has put it in."""
        places = (self.target, paths.models() / self.name, paths.DROPPED_MODELS / self.name)
        return [place for place in places if place.is_dir()]

    def installed(self) -> Path | None:
        return next(iter(self.places()), None)

    def speaks(self, language: str) -> bool:
        return not self.languages or language in self.languages


def everything() -> dict[str, Model]:
    entries = tomllib.loads(paths.CATALOGUE.read_text(encoding="utf-8"))
    return {name: Model(name, **entry) for name, entry in entries.items()}


def on_disk() -> set[str]:
    return {name for name, model in everything().items() if model.installed()}


def fitting(engine: str, language: str) -> list[Model]:
    """The default comes first."""
    found = [model for model in everything().values() if model.engine == engine and model.speaks(language)]
    if not found:
        raise Trouble(f"The catalogue has no {engine} model for {language}. Name a folder with --model.")
    return found


def find(name: str) -> Model | None:
    known = everything()
    return known.get(name) or known.get(f"whisper-{name}") or known.get(name.removeprefix("openai/"))
