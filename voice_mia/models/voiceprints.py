"""Gets the voiceprint model onto the disk. Its makers publish it only inside their Python package."""

import hashlib
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from voice_mia.errors import Notify, Trouble, cause_of
from voice_mia.models import catalogue, failures, folders
from voice_mia.models.catalogue import Model

if TYPE_CHECKING:
    from voice_mia.hearing.voiceprints.encoder import Voiceprinter

ENGINE = "voiceprint"


def model() -> Model:
    return catalogue.fitting(ENGINE, "")[0]


def load(notify: Notify) -> "Voiceprinter":
    """It never goes online."""
    folder = _ready(model(), notify, download=False)
    try:
        from voice_mia.hearing.voiceprints.encoder import Voiceprinter

        return Voiceprinter(folder)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise Trouble(
            f"The model in {folder} doesn't load ({cause_of(error)}). Reinstall voice-mia."
        ) from error


def fetch(notify: Notify) -> None:
    _ready(model(), notify, download=True)


def _ready(wanted: Model, notify: Notify, download: bool) -> Path:
    places = wanted.places()
    if converted := next(filter(folders.intact, places), None):
        return converted
    copies = (
        path for place in places for name in wanted.files for path in place.rglob(f"*{Path(name).suffix}")
    )
    if copy := next((path for path in copies if _genuine(path, wanted)), None):
        notify(f"Converting the model in {copy.parent}. This happens once.")
        folders.install(wanted.target, lambda staging: _convert(copy, wanted, staging))
    elif download:
        folders.install(wanted.target, lambda staging: _download(wanted, staging, notify))
    else:
        command = f"`voice-mia models download {wanted.name}`"
        if not places:
            raise Trouble(f"For {wanted.name} ({wanted.megabytes} MB), run {command}.")
        files = " or ".join(Path(name).name for name in wanted.files)
        raise Trouble(f"The model in {places[0]} is damaged, or lacks {files}. To repair it, run {command}.")
    return wanted.target


def _genuine(path: Path, wanted: Model) -> bool:
    """Nothing else is ever unzipped or unpickled."""
    return os.access(path, os.R_OK) and hashlib.sha256(path.read_bytes()).hexdigest() in wanted.files.values()


def _convert(source: Path, wanted: Model, staging: Path) -> None:
    """`source` is the wheel, or the checkpoint out of it."""
    try:
        from voice_mia.hearing.voiceprints.conversion import convert
    except ImportError as error:
        raise Trouble(f"Can't convert {wanted.name} ({cause_of(error)}). Reinstall voice-mia.") from error
    _, inside = wanted.files
    convert((zipfile.Path(source, inside) if source.suffix == ".whl" else source).read_bytes(), staging)


def _download(wanted: Model, staging: Path, notify: Notify) -> None:
    from unearth import PackageFinder
    from unearth.preparer import download_link

    failures.must_be_online(wanted)
    notify(f"Downloading {wanted.name} ({wanted.megabytes} MB) from the package index. This happens once.")
    finder = PackageFinder(index_urls=_own_index(), only_binary=[wanted.repo])
    with failures.downloading(wanted):
        if not (package := finder.find_best_match(f"{wanted.repo}=={wanted.revision}").best):
            raise failures.failed(wanted, "the package index doesn't offer it", "Check the connection")
        wheel = download_link(finder.session, package.link, staging)
    if not _genuine(wheel, wanted):
        raise failures.damaged(wanted)
    _convert(wheel, wanted, staging)
    (staging / wheel.name).unlink(missing_ok=True)


def _own_index() -> list[str]:
    """The index that pip is set to use, if any."""
    listed = subprocess.run([sys.executable, "-I", "-m", "pip", "config", "list"], capture_output=True).stdout
    set_for_pip = re.findall(r"\.index-url='(.*)'", os.fsdecode(listed))
    return os.environ.get("PIP_INDEX_URL", "").split() or set_for_pip[-1:]
