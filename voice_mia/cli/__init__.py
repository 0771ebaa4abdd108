"""The command line. This file starts and ends the process. It imports little, so Ctrl-C works at once."""

import ctypes
import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

TIDYING_UP = 3.0  # seconds after a signal; every move is on disk by then
M_MMAP_THRESHOLD, LARGE = -3, 2**20  # glibc's setting, and bytes; lower costs more time than it saves memory


def _leave(*_: object) -> None:
    os._exit(0)


def _endings() -> list[signal.Signals]:
    endings = [signal.SIGINT, signal.SIGTERM]  # a shell starts background jobs with SIGINT ignored
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        endings.append(signal.SIGHUP)
    return endings


def _on_signals(handler: Callable[..., None]) -> None:
    for ending in _endings():
        signal.signal(ending, handler)


def _interrupt(*_: object) -> None:
    _on_signals(_leave)
    raise KeyboardInterrupt


def _watch_signals() -> None:
    """A frozen sound server holds the main thread inside PortAudio, where no handler can run."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())

    def insist() -> None:
        with reader, writer:
            reader.recv(1)
            time.sleep(TIDYING_UP)
            _leave()

    threading.Thread(target=insist, daemon=True).start()


def give_memory_back() -> None:
    """Else glibc keeps all that the longest utterance has needed, in scraps that the next can't use."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, LARGE)


def _run() -> int:
    _on_signals(_leave)  # native modules turn an exception during their import into another
    give_memory_back()
    gc.disable()  # modules last as long as the process, so the collector needn't ever look at them
    from voice_mia.cli.commands import run

    gc.freeze()
    gc.enable()
    _watch_signals()
    _on_signals(_interrupt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        status = run()
        sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):
            cause = f"Can't use {error.filename or 'the output'}: {error.strerror or error}."
            print(cause, "Check that it is there and has room.", file=sys.stderr, flush=True)
        os._exit(1)  # a normal exit would try to write it again
    return status


def main() -> None:
    # A stream that was closed is None, and its number would go to the next file that is opened.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    with suppress(KeyboardInterrupt):
        sys.exit(_run())
