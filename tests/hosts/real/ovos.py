"""A whole OpenVoiceOS assistant with a configuration of its own: bus, core, listener and audio service."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil

from tests.hosts.real.hosts import HERE, free_port, python_of

SKILL = "ovos-skill-mia.voice-mia"
IDLE = 8  # seconds after which the core drops a skill
SETTLE = 3.0  # seconds in which a reply would have begun
# The scripted recogniser takes the place of whichever is named.
AS_IN_THE_MANUAL = {"stt": {"module": "ovos-stt-plugin-vosk"}, "listener": {"speech_begin": 0.1}}


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def configuration(language, port, changes):
    nowhere = dict.fromkeys(
        ("ip_url", "web_url", "web_url_secondary", "captive_portal_url"), f"http://127.0.0.1:{port}/"
    )
    return {
        "lang": language,
        "log_level": "DEBUG",
        "websocket": {"host": "127.0.0.1", "port": port},
        "gui_websocket": {"host": "127.0.0.1"},
        "network_tests": nowhere | dict.fromkeys(("dns_primary", "dns_secondary"), "127.0.0.1"),
        "open_data": {"intent_urls": []},
        # The default, without the stages that these bare installations lack.
        "intents": {
            "pipeline": "stop_high converse padacioso_high adapt_high stop_medium adapt_medium".split()
        },
        "skills": {"converse": {"timeout": IDLE}},
        "confirm_listening": False,
        "enable_old_audioservice": False,
        "play_wav_cmdline": "sleep 1.2",  # longer than the echo of a sentence
    } | changes


class Assistant:
    def __init__(
        self, folder, host="ovos", language="en-US", env=None, settings=None, config=AS_IN_THE_MANUAL
    ):
        self._folder, self._python, self._port = folder, python_of(host), free_port()
        self._env = os.environ | {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "STATE")}
        self._env |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"} | (env or {})
        self._processes, self.messages = [], []
        for path, data in (
            ("mycroft.conf", configuration(language, self._port, config)),
            (f"skills/{SKILL}/settings.json", settings or {}),
        ):
            (folder / "mycroft" / path).parent.mkdir(parents=True)
            (folder / "mycroft" / path).write_text(json.dumps(data))

    def _spawn(self, name, *arguments, **pipes):
        with (self._folder / f"{name}.log").open("a") as log:
            options = {"stdout": log, "stderr": log, "text": True, "start_new_session": True} | pipes
            self._processes.append(subprocess.Popen([self._python, *arguments], env=self._env, **options))
        return self._processes[-1]

    def start(self):
        def bus_is_up():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", self._port)) == 0

        self._spawn("bus", "-m", "ovos_messagebus")
        until(bus_is_up)
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self._devices = self._spawn("devices", "-P", HERE / "ovos_devices.py", **pipes)
        threading.Thread(target=self._record, daemon=True).start()
        until(lambda: self.seen("devices.ready"))
        self.start_core()

    def start_core(self):
        mark = len(self.messages)
        self.core = self._spawn("core", "-m", "ovos_core")
        until(lambda: self.seen("mycroft.skills.initialized", mark), 240)
        assert SKILL in [each["data"]["id"] for each in self.seen("mycroft.skills.loaded", mark)]

    def close(self):
        for process in self._processes:
            if process.poll() is None:
                os.killpg(process.pid, 9)  # with its children
            process.wait()

    def _record(self):
        with (self._folder / "messages.log").open("w", buffering=1) as log:
            for line in filter(str.strip, self._devices.stdout):
                log.write(line)
                if line.startswith("bus "):
                    self.messages.append(json.loads(line[4:]))

    def seen(self, kind, since=0):
        return [message for message in self.messages[since:] if message["type"] == kind]

    def order(self, **order):
        """Gives a mark for what follows."""
        mark = len(self.messages)
        print(json.dumps(order), file=self._devices.stdin, flush=True)
        return mark

    def reply(self, mark):
        """The next thing that the assistant says, once it has been said."""
        text = until(lambda: self.seen("speak", mark), 25)[0]["data"]["utterance"]
        until(lambda: self.seen("recognizer_loop:audio_output_end", mark))
        time.sleep(0.5)
        print(f"< {text}")
        return text

    def say(self, text, wake=False):
        print(f"> {text}")
        return self.reply(self.order(text=text, wake=wake))

    def silent_after(self, text, wake=False):
        """Gives how far the words got: "nowhere", "core" or "skill"."""
        print(f"> {text}")
        mark = self.order(text=text, wake=wake)
        time.sleep(2 + SETTLE)
        assert not self.seen("speak", mark)
        if self.seen(f"{SKILL}.converse.request", mark):
            assert not self.seen("complete_intent_failure", mark)
            return "skill"
        return "core" if self.seen("recognizer_loop:utterance", mark) else "nowhere"

    @property
    def muted(self):
        mark = self.order(msg_type="mycroft.mic.get_status")
        return until(lambda: self.seen("mycroft.mic.get_status.response", mark))[0]["data"]["muted"]

    @property
    def referees(self):
        every = psutil.process_iter(["ppid", "cmdline"], ad_value=[])  # a process may end meanwhile
        return [
            each for each in every if each.info["ppid"] == self.core.pid and "play" in each.info["cmdline"]
        ]
