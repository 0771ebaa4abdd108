"""Downloads, against a hub of our own on this machine."""

import hashlib
import io
import json
import resource
import socket
import ssl
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support import flite
from tests.support.program import fails, json_lines, run
from voice_mia import paths
from voice_mia.models import catalogue, folders

NAME = "vosk-model-small-en-us-0.15"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        refusal = 401 if "Authorization" in self.headers else self.server.refusal
        self.send_response(refusal or (200 if "vosk" in self.path else 403))
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(self.server.archive).hexdigest()}"')
        self.send_header("Content-Length", str(len(self.server.archive)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.archive[: self.server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(vosk_models, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in (vosk_models / "en").rglob("*"):
            archive.write(path, f"{NAME}/{path.relative_to(vosk_models / 'en')}")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.archive, server.requests, server.refusal, server.cut = packed.getvalue(), 0, None, None
    threading.Thread(target=server.serve_forever, daemon=True).start()

    # The real catalogue, but with the hash of our archive.
    official = next(iter(catalogue.everything()[NAME].files.values()))
    ours = tmp_path / "catalogue.toml"
    ours.write_text(paths.CATALOGUE.read_text().replace(official, hashlib.sha256(server.archive).hexdigest()))
    start = f"import voice_mia.paths as p; p.CATALOGUE = p.Path({str(ours)!r}); import voice_mia.__main__"
    server.models = tmp_path / "models"
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path / "cache")}
    env |= {"PIP_INDEX_URL": env["HF_ENDPOINT"] + "/simple"}
    env |= {"VOICE_MIA_MODELS": str(server.models), "HF_HUB_OFFLINE": "0"}
    server.run = lambda *arguments, before=None, **more: run(
        *arguments, preexec_fn=before, env=env | more, command=[sys.executable, "-c", start]
    )
    server.call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    yield server
    server.shutdown()


def test_the_first_run_says_what_it_downloads_and_later_ones_stay_offline(hub, tmp_path):
    first = hub.run("hear", hub.call)
    assert "is claim 64 (act)" in first.stdout
    for news in ("334 MB in all", f"Downloading {NAME} (41 MB)", "Downloading whisper-base (293 MB)"):
        assert news in first.stderr
    assert "Downloading resemblyzer (16 MB)" in first.stderr
    requests, second = hub.requests, hub.run("hear", hub.call)
    assert (second.stdout, hub.requests) == (first.stdout, requests)
    assert second.stderr == (
        "Listening with Vosk alone. "
        "For whisper-base (293 MB), run `voice-mia models download whisper-base`.\n"
    )
    assert str(hub.models / NAME) in hub.run("models", "list").stdout
    assert list(tmp_path.rglob("*.zip")) == []


def test_a_start_without_a_connection_tries_once_and_spoils_no_later_one(hub):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = hub.run(
            "hear",
            hub.call,
            HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}",
            HF_HUB_VERBOSITY="warning",
        )
    *news, cause = offline.stderr.splitlines()
    assert (offline.returncode, len(news), "Check the connection" in cause) == (1, 3, True)
    assert "is claim 64 (act)" in hub.run("hear", hub.call).stdout


def test_a_broken_download_leaves_nothing_and_can_be_repeated(hub):
    whole, hub.archive = hub.archive, hub.archive[:50_000]
    broken = hub.run("models", "download", NAME)
    assert (broken.returncode, "wrong checksum" in broken.stderr) == (1, True)
    assert [path for path in hub.models.iterdir() if path.is_dir()] == []
    hub.archive = whole
    assert hub.run("models", "download", NAME).returncode == 0
    assert (hub.models / NAME / "am/final.mdl").is_file()


def test_a_stored_token_that_has_expired_is_not_sent(hub):
    assert hub.run("models", "download", NAME, HF_TOKEN="hf_made_up_for_this_test").returncode == 0


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"refusal": 403}, "the server or a proxy refuses it. Try another network"),
        ({"refusal": 404}, "the server no longer has it. Update voice-mia"),
        ({"refusal": 503}, "the server is busy or out of order. Wait a while"),
        ({"cut": 1000}, "the server can't be reached, or the connection broke. Check the connection"),
    ],
)
def test_a_failed_download_has_a_cause_and_a_remedy_and_leaves_nothing(hub, fault, words):
    vars(hub).update(fault)
    done = hub.run("models", "download", NAME, HF_HUB_DISABLE_PROGRESS_BARS="1")
    again = f"and run `voice-mia models download {NAME}`."
    assert (done.returncode, done.stderr.splitlines()[1:]) == (
        1,
        [f"Can't download {NAME}: {words}, {again}"],
    )
    assert [path for path in hub.models.iterdir() if path.is_dir()] == []


