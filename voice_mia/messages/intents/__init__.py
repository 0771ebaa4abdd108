"""Everything that the table can mean. Two intents are equal when they mean the same, however they were put.

An intent's public name, in the grammars and the JSON, is that of its class in snake case: never rename one.
Its fields are filled from the grammars' slots of the same name.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, get_args

from voice_mia.messages.intents.answers import *
from voice_mia.messages.intents.base import *
from voice_mia.messages.intents.evening import *
from voice_mia.messages.intents.moves import *
from voice_mia.messages.intents.queries import *
from voice_mia.messages.intents.repairs import *
from voice_mia.messages.intents.setup import *
from voice_mia.messages.intents.table import *
from voice_mia.messages.intents.unclear import *

KINDS: dict[str, type[Intent]] = {
    kind.kind(): kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Intent) and not kind.__subclasses__()
}


def kind_of(title: str) -> type[Intent]:
    """A title of the grammars is a kind, or "kind:variant". A third part only keeps two titles apart."""
    return KINDS[title.partition(":")[0]]


def build(title: str, slots: Mapping[str, Any]) -> Intent:
    """Leaves out the slots and variants that only the wording needed. TypeError if a slot is lacking."""
    kind, given = kind_of(title), {"variant": f"{title}:".split(":")[1], **slots}
    if given.get("name"):
        given.setdefault("names", (given["name"],))
    declared = {each.name: each.type for each in fields(kind)}
    if given["variant"] not in get_args(declared.get("variant")):
        del given["variant"]
    return kind(**{name: given[name] for name in declared.keys() & given.keys()})


def is_call(intent: Intent | None) -> bool:
    """Whether it belongs to the play of a round, and so means something else in each account of the game."""
    return isinstance(intent, Move | Correct)


def value_of(intent: Intent | None) -> int | None:
    """The dice value that an intent holds, if any."""
    return getattr(intent, "value", None)
