"""Templates compiled into a network of words, so that matching never has to list every wording."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from voice_mia.language.grammar import Phrase
from voice_mia.language.templates import Template
from voice_mia.language.words import fold


@dataclass(slots=True, eq=False)
class Node:
    words: dict[str, list["Node"]] = field(default_factory=dict)
    slots: list[tuple[str, "Node"]] = field(default_factory=list)
    ends: list[Phrase] = field(default_factory=list)


def merge(nodes: Iterable[Node]) -> Node:
    merged = Node()
    for node in nodes:
        for word, following in node.words.items():
            merged.words.setdefault(word, []).extend(following)
        merged.slots += node.slots
        merged.ends += node.ends
    return merged


def compile_phrase(phrase: Phrase) -> Node:
    return _compile(phrase.template, Node(ends=[phrase]))


def _compile(template: Template, following: Node) -> Node:
    for item in reversed(template):
        if not isinstance(item, str):
            following = merge([_compile(option, following) for option in item])
        elif item.startswith("{"):
            following = Node(slots=[(item[1:-1], following)])
        else:
            following = Node(words={fold(item): [following]})
    return following
