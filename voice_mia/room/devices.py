"""Finds microphones and loudspeakers. They are kept by name, since PortAudio renumbers them on every plug."""

import json
import re
import subprocess
import sys
from typing import Any, Literal, NamedTuple, get_args

from voice_mia.errors import Trouble, WrongUse

Kind = Literal["input", "output"]

WITHOUT_SOUND = "Try `voice-mia demo --out game.wav` or `voice-mia play --text`"


ALSA_CARD = re.compile(r" \(hw:(\d+),\d+\)$")
SOUND_SERVERS = {"pulse", "pipewire"}


class Identity(NamedTuple):
    name: str
    host: str


class Device(NamedTuple):
    number: int
    name: str
    rate: int
    channels: int
    default: bool
    host: str  # Windows lists a device once for each of its sound systems

    @property
    def identity(self) -> Identity:
        # ALSA ends a name with the card's number, which changes when it is plugged in again.
        return Identity(ALSA_CARD.sub("", self.name), self.host)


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
    hosts = [host["name"] for host in sounddevice.query_hostapis()]
    return [
        Device(
            n, info["name"], round(info["default_samplerate"]), channels, n == default, hosts[info["hostapi"]]
        )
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


def loudspeaker_for(microphone: Device) -> Device:
    """The default, except on bare ALSA: there that is just the first card, which on a Pi is HDMI."""
    outputs, card = listed("output"), ALSA_CARD.search(microphone.name)
    if card and SOUND_SERVERS.isdisjoint(device.name for device in outputs):
        for device in outputs:
            if (its := ALSA_CARD.search(device.name)) and its[1] == card[1]:
                return device
    return find("output", None)


def plugged_in() -> set[tuple[Kind, Identity]]:
    """Asks another process, because a new list in this one would close the open streams. It takes a while."""
    done = subprocess.run([sys.executable, "-m", __name__], capture_output=True, timeout=30, check=True)
    return {(kind, Identity(*identity)) for kind, identity in json.loads(done.stdout)}


if __name__ == "__main__":
    print(json.dumps([(kind, device.identity) for kind in get_args(Kind) for device in listed(kind)]))
