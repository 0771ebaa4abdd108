"""Fetches a model from the Hugging Face hub."""

import hashlib
import shutil
import zipfile
from pathlib import Path

from voice_mia import paths
from voice_mia.errors import Notice, Notify
from voice_mia.messages.lines import line
from voice_mia.models import failures, whisper
from voice_mia.models.catalogue import Model
from voice_mia.models.folders import install


def download(model: Model, notify: Notify) -> Path:
    """Replaces a damaged copy, once the new one is whole."""
    failures.must_be_online(model)
    text = f"Downloading {model.name} ({model.megabytes} MB) from Hugging Face. This happens once."
    notify(Notice(text, line("downloading"), passing=True))
    downloads = paths.models() / f".{model.name}.download"

    def build(staging: Path) -> None:
        try:
            _unpack(
                model, {Path(name).name: _download(model, name, downloads) for name in model.files}, staging
            )
        finally:  # the hub's client can't go on from a part of a file
            shutil.rmtree(downloads, ignore_errors=True)

    install(model.target, build)
    return model.target


def _download(model: Model, name: str, folder: Path) -> Path:
    import huggingface_hub  # slow to import, and needed on the first run only

    # The models are public, and a stored token that has expired would get them refused.
    with failures.downloading(model):
        # Without a connection this fails at once, where the download would retry for most of a minute.
        url = huggingface_hub.hf_hub_url(model.repo, name, revision=model.revision)
        huggingface_hub.get_hf_file_metadata(url, token=False)
        huggingface_hub.hf_hub_download(
            model.repo, name, revision=model.revision, local_dir=folder, token=False
        )
    with (folder / name).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != model.files[name]:
            raise failures.damaged(model)
    return folder / name


def _unpack(model: Model, files: dict[str, Path], staging: Path) -> None:
    if model.engine == "vosk":
        _unzip(next(iter(files.values())), staging)
    elif model.engine == "piper":
        for name, path in files.items():
            path.rename(staging / name)
    else:
        whisper.convert(files["model.safetensors"], files["tokenizer.json"], staging)


def _unzip(archive: Path, staging: Path) -> None:
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(staging)
    inside = list(staging.iterdir())
    if len(inside) == 1 and inside[0].is_dir():  # the archives hold one folder of their own name
        for entry in list(inside[0].iterdir()):
            entry.rename(staging / entry.name)
        inside[0].rmdir()
