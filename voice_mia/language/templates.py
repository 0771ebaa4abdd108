"""The notation of the grammars: (one|other), [optional], <part> and {slot}."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

Template = tuple["str | Choice", ...]


class Choice(tuple[Template, ...]):
    pass


def parse(text: str, parts: Mapping[str, str] | None = None) -> Template:
    while parts and "<" in text:
        text = re.sub(r"<(\w+)>", lambda part: f"({parts[part[1]]})", text)
    tokens = iter(re.findall(r"[][()|]|[^][()|\s]+", text))

    def choice(closer: str) -> Choice:
        options: list[list[str | Choice]] = [[]]
        while (token := next(tokens, "")) != closer:
            if token in ("", ")", "]"):
                raise ValueError(f"unbalanced brackets in {text!r}")
            if token == "|":
                options.append([])
            elif token in ("(", "["):
                options[-1].append(choice(")" if token == "(" else "]"))
            else:
                options[-1].append(token)
        return Choice(map(tuple, [[], *options] if closer == "]" else options))

    return (choice(""),)


def expand(template: Template) -> Iterator[tuple[str, ...]]:
    """Every wording."""
    each = [[(item,)] if isinstance(item, str) else [w for o in item for w in expand(o)] for item in template]
    return (sum(wording, ()) for wording in product(*each))


def words(template: Template) -> Iterator[str]:
    for item in template:
        yield from [item] if isinstance(item, str) else (word for option in item for word in words(option))


def cover(template: Template) -> list[tuple[str, ...]]:
    """The plainest wording, and then each alternative once. This grows by sums where `expand` multiplies."""
    each = [[(item,)] if isinstance(item, str) else [w for o in item for w in cover(o)] for item in template]
    plain = [options[0] for options in each]
    varied = (
        [*plain[:n], option, *plain[n + 1 :]] for n, options in enumerate(each) for option in options[1:]
    )
    return [sum(wording, ()) for wording in (plain, *varied)]


def wordings(texts: list[str], **blanks: str) -> list[str]:
    """Every wording of the templates, with {blanks} filled in first. A + joins two words into one."""
    spaced = (" ".join(wording) for text in texts for wording in expand(parse(text.format(**blanks))))
    return [re.sub(r" ?\+ ?", "", text) if "+" in text else text for text in spaced]
