"""JSON, TOML and YAML as tokens. Their libraries parse them; repeated keys and places are kept."""

import json
import re
import tomllib
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from snl.files.errors import refusal
from snl.files.reading.tokens import MAX_DEPTH, MAX_TOKENS, Token, scan, too_deep
from snl.files.reading.vocabulary import NAMES, NOTES, kind_in, words_in

_TOML_LINE = re.compile(r"""^ *[\w"'-]+ *=""", re.MULTILINE)
_YAML_LINE = re.compile(
    r"^---|^ *- +[\w\"']+:|: *(?:[&!]\S+ *)?\n+(?: +\S|-)|: +[*!]", re.MULTILINE
)
_ATOM = re.compile(r"""\n|#.*|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[\w.+-]+""")


@dataclass
class _Scalar:
    text: str
    line: int


@dataclass
class _Branch:
    """A mapping as its keys and values in turn, or a list."""

    is_mapping: bool
    items: list["_Scalar | _Branch"]
    line: int


def scan_document(text: str) -> Iterator[Token] | None:
    """The tokens of a JSON, TOML or YAML document; None for any other text."""
    root = _json(text) or _toml(text) or _yaml(text)
    if not isinstance(root, _Branch):
        return None
    return _entries(root) if root.is_mapping else _tokens(root)


def _json(text: str) -> _Scalar | _Branch | None:
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        data = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None  # Code that only looks like JSON is read as text, where depth is checked too.
    return _Places(text).tree(data)


def _toml(text: str) -> _Scalar | _Branch | None:
    if not _TOML_LINE.search(text) or re.search(r"(?m)^ *\d+\.", text):
        return None  # To TOML, "38.0 = 59" is a table called 38.
    keys = text if re.search("'''|\"\"\"", text) else _ATOM.sub(_unless_quoted, text)
    if keys.count(".") > 999:
        return None  # A long dotted key takes quadratic time.
    try:
        data = tomllib.loads(text, parse_float=str)
        return _Places(text).tree(data)
    except (tomllib.TOMLDecodeError, RecursionError, OverflowError):
        return None
    except ValueError as error:
        if type(error) is ValueError:  # A number with thousands of digits.
            return None
        raise


def _unless_quoted(atom: re.Match[str]) -> str:
    return "" if atom.group()[0] in "\"'#" else atom.group()


class _Places:
    """Finds the lines of values, which the JSON and TOML libraries do not report."""

    def __init__(self, text: str) -> None:
        self.lines: defaultdict[str, deque[int]] = defaultdict(deque)
        self.line = line = 1
        for atom in islice(_ATOM.findall(text), MAX_TOKENS):
            line += atom == "\n"
            self.lines[atom.strip("\"'")].append(line)

    def tree(self, data: Any, depth: int = 0) -> _Scalar | _Branch:
        if depth > MAX_DEPTH:
            raise too_deep(f"line {self.line}")
        if isinstance(data, dict | tuple | list):
            is_mapping = not isinstance(data, list)
            if is_mapping:
                pairs = data.items() if isinstance(data, dict) else data
                data = [part for pair in pairs for part in pair]
            items = [self.tree(item, depth + 1) for item in islice(data, MAX_TOKENS)]
            return _Branch(is_mapping, items, items[0].line if items else self.line)
        text = str(data)
        if self.lines[text]:
            self.line = self.lines[text].popleft()
        return _Scalar(text, self.line)


def _yaml(text: str) -> _Scalar | _Branch | None:
    """Built from the parser's events, so that 017 is not octal, nor 3:22 a number of seconds."""
    if not _YAML_LINE.search(text):
        return None
    import yaml

    root = _Branch(False, [], 1)
    path = [root]
    alias = None
    try:
        events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for count, event in enumerate(events):
            line = event.start_mark.line + 1
            if count > MAX_TOKENS:
                return None
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                alias = alias or line
            if isinstance(event, yaml.ScalarEvent):
                if not event.style and event.end_mark.line >= line:
                    return None  # YAML would run these lines together.
                path[-1].items.append(_Scalar(event.value, line))
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(path) > MAX_DEPTH:
                    raise too_deep(f"line {line}")
                branch = _Branch(isinstance(event, yaml.MappingStartEvent), [], line)
                path[-1].items.append(branch)
                path.append(branch)
            elif isinstance(event, yaml.CollectionEndEvent):
                path.pop()
    except (yaml.YAMLError, UnicodeError):
        return None
    if alias:
        raise refusal(
            f"line {alias}", "YAML aliases and tags are not followed. Write the value out."
        )
    documents = [item for item in root.items if isinstance(item, _Branch) or item.text]
    if len(documents) > 1:
        cause = "a second YAML document starts here. Give one board at a time."
        raise refusal(f"line {documents[1].line}", cause)
    return documents[0] if documents else None


def _tokens(node: _Scalar | _Branch) -> Iterator[Token]:
    place = f"line {node.line}"
    if isinstance(node, _Scalar):
        for number, line in enumerate(node.text.split("\n")):
            if number:
                yield Token("break", "", place)
            yield from scan(line, place)
        return
    yield Token("mark", "{" if node.is_mapping else "[", place)
    if node.is_mapping:
        yield from _entries(node)
    else:
        for item in node.items:
            yield from _tokens(item)
            yield Token("mark", ",", place)
    yield Token("mark", "}" if node.is_mapping else "]", place)


def _entries(mapping: _Branch) -> Iterator[Token]:
    for key, value in zip(mapping.items[::2], mapping.items[1::2], strict=False):
        place = f"line {key.line}"
        words = words_in(key.text) if isinstance(key, _Scalar) else ()
        if words and words[-1] in NOTES and isinstance(value, _Scalar):
            if words[-1] in NAMES and words[:-1] in ((), ("board",), ("game",)):
                yield Token("name", value.text, place)
        elif words and words[-1] in ("color", "colour", "players") and not kind_in(words):
            continue
        else:
            yield from _tokens(key)
            yield Token("mark", ":", place)
            yield from _tokens(value)
            yield Token("mark", ",", place)
        yield Token("break", "", place)
