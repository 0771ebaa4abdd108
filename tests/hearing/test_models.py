"""Downloads, against a hub of our own on this machine."""

import hashlib
import io
import shutil
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import flite
from tests.support.program import run
from voice_mia import paths
from voice_mia.hearing import models

NAME = "vosk-model-small-en-us-0.15"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(self.server.archive).hexdigest()}"')
        self.send_header("Content-Length", str(len(self.server.archive)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.archive)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(vosk_models, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in (vosk_models / "en").rglob("*"):
            archive.write(path, f"{NAME}/{path.relative_to(vosk_models / 'en')}")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.archive, server.status, server.requests = packed.getvalue(), 200, 0
    threading.Thread(target=server.serve_forever, daemon=True).start()

    # The real catalogue, but with the hash of our archive.
    official = next(iter(models.catalogue()[NAME].files.values()))
    catalogue = tmp_path / "catalogue.toml"
    catalogue.write_text(
        paths.CATALOGUE.read_text().replace(official, hashlib.sha256(server.archive).hexdigest())
    )
    start = (
        f"import voice_mia.paths as p; p.CATALOGUE = p.Path({str(catalogue)!r}); import voice_mia.__main__"
    )
    server.models = tmp_path / "models"
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path / "cache")}
    env |= {"VOICE_MIA_MODELS": str(server.models), "HF_HUB_OFFLINE": "0"}
    server.run = lambda *arguments: run(*arguments, env=env, command=[sys.executable, "-c", start])
    server.call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    yield server
    server.shutdown()


def test_the_first_run_downloads_vosk_and_later_ones_stay_offline(hub):
    first = hub.run("hear", hub.call)
    assert "is claim 64 (act)" in first.stdout
    assert f"Downloading {NAME} (41 MB)" in first.stderr
    requests = hub.requests
    assert (hub.run("hear", hub.call).stdout, hub.requests) == (first.stdout, requests)
    assert str(hub.models / NAME) in hub.run("models", "list").stdout


def test_a_broken_download_leaves_nothing_and_can_be_repeated(hub):
    whole, hub.archive = hub.archive, hub.archive[:50_000]
    broken = hub.run("models", "download", NAME)
    assert (broken.returncode, "wrong checksum" in broken.stderr) == (1, True)
    assert [path for path in hub.models.iterdir() if path.is_dir()] == []
    hub.archive = whole
    assert hub.run("models", "download", NAME).returncode == 0
    assert (hub.models / NAME / "am/final.mdl").is_file()


def test_auto_falls_back_to_whisper_and_does_not_try_again(hub, whisper):
    hub.status, installed = 403, models.catalogue()["whisper-base"].installed()
    shutil.copytree(installed, hub.models / installed.name)
    assert "Using Whisper" in hub.run("hear", hub.call).stderr
    requests, second = hub.requests, hub.run("hear", hub.call)
    assert (hub.requests, len(second.stderr.splitlines())) == (requests, 1)
    assert "is claim 64 (act)" in second.stdout


def test_with_a_model_on_disk_python_opens_no_connection(whisper, tmp_path):
    watch = """import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import voice_mia.__main__"""
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    done = run("hear", call, "--engine", "whisper", command=[sys.executable, "-c", watch])
    assert (done.returncode, done.stderr) == (0, "")
