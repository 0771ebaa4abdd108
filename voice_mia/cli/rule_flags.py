"""House rules from --preset, --rules and --rule, however people type them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from rapidfuzz import fuzz, process

from voice_mia import text_files
from voice_mia.errors import WrongUse
from voice_mia.game.house_rules import (
    LONGEST,
    MOST,
    NEEDS,
    PRESETS,
    VALUES,
    Conflict,
    HouseRules,
    change,
    default,
)
from voice_mia.language.words import printable

MAX_FILE_BYTES = 64 * 1024
_SYNONYMS = dict.fromkeys(("true", "yes", "y", "1"), "on") | dict.fromkeys(("false", "no", "n", "0"), "off")
_QUOTES = "\"'“”„‘’"
_ENTRY = re.compile(r"([^=:#\[]{1,80})[=:](\s*[\"“„].*[\"”“]\s*|[^#]*)(#.*)?")


def _tidy(text: object) -> str:
    return re.sub(
        r"[\s_–]+",
        "-",
        unicodedata.normalize("NFKC", str(text)).strip().strip(_QUOTES).strip().rstrip(".").lower(),
    )


def _did_you_mean(wrong: str, known: Iterable[str]) -> str:
    found = process.extractOne(wrong[:60], list(known), scorer=fuzz.WRatio, score_cutoff=55)
    return f" Did you mean {found[0]}?" if found else ""


def _setting(key: str, value: object, where: str) -> tuple[str, str]:
    key, said = _tidy(key), re.sub(r"^[+0]*(\d+?)(\.0+)?$", r"\1", _tidy(value))
    if key not in VALUES:
        raise WrongUse(
            f"{where}: there is no rule {key[:60]!r}.{_did_you_mean(key, VALUES)} "
            "`voice-mia rules` lists them."
        )
    said = re.sub(r"(?<=\d)-?(min|mins|minutes?|minuten)$", "", said) if key == "time-limit" else said
    meant = None if key in MOST and said.isdecimal() else _SYNONYMS.get(said)  # no limit is "off", and not 0
    for spelling in (
        said,
        meant,
        "none" if meant == "off" or said == "off" else "off" if said == "none" else None,
    ):
        if spelling in VALUES[key]:
            return key, spelling
    if key in LONGEST and isinstance(value, str) and meant is None:
        return key, _own_words(key, value, where)
    raise WrongUse(f"{where}: {key} can't be {said[:60]!r}. Use {_choices(key)}.")


def _own_words(key: str, value: str, where: str) -> str:
    words = printable(unicodedata.normalize("NFC", value))
    words = (
        (words[1:-1] if words[:1] in _QUOTES and words[-1:] in _QUOTES else words)
        .strip()
        .rstrip(".!")
        .strip()
    )
    if len(words) > LONGEST[key] or not any(map(str.isalpha, words)):
        raise WrongUse(f"{where}: {key} can't be {words[:60]!r}. Use {_choices(key)}.")
    return words


def _choices(key: str) -> str:
    if key in MOST:
        return f"a number from 1 to {MOST[key]}" + ", or off" * ("off" in VALUES[key])
    return " or ".join(VALUES[key]) + (
        f", or your own words of up to {LONGEST[key]} characters" if key in LONGEST else ""
    )


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WrongUse(f"Can't read the rule file {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_FILE_BYTES:
        raise WrongUse(f"The rule file {path} is over 64 KB. It should hold a few lines such as: lives = 6")
    return text_files.decoded(data)


def _entries(path: Path) -> list[tuple[str, object, str]]:
    text = _text_of(path)
    with suppress(ValueError, RecursionError):
        strict = tomllib.loads(text)
        if not any(isinstance(value, dict) for value in strict.values()):
            return [(key, value, str(path)) for key, value in strict.items()]
    # Not strict TOML, then. `swimming = On` is what people write.
    entries: list[tuple[str, object, str]] = []
    for n, line in enumerate(map(str.strip, text.rstrip("\x1a").splitlines()), 1):
        if found := _ENTRY.fullmatch(line):
            entries.append((found[1], found[2], f"{path}, line {n}"))
        elif line and not line.startswith(("#", "```")) and _tidy(line) not in ("[rules]", "[house-rules]"):
            raise WrongUse(f"{path}, line {n}: this is not a rule. Write one on each line, as in: lives = 6")
    return entries


def _from_file(path: Path) -> dict[str, str]:
    settings: dict[str, str] = {}
    for entry in _entries(path):
        key, value = _setting(*entry)
        if settings.setdefault(key, value) != value:
            raise WrongUse(f"{entry[2]}: {key} is set to both {settings[key]} and {value}. Keep one.")
    return settings


def house_rules(
    preset: str | None, path: Path | None, flags: Sequence[str]
) -> tuple[HouseRules, dict[str, str]]:
    """The rules, and the settings that came along without being asked for."""
    name = _tidy(preset or "classic")
    if name not in PRESETS:
        raise WrongUse(
            f"There is no preset {name[:60]!r}.{_did_you_mean(name, PRESETS)} Use {', '.join(PRESETS)}."
        )
    if malformed := [flag for flag in flags if "=" not in flag]:
        raise WrongUse(f"--rule {malformed[0][:60]} has no value. Write KEY=VALUE, as in --rule lives=6.")
    flagged = dict(
        _setting(key, value, "--rule") for key, _, value in (flag.partition("=") for flag in flags)
    )
    filed = _from_file(path) if path else {}
    asked = filed | flagged
    for setting, (key, value) in NEEDS.items():  # a flag beats the file in what it implies, too
        if setting in flagged.items():
            filed.pop(key, None)
        elif setting in filed.items() and flagged.get(key, value) != value:
            filed[setting[0]] = default(setting[0])
    try:
        rules = change(PRESETS[name], filed | flagged)
    except Conflict as conflict:
        one, other = "=".join(conflict.wanted), "=".join(conflict.other)
        raise WrongUse(f"The rules {one} and {other} conflict. Leave out or change one of them.") from None
    return rules, rules.differences(PRESETS[name].having(asked))