def test_a_download_without_room_does_not_blame_the_connection(hub):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    done = hub.run("models", "download", NAME, before=little_room)
    assert (done.returncode, "Free some space" in done.stderr) == (1, True)


def test_a_certificate_that_nobody_vouches_for(hub, tmp_path):
    pem = tmp_path / "own.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1".split()
    subprocess.run([*make, "-keyout", pem, "-out", pem.with_suffix(".crt")], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem.with_suffix(".crt"), pem)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = hub.run("models", "download", NAME, HF_ENDPOINT=f"https://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert "certificate isn't valid. Check the computer's date" in done.stderr


def test_every_file_of_the_catalogue_has_a_checksum():
    assert {len(each) for model in catalogue.everything().values() for each in model.files.values()} == {64}


def test_an_empty_vosk_folder_is_repaired(hub):
    (hub.models / NAME).mkdir(parents=True)
    assert "is damaged" in hub.run("models", "download", NAME).stderr
    assert "is claim 64 (act)" in hub.run("hear", hub.call, HF_HUB_OFFLINE="1").stdout


def make_a_hole(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(4096))


@pytest.mark.parametrize(
    ("name", "damage"),
    [("vocabulary.json", Path.unlink), ("encoder.onnx", make_a_hole), ("embeddings.npy", make_a_hole)],
)
def test_a_damaged_whisper_is_noticed(install, hub, name, damage):
    damage(install("vosk", "whisper") / "whisper-base-onnx1" / name)
    played = hub.run("hear", hub.call)
    assert ("is claim 64 (act)" in played.stdout, hub.requests) == (True, 0)
    assert "is damaged. To repair it, run `voice-mia models download whisper-base`" in played.stderr
    repair = hub.run("models", "download", "whisper-base")
    assert (repair.stdout, "Downloading whisper-base" in repair.stderr) == ("", True)


def test_a_model_of_the_first_release_gets_its_checksums(install):
    checksums = install("whisper") / "whisper-base-onnx1" / folders.CHECKSUMS
    before = checksums.read_text()
    checksums.unlink()
    assert "is installed" in run("models", "download", "whisper").stdout
    assert json.loads(checksums.read_text()) == json.loads(before)


@pytest.mark.parametrize("engines", [["vosk"], ["whisper"], ["vosk", "whisper"]], ids=" and ".join)
def test_with_a_model_on_disk_python_opens_no_connection(install, tmp_path, engines):
    watch = """import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import voice_mia.__main__"""
    install(*engines)
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    done = run("hear", call, "--json", command=[sys.executable, "-c", watch], env={"HF_HUB_OFFLINE": "0"})
    assert (done.returncode, json.loads(done.stdout)["engine"]) == (0, engines[0])
    assert done.stderr.count("voice-mia models download") == len(done.stderr.splitlines()) == 2 - len(engines)


def test_whispers_runtime_lacks_a_library(install, tmp_path):
    install("vosk", "whisper")
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed while importing')")
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    assert "runtime doesn't load (DLL load failed" in fails("hear", call, "--engine", "whisper", cwd=tmp_path)
    assert json_lines("hear", call, cwd=tmp_path)[0]["value"] == 64
