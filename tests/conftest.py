import os
import shutil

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
def voiceprinter():
    from voice_mia.models import voiceprints

    voiceprints.fetch(print)
    return voiceprints.load(print)


@pytest.fixture(scope="session")
def whisper(voiceprinter):
    """The default model, downloaded on the first run with the voiceprints'."""
    from voice_mia.models import engines

    return engines.load("whisper", None, "en", print)


@pytest.fixture
def install(whisper, tmp_path, monkeypatch):
    """Gives the test a models folder of its own, with these engines' default models in it."""
    from tests.support.installed import install_vosk
    from voice_mia.models import catalogue

    base, folder = catalogue.everything()["whisper-base"].installed(), tmp_path / "models"
    folder.mkdir()
    resemblyzer = catalogue.everything()["resemblyzer"].installed()
    shutil.copytree(resemblyzer, folder / resemblyzer.name)
    monkeypatch.setenv("VOICE_MIA_MODELS", str(folder))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def install(*engines):
        if "vosk" in engines:
            install_vosk(folder)
        if "whisper" in engines:
            shutil.copytree(base, folder / base.name)
        return folder

    return install
