"""Where things are kept."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout has it at the top.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

GRAMMARS = _DATA / "grammars"
DROPPED_MODELS = _DATA / "models"
CATALOGUE = DROPPED_MODELS / "catalogue.toml"


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def home() -> Path:
    """Saved games and settings."""
    return _folder("VOICE_MIA_HOME", platformdirs.user_data_path("voice-mia", appauthor=False))


def models() -> Path:
    """Downloaded models."""
    return _folder("VOICE_MIA_MODELS", platformdirs.user_cache_path("voice-mia", appauthor=False) / "models")
