"""Chooses the recognisers: both, where both are on disk and quick enough."""

from contextlib import suppress
from pathlib import Path

from voice_mia.errors import Damaged, Missing, Notice, Notify, TooSlow, Trouble, WrongUse
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.two_ears import TwoEars
from voice_mia.messages.lines import Line, line
from voice_mia.models import catalogue, loading

ENGINES = ("vosk", "whisper")
TOO_SLOW = 2.0  # seconds for a call; by then the table has said it again


def load(
    engine: str, model: str | None, language: str, notify: Notify, preferred: str | None = None
) -> Recogniser:
    """`preferred` is the engine that did better in the user's sound check. A named model listens alone."""
    if model is not None:
        return _named(engine, model, language, notify)
    return _defaults({}, engine, language, notify, preferred)


def for_language(
    current: Recogniser, engine: str, model: str | None, language: str, notify: Notify, preferred: str | None
) -> Recogniser:
    """For a switch in mid-game. Whisper knows every language, so its model is kept."""
    if model is not None:
        if current.engine == "whisper":
            return loading.retuned(current, language, notify)
        with suppress(Trouble):
            return _named(engine, model, language, notify)
    kept = {
        ear.engine: loading.retuned(ear, language, notify)
        for ear in _ears(current)
        if ear.engine == "whisper"
    }
    return _defaults(kept, engine, language, notify, preferred)


def installed(language: str, notify: Notify, loaded: Recogniser) -> list[Recogniser]:
    """Every engine that works without a download, each on its own."""
    ears = {ear.engine: ear for ear in _ears(loaded)}
    for engine in ENGINES:
        if engine not in ears and _on_disk(engine, language):
            try:
                ears[engine] = _default(engine, language, notify, download=False, spare=True)
            except Trouble as trouble:
                notify(str(trouble))
    return [ears[engine] for engine in ENGINES if engine in ears]


def why(trouble: Trouble) -> Line:
    """A recogniser's trouble, as the table is told it."""
    match trouble:
        case Missing():
            return line("model_missing")
        case Damaged():
            return line("model_damaged")
        case TooSlow():
            return line("model_too_slow")
    return line("model_unusable")


def _ears(recogniser: Recogniser) -> list[Recogniser]:
    return [recogniser.first, recogniser.second] if isinstance(recogniser, TwoEars) else [recogniser]


def _on_disk(engine: str, language: str) -> bool:
    return any(model.installed() for model in catalogue.fitting(engine, language))


def _defaults(
    ears: dict[str, Recogniser], engine: str, language: str, notify: Notify, preferred: str | None
) -> Recogniser:
    if engine != "auto":
        return ears.get(engine) or _default(engine, language, notify, download=True)
    troubles: dict[str, Trouble] = {}
    for download in (False, True):  # nothing goes online while one ear works
        if download and not any(_on_disk(name, language) for name in ENGINES):
            size = sum(catalogue.fitting(name, language)[0].megabytes for name in ENGINES)
            notify(f"The first run downloads two recognisers, {size} MB in all. After that, play is offline.")
        for name in ENGINES[::-1] if preferred == "whisper" else ENGINES:
            if name == "vosk" and preferred == "whisper" and "whisper" in ears:
                break
            try:
                if name not in ears:
                    ears[name] = _default(name, language, notify, download, spare=bool(ears))
                troubles.pop(name, None)
            except Trouble as trouble:
                troubles[name] = trouble
        if ears:
            break
    else:
        raise troubles["whisper"]
    if len(ears) == len(ENGINES):
        return TwoEars(ears["vosk"], ears["whisper"])
    (only,) = ears.values()
    for lacking, reason in troubles.items():
        text = f"Listening with {only.engine.title()} alone. {reason}"
        if lacking == "vosk" and isinstance(reason, Missing):  # it only makes some replies a little quicker
            notify(text)
        else:
            notify(
                Notice(text, line("vosk_alone" if lacking == "whisper" else "whisper_alone", why=why(reason)))
            )
    return only


def _default(engine: str, language: str, notify: Notify, download: bool, spare: bool = False) -> Recogniser:
    """`spare` says that there is another ear to play with."""
    choices = catalogue.fitting(engine, language)
    first = next((model for model in choices if model.installed()), choices[0])
    if engine == "vosk":
        return loading.from_catalogue(first, language, notify, download).open()
    ready = loading.from_catalogue(first, language, notify, download)
    for smaller in choices[choices.index(first) + 1 :]:
        if ready.seconds > TOO_SLOW:
            cause = f"{first.name} takes {ready.seconds:.1f} s for a call here"
            try:
                ready = loading.from_catalogue(smaller, language, notify, download and ready.downloaded)
                notify(Notice(f"Taking {smaller.name}, since {cause}.", line("smaller_model")))
            except Trouble as trouble:
                if spare:
                    raise TooSlow(f"{cause}, which is too slow. {trouble}") from trouble
                notify(Notice(f"Replies will be late: {cause}. {trouble}", line("replies_late")))
                return ready.open()
    if ready.seconds > TOO_SLOW:
        cause = f"Whisper takes {ready.seconds:.1f} s for a call here"
        if spare:
            raise TooSlow(f"{cause}, which is too slow. --engine whisper takes it all the same.")
        notify(Notice(f"Replies will be late: {cause}.", line("replies_late")))
    return ready.open()


def _engine_of(folder: Path) -> str:
    return "whisper" if any(folder.glob("*.safetensors")) or any(folder.glob("*.onnx")) else "vosk"


def _named(engine: str, name: str, language: str, notify: Notify) -> Recogniser:
    folder = Path(name).expanduser()
    if folder.is_dir():
        return loading.from_folder(
            _engine_of(folder) if engine == "auto" else engine, folder, language, notify
        ).open()
    if not (model := catalogue.find(name)) or model.engine not in ENGINES:
        raise Trouble(
            f"There is no model folder {folder}. Name an unpacked model, or one from `voice-mia models list`."
        )
    if engine not in ("auto", model.engine):
        raise WrongUse(
            f"{model.name} is a {model.engine} model. Use --engine {model.engine}, or another model."
        )
    return loading.from_catalogue(model, language, notify, download=True).open()
