"""A Whisper folder that can be loaded, from a published model or one that was converted before."""

import hashlib
import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from voice_mia import paths
from voice_mia.errors import Damaged, Notice, Notify, Trouble, cause_of
from voice_mia.messages.lines import line
from voice_mia.models.catalogue import LAYOUTS
from voice_mia.models.folders import CHECKSUMS, install, intact, locked, seal

FIRST_KERNEL = b"MatMulNBits"
TUNED = "whisper-tuned-"


def converted(folder: Path, notify: Notify) -> Path:
    weights, tokenizer = folder / "model.safetensors", folder / "tokenizer.json"
    if (folder / "encoder.onnx").is_file():
        with suppress(OSError):  # it works as it is
            _upgrade(folder, notify)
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
        install(target, lambda staging: convert(weights, tokenizer, staging))
    return target


def convert(weights: Path, tokenizer: Path, staging: Path) -> None:
    from voice_mia.hearing.whisper import conversion

    try:
        conversion.convert(weights, tokenizer, staging)
    except OSError:
        raise
    except Exception as error:  # safetensors and ONNX Runtime raise their own kinds
        cause = f"{weights.parent} doesn't hold a usable Whisper model ({cause_of(error)})."
        raise Trouble(f"{cause} Download it again, or leave out --model.") from error


def tuned(folder: Path, language: str, notify: Notify) -> Path | None:
    """The encoder with our tuning, if that suits it. The model itself stays as it comes."""
    from voice_mia.hearing.whisper import tuning

    if not tuning.suits(folder, language):
        return None
    fitted = tuning.TUNING, *sorted(tuning.WEIGHTS.glob(tuning.speller_of("*").name))
    release = f"{TUNED}{zlib.crc32(b''.join(each.read_bytes() for each in fitted)):08x}-"
    target = paths.models() / f"{release}{language}"
    if not intact(target):
        try:
            install(target, lambda staging: _tune(folder / "encoder.onnx", language, staging))
        except Trouble as trouble:
            text = f"Whisper will hear less well in noise, as its tuning can't be kept. {trouble}"
            notify(Notice(text, line("untuned")))
            return None
        for earlier in set(paths.models().glob(f"{TUNED}*")) - set(paths.models().glob(f"{release}*")):
            shutil.rmtree(earlier, ignore_errors=True)
    return target / "encoder.onnx"


def _tune(encoder: Path, language: str, staging: Path) -> None:
    from voice_mia.hearing.whisper import graphs, tuning, upgrade

    graph = encoder.read_bytes()
    graph = upgrade.upgraded(graph) if encoder in _outdated(encoder.parent) else graph
    (staging / encoder.name).write_bytes(graphs.changed(graph, tuning.changes(language)))
    shutil.copyfile(tuning.speller_of(language), staging / tuning.SPELLER)


def _upgrade(folder: Path, notify: Notify) -> None:
    """It may stop anywhere: either form of each graph works, and missing checksums are made again."""
    if folder.parent != paths.models() or not _outdated(folder) or not intact(folder):
        return
    from voice_mia.hearing.whisper.upgrade import upgraded

    notify(f"Making the model in {folder} quicker. This happens once.")
    with locked(folder.parent):
        for graph in _outdated(folder):
            new = graph.with_suffix(".new")
            try:
                new.write_bytes(upgraded(graph.read_bytes()))
                (folder / CHECKSUMS).unlink(missing_ok=True)
                new.replace(graph)
            finally:
                new.unlink(missing_ok=True)
            seal(folder)
    shutil.rmtree(folder.with_name(f"{folder.name}-portable"), ignore_errors=True)


def _outdated(folder: Path) -> list[Path]:
    def beginning(graph: Path) -> bytes:
        with graph.open("rb") as file:
            return file.read(4096)

    return [graph for graph in sorted(folder.glob("*.onnx")) if FIRST_KERNEL in beginning(graph)]
