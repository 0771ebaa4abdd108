"""Getting the voiceprint model, from a package index of our own on this machine or from a folder."""

import pickle
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.support.installed import resemblyzer_wheel
from tests.support.program import fails, run
from voice_mia.errors import Trouble
from voice_mia.hearing.voiceprints import conversion
from voice_mia.hearing.voiceprints.encoder import Encoder
from voice_mia.models import voiceprints

DOWNLOAD = "models", "download", "resemblyzer"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VOICE_MIA_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The wheel, on the index that the user has set."""
    (page := tmp_path / "index/resemblyzer").mkdir(parents=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=page.parent))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    yield page / shutil.copy(resemblyzer_wheel(), page)
    server.shutdown()


def listed():
    return next(row for row in run("models", "list").stdout.splitlines() if row.startswith("resemblyzer"))


def test_it_is_downloaded_converted_and_listed(folder, served):
    assert listed().endswith("Apache-2.0  not installed")
    assert "Downloading resemblyzer (16 MB)" in run(*DOWNLOAD).stderr
    assert listed().endswith(str(folder / "resemblyzer-onnx1"))
    assert {path.name for path in folder.glob("*/*")} == {"checksums.json", "voiceprints.onnx"}
    served.unlink()
    assert (run(*DOWNLOAD).returncode, run(*DOWNLOAD).stderr) == (0, "")


def test_the_index_may_be_in_pips_settings(folder, served, tmp_path, monkeypatch):
    (settings := tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {served.parents[1].as_uri()}\n")
    (served.parent / "index.html").write_text(f'<a href="{served.name}">{served.name}</a>')
    monkeypatch.delenv("PIP_INDEX_URL")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(settings))
    served.write_bytes(b"only this index has it so")
    assert "wrong checksum" in run(*DOWNLOAD).stderr


def test_another_wheel_of_that_name_is_never_opened(folder, served):
    with zipfile.ZipFile(served, "a") as wheel:
        wheel.writestr("more", "")
    done = run(*DOWNLOAD)
    assert (done.returncode, "wrong checksum" in done.stderr, list(folder.glob("*/*"))) == (1, True, [])


def test_an_index_without_it_names_the_remedy(folder, served):
    served.unlink()
    done = run(*DOWNLOAD)
    assert (done.returncode, done.stderr.count("\n")) == (1, 2)
    assert "Check the connection" in done.stderr


def test_a_damaged_copy_is_named_and_repaired(folder, served):
    run(*DOWNLOAD)
    graph = folder / "resemblyzer-onnx1/voiceprints.onnx"
    graph.write_bytes(graph.read_bytes()[:-9])
    with pytest.raises(Trouble, match=r"is damaged.*models download resemblyzer"):
        voiceprints.load(print)
    run(*DOWNLOAD)
    assert voiceprints.load(print)


@pytest.mark.parametrize("unpacked", [False, True])
def test_it_installs_from_a_folder_with_no_connection_and_is_converted_once(folder, unpacked, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE" in fails(*DOWNLOAD)
    (place := folder / "resemblyzer").mkdir(parents=True)
    shutil.unpack_archive(resemblyzer_wheel(), place, "zip") if unpacked else shutil.copy(
        resemblyzer_wheel(), place
    )
    messages = []
    for _ in range(2):
        voiceprints.load(messages.append)
    assert [message.split()[0] for message in messages] == ["Converting"]


def test_another_checkpoint_in_that_folder_is_never_opened(folder):
    (place := folder / "resemblyzer").mkdir(parents=True)
    (place / "pretrained.pt").write_bytes(pickle.dumps({}))
    with pytest.raises(Trouble, match=r"damaged, or lacks .*pretrained\.pt"):
        voiceprints.load(print)


def test_the_unpickler_builds_no_other_object():
    with pytest.raises(KeyError, match=r"builtins\.print"):
        conversion.tensors(pickle.dumps(print))


def test_the_embedding_is_that_of_resemblyzers_own_code(voiceprinter):
    """The figures are what Resemblyzer 0.1.4 gives for this sound, on PyTorch and librosa."""
    time = np.arange(16000) / 16000
    buzz = sum(np.sin(2 * np.pi * n * (140 - 20 * time) * time) / n for n in range(1, 40))
    embedding, _ = Encoder(voiceprints.model().target).features(
        (buzz * np.sin(2 * np.pi * time) ** 2).astype("f")
    )
    assert embedding.reshape(8, -1).sum(axis=1) == pytest.approx(
        [1.551, 1.13, 1.114, 1.031, 1.657, 1.356, 1.513, 1.301], abs=0.002
    )
