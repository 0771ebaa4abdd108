"""Runs speaking/child.py, with pyttsx3's real driver for macOS or Windows, on stand-ins for those systems.

They follow the drivers' source and their bug reports. Neither has been compared with the real thing.
Arguments: the platform, the default voice, and a file that gets a line for each start and each sentence.
"""

import runpy
import sys
import time
import wave
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyttsx3  # noqa: F401  (the standard library must load while the platform is still the real one)

platform, default, log = sys.argv[1:]
MAC = {"Albert": "en_US", "Bad News": "en_US", "Daniel": "en_GB", "Eddy (Deutsch)": "de_DE"}
MAC |= {"Anna": "de_DE", "Karen": "en_AU", "Samantha": "en_US"}
SAPI = {"Vendor": "409;9", "Nameless": None, "Zira": "409"}
ONE_CORE = {"Katja": "407"}


def note(line):
    with Path(log).open("a") as file:
        print(line, file=file)


def write(path, voice, text):
    note(f"{voice}: {text}")
    time.sleep(60 * ("endless" in text))
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(b"\0\x40\0\xc0" * 2000)


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()


class NSSpeechSynthesizer(NSObject):
    availableVoices = MAC.keys
    setRate_ = setVolume_ = rate = volume = stopSpeaking = MagicMock()

    @staticmethod
    def attributesForVoice_(name):
        return {"VoiceIdentifier": name, "VoiceName": name, "VoiceLocaleIdentifier": MAC[name]}

    def initWithVoice_(self, _):
        self.name = default
        return self

    def voice(self):
        return self.name

    def setVoice_(self, name):
        self.name = name

    def setDelegate_(self, delegate):
        self.delegate = delegate

    def startSpeakingString_toURL_(self, text, url):
        write(url, self.name, text)
        self.delegate.speechSynthesizer_didFinishSpeaking_(self, True)


def mac():
    foundation = MagicMock(NSObject=NSObject)
    foundation.NSURL.fileURLWithPath_ = str
    foundation.NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_ = (
        lambda _, driver, *rest: driver.onPumpFirst_(None)
    )
    stopper = type("Stopper", (NSObject,), {"shouldRun": lambda _: False})
    stopper.addRunLoopStopper_toRunLoop_ = stopper.removeRunLoopStopperFromRunLoop_ = MagicMock()
    return {
        "objc": MagicMock(python_method=lambda f: f, super=lambda _, x: SimpleNamespace(init=lambda: x)),
        "AppKit": MagicMock(NSSpeechSynthesizer=NSSpeechSynthesizer),
        "Foundation": foundation,
        "PyObjCTools": MagicMock(),
        "PyObjCTools.AppHelper": MagicMock(PyObjCAppHelperRunLoopStopper=stopper),
    }


class COMError(Exception):
    pass


class Token:
    def __init__(self, name):
        self.Id = name

    def GetDescription(self):
        return self.Id

    def GetAttribute(self, key):
        if key != "Language" or not (language := (SAPI | ONE_CORE)[self.Id]):
            raise COMError
        return language


class SpVoice:
    Voice, _stream = Token(default), None

    @property
    def AudioOutputStream(self):
        if self._stream is None:
            raise COMError("there is no loudspeaker")
        return self._stream

    @AudioOutputStream.setter
    def AudioOutputStream(self, stream):
        self._stream = stream

    def GetVoices(self):
        return map(Token, SAPI)

    def Speak(self, text):
        write(self.AudioOutputStream.Open.call_args[0][0], self.Voice.Id, text)


class Category:
    def SetId(self, key, _):
        assert key.endswith(r"Speech_OneCore\Voices")

    def EnumerateTokens(self):
        return map(Token, ONE_CORE)


def windows():
    classes = {"spvoice": SpVoice, "spobjecttokencategory": Category, "spfilestream": MagicMock}
    comtypes = MagicMock(COMError=COMError)
    comtypes.client.CreateObject = lambda name: classes[name.lower().removeprefix("sapi.")]()
    return dict.fromkeys(("comtypes", "comtypes.client", "comtypes.gen", "pythoncom"), comtypes)


sys.platform = platform
sys.modules |= mac() if platform == "darwin" else windows()
note("started")
runpy.run_path(str(Path(__file__).parents[2] / "voice_mia/speaking/child.py"), run_name="__main__")
