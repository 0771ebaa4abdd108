import os

import pytest
from hypothesis import HealthCheck, settings

import voice_mia  # noqa: F401  (sets the thread limits before numpy loads)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's own games, settings or language."""
    monkeypatch.setenv("VOICE_MIA_HOME", str(tmp_path / "home"))
    for variable in [name for name in os.environ if name.startswith(("LC_", "LANG"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("LANG", "C.UTF-8")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def vosk_models():
    from tests.support import vosk_model

    return vosk_model.models()


@pytest.fixture(scope="session")
def whisper():
    """The default model, downloaded on the first run."""
    from voice_mia.hearing import engines

    return engines.load("whisper", None, "en", print)
