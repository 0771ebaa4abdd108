"""Text as editors and shells save it."""

import charset_normalizer

BOM = "\ufeff"
# Among all the world's code pages, a few short lines would fit a wrong one as well.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(data: bytes) -> str:
    found = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=float("inf")).best()
    return found.encoding if found else "utf_8"
