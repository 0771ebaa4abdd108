"""The real program, in a process of its own."""

import json
import os
import queue
import subprocess
import sys
import threading
import time

COMMAND = [sys.executable, "-m", "voice_mia"]
PATIENCE = 40  # only there so that a failure ends


def run(*arguments, typed="", env=None, command=COMMAND, **options):
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=typed,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        **options,
    )


def json_lines(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def fails(*arguments, status=1, **options):
    """The one line that a failure leaves."""
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, "", 1), done.stderr
    return done.stderr


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Running:
    def __init__(self, *arguments, command=COMMAND, cwd=None, env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)], env=os.environ | (env or {}), text=True, cwd=cwd, **pipes
        )
        self.lines, self.errors, self.speaking = queue.Queue(), [], False
        self._readers = [
            threading.Thread(target=lambda: [self._read(line) for line in self.process.stdout], daemon=True),
            threading.Thread(
                target=lambda: [self.errors.append(line) for line in self.process.stderr], daemon=True
            ),
        ]
        for reader in self._readers:
            reader.start()

    def _read(self, line):
        if line.startswith('{"speaking"'):
            self.speaking = json.loads(line)["speaking"]
        else:
            self.lines.put(line)

    def line(self):
        try:
            line = self.lines.get(timeout=PATIENCE)
        except queue.Empty:
            raise AssertionError(f"no output; errors: {self.errors}") from None
        print(line[:200])  # pytest shows the conversation of a test that fails
        return line

    def next(self):
        return json.loads(self.line())

    def reply(self):
        """The next JSON line in which the referee speaks."""
        while not (line := self.next())["said"]:
            pass
        return line

    def rest(self):
        return [json.loads(self.lines.get()) for _ in range(self.lines.qsize())]

    def type(self, text):
        print(text, file=self.process.stdin, flush=True)

    def complains(self, words):
        eventually(lambda: any(words in line for line in self.errors))

    def wait(self):
        status = self.process.wait(PATIENCE)
        for reader in self._readers:
            reader.join()
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait()
