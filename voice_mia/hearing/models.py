"""The catalogue of models, and getting one onto the disk: whole, or not at all."""

import hashlib
import json
import os
import shutil
import tomllib
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from voice_mia import paths
from voice_mia.errors import Damaged, Trouble

Notify = Callable[[str], object]

LAYOUTS = {"whisper": "-onnx1", "voiceprint": "-onnx1"}
"""Ends the name of a converted model's folder. Change it with the graphs, and old folders are left unused."""
CHECKSUMS = "checksums.json"


@dataclass(frozen=True)
class Model:
    name: str
    engine: str
    licence: str
    repo: str
    megabytes: int
    files: dict[str, str]  # path in the repository, and its SHA-256 where that is known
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


def catalogue() -> dict[str, Model]:
    entries = tomllib.loads(paths.CATALOGUE.read_text(encoding="utf-8"))
    return {name: Model(name, **entry) for name, entry in entries.items()}


def on_disk() -> set[str]:
    return {name for name, model in catalogue().items() if model.installed()}


def fitting(engine: str, language: str) -> list[Model]:
    """The default comes first."""
    found = [model for model in catalogue().values() if model.engine == engine and model.speaks(language)]
    if not found:
        raise Trouble(f"The catalogue has no {engine} model for {language}. Name a folder with --model.")
    return found


def find(name: str) -> Model | None:
    known = catalogue()
    return known.get(name) or known.get(f"whisper-{name}") or known.get(name.removeprefix("openai/"))


def download(model: Model, notify: Notify) -> Path:
    """Replaces a damaged copy, once the new one is whole."""
    notify(f"Downloading {model.name} ({model.megabytes} MB) from Hugging Face. This happens once.")
    downloads = paths.models() / f".{model.name}.download"  # kept after a failure, to go on from there

    def build(staging: Path) -> None:
        files = {Path(name).name: _download(model, name, downloads) for name in model.files}
        if model.engine == "vosk":
            _unzip(next(iter(files.values())), staging)
        elif model.engine == "piper":
            for name, path in files.items():
                path.rename(staging / name)
        else:
            _convert(files["model.safetensors"], files["tokenizer.json"], staging)
        shutil.rmtree(downloads)

    install(model.target, build)
    return model.target


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def seal(folder: Path) -> None:
    """A file with a hole in it may well load, and then hears nothing. So `verify` needs these."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != CHECKSUMS)
    checksums = {path.relative_to(folder).as_posix(): _checksum(path) for path in files}
    (folder / CHECKSUMS).write_text(json.dumps(checksums, indent=1))


def intact(folder: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        checksums = json.loads((folder / CHECKSUMS).read_text())
        return all(_checksum(folder / name) == checksum for name, checksum in checksums.items())
    return False


def verify(folder: Path) -> None:
    """A folder that the user has unpacked has no checksums, and only loading it can tell."""
    if (folder / CHECKSUMS).exists() and not intact(folder):
        raise Damaged(f"The model in {folder} is damaged. `voice-mia models download` repairs it.")


def converted_whisper(folder: Path, notify: Notify) -> Path:
    """A folder that we can load, for either a published Whisper model or one that was converted before."""
    weights, tokenizer = folder / "model.safetensors", folder / "tokenizer.json"
    if (folder / "encoder.onnx").is_file():
        return folder
    if not (weights.is_file() and tokenizer.is_file()):
        raise Damaged(
            f"{folder} is not a Whisper model. Name a folder with model.safetensors and tokenizer.json in it."
        )
    identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    target = (
        paths.models() / f"own-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]}{LAYOUTS['whisper']}"
    )
    if not intact(target):
        notify(f"Converting the model in {folder}. This happens once.")
        install(target, lambda staging: _convert(weights, tokenizer, staging))
    return target


def install(target: Path, build: Callable[[Path], None]) -> None:
    staging = target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.parent / ".lock"):
            if intact(target):  # another instance was quicker
                return
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                build(staging)
                seal(staging)
                shutil.rmtree(target, ignore_errors=True)
                staging.rename(target)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise Trouble(
            f"Can't write to {target.parent}: {error.strerror}. Free some space, or set VOICE_MIA_MODELS."
        ) from error


def cause_of(error: Exception) -> str:
    """Short enough for the middle of a message."""
    lines = str(error.__cause__ or error).strip().splitlines() or [type(error).__name__]
    return lines[0][:80].rstrip(". ").removesuffix(": None")


def _download(model: Model, name: str, folder: Path) -> Path:
    import huggingface_hub  # slow to import, and needed on the first run only

    again = (
        f"Check the connection and run `voice-mia models download {model.name}`, "
        "or name a folder with --model."
    )
    try:
        # Without a connection this fails at once, where the download would retry for most of a minute.
        huggingface_hub.get_hf_file_metadata(
            huggingface_hub.hf_hub_url(model.repo, name, revision=model.revision)
        )
        huggingface_hub.hf_hub_download(model.repo, name, revision=model.revision, local_dir=folder)
    except Exception as error:  # the hub's client has many errors, from several libraries
        raise Trouble(f"Can't download {model.name} ({cause_of(error)}). {again}") from error
    with (folder / name).open("rb") as file:
        whole = hashlib.file_digest(file, "sha256").hexdigest() == model.files[name] or not model.files[name]
    if not whole:
        shutil.rmtree(folder)
        raise Trouble(f"The download of {model.name} is damaged (wrong checksum), and was deleted. {again}")
    return folder / name


def _unzip(archive: Path, staging: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(staging)
    except zipfile.BadZipFile as error:
        raise Trouble(f"{archive} is not a zip archive. Delete it, and download the model again.") from error
    inside = list(staging.iterdir())
    if len(inside) == 1 and inside[0].is_dir():  # the archives hold one folder of their own name
        for entry in list(inside[0].iterdir()):
            entry.rename(staging / entry.name)
        inside[0].rmdir()


def _convert(weights: Path, tokenizer: Path, staging: Path) -> None:
    from voice_mia.hearing.whisper.conversion import convert

    try:
        convert(weights, tokenizer, staging)
    except OSError:
        raise
    except Exception as error:  # safetensors and ONNX Runtime raise their own kinds
        cause = f"{weights.parent} doesn't hold a usable Whisper model ({cause_of(error)})."
        raise Trouble(f"{cause} Download it again, or leave out --model.") from error
