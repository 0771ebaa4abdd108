"""When two spellings are one word, or one name."""

import re
import unicodedata
from functools import lru_cache

_FOLDS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "'": None})


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    if word.isascii():  # most are, and start-up folds thousands
        return word.lower().replace("'", "")
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFC", word).lower().translate(_FOLDS))
    return "".join(char for char in folded if not unicodedata.combining(char))


@lru_cache(maxsize=4096)
def identity(name: str) -> str:
    """Equal for Jürgen and JUERGEN, and for Anna-Lena and Anna Lena."""
    return re.sub(r"[\s.’-]", "", fold(name))
