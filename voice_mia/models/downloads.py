"""Fetches a model from the Hugging Face hub."""

import hashlib
import shutil
import zipfile
from pathlib import Path

from voice_mia import paths
from voice_mia.errors import Notify, Trouble, cause_of
from voice_mia.models import whisper
from voice_mia.models.catalogue import Model
from voice_mia.models.folders import install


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
            whisper.convert(files["model.safetensors"], files["tokenizer.json"], staging)
        shutil.rmtree(downloads)

    install(model.target, build)
    return model.target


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
