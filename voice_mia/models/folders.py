"""A model's folder is whole, or not there at all."""

import json
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from voice_mia.errors import Damaged, Trouble

CHECKSUMS = "checksums.json"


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


def locked(folder: Path) -> FileLock:
    return FileLock(folder / ".lock")


def install(target: Path, build: Callable[[Path], None]) -> None:
    staging = target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(target.parent):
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
