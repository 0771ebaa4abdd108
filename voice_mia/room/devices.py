"""Finds microphones and loudspeakers. They are kept by name, since PortAudio renumbers them on every plug."""

from typing import Any, Literal, NamedTuple

from voice_mia.errors import Trouble, WrongUse

Kind = Literal["input", "output"]

WITHOUT_SOUND = "Try `voice-mia demo --out game.wav` or `voice-mia play --text`"


class Device(NamedTuple):
    number: int
    name: str
    rate: int
    channels: int
    default: bool


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Trouble(
            f"PortAudio is missing. Install it (sudo apt install libportaudio2). {WITHOUT_SOUND} meanwhile."
        ) from error
    except Exception as error:  # PortAudioError, which can't be named without the import
        raise Trouble(
            f"The sound system doesn't start ({error}). Restart the sound server. {WITHOUT_SOUND} meanwhile."
        ) from error
    return sounddevice


def rescan() -> None:
    """PortAudio lists devices only when it starts. No stream may be open."""
    sounddevice = portaudio()
    if sounddevice._initialized:
        sounddevice._terminate()
    sounddevice._initialize()


def listed(kind: Kind) -> list[Device]:
    sounddevice = portaudio()
    default = sounddevice.default.device[kind]
    return [
        Device(n, info["name"], round(info["default_samplerate"]), channels, n == default)
        for n, info in enumerate(sounddevice.query_devices())
        if (channels := info[f"max_{kind}_channels"])
    ]


def find(kind: Kind, wanted: str | None) -> Device:
    """By number, by name or by part of a name."""
    devices, what = listed(kind), "microphone" if kind == "input" else "loudspeaker"
    if not devices:
        instead = "`voice-mia demo`" if kind == "input" else "`voice-mia demo --out game.wav`"
        raise Trouble(f"No {what} was found. Plug one in, or try {instead} or `voice-mia play --text`.")
    if wanted is None:
        return next((device for device in devices if device.default), devices[0])
    exact = [device for device in devices if wanted in (str(device.number), device.name)]
    for device in exact or [
        d for d in devices if not wanted.isdecimal() and wanted.lower() in d.name.lower()
    ]:
        return device
    raise WrongUse(f"There is no {what} called {wanted!r}. `voice-mia devices` lists them.")
