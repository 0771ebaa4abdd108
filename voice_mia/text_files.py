"""Text as editors and shells save it."""

import codecs
import io
import json


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


# Notepad wrote this until 2019. A statistical detector takes a short line for the wrong encoding too often.
codecs.register_error("windows-1252", _as_windows_1252)


def reading(stream: io.BufferedReader) -> io.TextIOWrapper:
    """UTF-8, UTF-16 or Windows-1252, with any line ends. It waits for no more than the first bytes."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek()), errors="windows-1252")
