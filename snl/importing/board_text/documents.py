"""Brackets for what YAML says by indentation, and TOML by headers. Each line keeps its place."""

import json
import re
from collections.abc import Iterator

from snl.files.board_file import refusal
from snl.importing.board_text.tokens import MAX_DEPTH

_YAML_LINE = re.compile(r"^---|^ *- +[\w\"']+:|: *(?:[&!]\S+ *)?\n+(?: +\S|-)|: +[*!]", re.M)
_TOML_HEADER = re.compile(r"^\[\[?([^\W\d][\w.]*)\]\]? *$", re.MULTILINE)


def bracketed(text: str) -> str:
    """A YAML or TOML document much as JSON would have it; any other text as it is."""
    headers = [header.group() for header in _TOML_HEADER.finditer(text)]
    if len(headers) > 2 or any("[[" in header or "." in header for header in headers):
        text = _TOML_HEADER.sub(lambda header: f'\0, "{header[1].replace(".", " ")}": {{', text)
        return text.replace("\0", "", 1).replace("\0", "}") + "\n}"
    if not _YAML_LINE.search(text):
        return text
    import yaml

    lines = [[line] if line.lstrip()[:1] == "#" else [] for line in text.split("\n")]
    try:
        for line, piece in _yaml_pieces(text):
            lines[min(line, len(lines) - 1)].append(piece)
    except (yaml.YAMLError, UnicodeError):
        return text
    return "\n".join(map("".join, lines))


def _yaml_pieces(text: str) -> Iterator[tuple[int, str]]:
    """Scalars and marks by line. They come from the parser's events, so 017 is not octal."""
    import yaml

    line, has_begun = 0, False
    marks = [["", ""]]  # For each open collection, those that follow its next two items.
    for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        place = f"line {event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise refusal(place, "YAML aliases and tags are not followed.")
        if isinstance(event, yaml.CollectionStartEvent):
            if len(marks) == 1 and has_begun:
                raise refusal(place, "a second YAML document starts here.")
            if len(marks) > MAX_DEPTH:
                raise refusal(place, f"this is nested over {MAX_DEPTH} deep.")
            is_mapping, has_begun = isinstance(event, yaml.MappingStartEvent), True
            yield line if ": " in marks[-1] else event.start_mark.line, "{" if is_mapping else "["
            marks.append([": " if is_mapping else ", ", ", "])
        elif isinstance(event, yaml.CollectionEndEvent):
            yield line, ("}" if ": " in marks.pop() else "]") + marks[-1][0]
            marks[-1].reverse()
        elif isinstance(event, yaml.ScalarEvent):
            line = event.start_mark.line
            if event.value and (
                len(marks) == 1 or (not event.style and event.end_mark.line > line)
            ):
                raise yaml.YAMLError("Lines that YAML would run together are better read as text.")
            yield line, json.dumps(event.value, ensure_ascii=False) + marks[-1][0]
            marks[-1].reverse()
