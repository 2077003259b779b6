"""What a text says of a board, gathered part by part, and the words for each part.

A reader sets `line` as it goes, and raises a ValueError at what it does not understand.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from snl.engine.arguments import whole
from snl.engine.board import SPECIALS, Board, add_jump, kind
from snl.engine.rules import Rules, rules_for
from snl.files.notation import RULE_NAMES, read_field
from snl.files.sheets import whole_number
from snl.limits import MAX_SIZE
from snl.words import counted

NEWEST_FORMAT = 2
LABELS = {
    "ladder": r"ladders?|l|up|🪜",
    "snake": r"snakes?|chutes?|slides?|s|c|down|🐍",
    "miss_turn": r"(?:miss|skip|lose)[esd]*(?:[ _-]?(?:a|one|your|the|next))*[ _-]?(?:turn|go)s?",
    "roll_again": r"(?:roll|throw|go|play)[ _-]?again|(?:extra|another)[ _-]?(?:roll|turn|go)s?",
}
SPECIAL = f"{LABELS['miss_turn']}|{LABELS['roll_again']}"
# What a column's heading, a key or a variable may say, besides a label.
_ROLES = {
    "from": "from|start|begin|source|src|origin|von|de|desde",
    "to": "to|end|finish|destination|dest|target|nach|à|hasta",
    "top": "top|head|mouth",
    "bottom": "bottom|foot|base|tail",
    "kind": "type|kind",
    "note": "#|id|no|nr|number|name|label|note|comment|remark|description|colou?r|length|author"
    "|version",
}
_IDLE = "the|at|goes|leads|square|position|jump|move|transition|board|map|dict|list|self"
_SYNONYMS = {"title": "name", "cols": "columns", "squares": "size", "number_of_squares": "size"}


class Heading(NamedTuple):
    """What a column or a key holds: a role, of ladders or snakes. Either may be unstated."""

    role: str
    kind: str
    likely: str = ""  # the kind that has such a part, as a snake has a head


class Jump(NamedTuple):
    line: int
    start: int
    end: int
    kind: str  # what it is listed as, or ""
    is_directed: bool  # as in "9 to 31", which no label can turn round


def words_in(name: str) -> list[str]:
    """The words of a heading or a variable, in lower case."""
    return re.findall(r"[^\W_]+|[#🪜🐍]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def meaning(words: str, table: dict[str, str] = LABELS) -> str:
    """The entry of a table that these words stand for, or ""."""
    fits = (name for name, form in table.items() if re.fullmatch(f"(?:{form})s?", words, re.I))
    return next(fits, "")


def heading(text: str) -> Heading | None:
    """What a heading says, if every word of it is known.

    >>> heading("Snake head"), heading("Go back")
    (Heading(role='top', kind='snake', likely='snake'), None)
    """
    words = [word for word in words_in(text) if not re.fullmatch(f"(?:{_IDLE})s?|and", word)]
    kinds = {meaning(word) for word in words} & {"ladder", "snake"}
    roles = {meaning(word, _ROLES) for word in words if meaning(word) not in kinds}
    if "" in roles or len(roles) > 1:
        return None
    role = roles.pop() if roles else "from" if text.lower() == "square" else ""
    likely = meaning("".join(words[-1:]), {"snake": "head|mouth|tail", "ladder": "foot"})
    return Heading(role, kinds.pop() if len(kinds) == 1 else "", likely)


def setting(key: str) -> str:
    """The fact that a key such as "Board size" or "again_on" gives, or ""."""
    name = "_".join(word for word in words_in(key) if word != "board")
    name = _SYNONYMS.get(name, name)
    return name if name in ("snl_format", "name", "size", "rows", "columns", *RULE_NAMES) else ""


def square(text: str) -> int:
    if (number := whole_number(text)) is None:
        raise ValueError(f"“{text[:40]}” is not the number of a square. Write a whole number.")
    return number


class Parts:
    """The jumps, special squares and other facts that have been read so far."""

    def __init__(self) -> None:
        self.line = 0
        self.title = ""
        self.jumps: list[Jump] = []
        self.specials: dict[str, Any] = {}  # the squares of each kind
        self.facts: dict[str, Any] = {}  # a size, a count of ladders, a rule, ...
        self.lines: dict[str, int] = {}  # on which each fact stands

    def jump(self, start: str, end: str, label: str, *, is_directed: bool) -> None:
        if not (start and end):
            raise ValueError(f"{start or end} is only one end of a jump. Write the other too.")
        self.jumps.append(Jump(self.line, square(start), square(end), label, is_directed))

    def special(self, label: str, squares: Iterable[str]) -> None:
        self.specials.setdefault(label, []).extend(map(square, squares))
        self.lines.setdefault(label, self.line)

    def fact(self, name: str, text: str) -> None:
        if name == "snl_format" and not 1 <= (whole_number(text) or 0) <= NEWEST_FORMAT:
            raise ValueError(f"this is saved in format {text[:20]}. A newer snl may open it.")
        if name in RULE_NAMES:
            value = read_field(name, text.lower())
        elif name == "name":
            value = text
        elif (value := whole_number(text)) is None:
            raise ValueError(f"{name} must be a whole number, not “{text[:40]}”.")
        if self.facts.setdefault(name, value) != value:
            raise ValueError(f"this is a second {name}, after line {self.lines[name]}. Remove one.")
        self.lines.setdefault(name, self.line)

    def record(self, cells: Sequence[tuple[Heading, str]], label: str) -> None:
        """A table's row or a JSON object: one jump, several side by side, or a special square."""
        cells = sorted(cells, key=lambda cell: cell[0].kind)
        starts = [cell for cell in cells if cell[0].role in ("from", "top")]
        ends = [cell for cell in cells if cell[0].role in ("to", "bottom")]
        types = [text for each, text in cells if each.role == "kind"]
        for n, (column, end) in enumerate(ends):
            (first, start), named = starts[n % len(starts)], types[n % len(types)] if types else ""
            if named and not meaning(named):
                raise ValueError(f"“{named[:40]}” is not a kind of square. Write ladder or snake.")
            likely = column.likely if first.likely in ("", column.likely) else ""
            own = meaning(named) or column.kind or first.kind or label or likely
            if own in SPECIALS and not end:
                self.special(own, re.split("[,; ]+", start))
            elif not end.strip("-") and (not start or len(starts) < len(ends)):
                continue  # The other kind's list is longer, or the square starts the other kind.
            elif first.role == "top" and not own:
                raise ValueError("a top and a bottom could go either way. Say ladder or snake.")
            elif first.role == "top" and own == "ladder":
                self.jump(end, start, own, is_directed=True)
            else:
                self.jump(start, end, own, is_directed=True)

    def board(self, size: int, rules: Rules) -> Board:
        """The board. `size` and `rules` apply where the text states none."""
        facts, size = self.facts, self._size(size)
        jumps: dict[int, int] = {}
        for line, start, end, label, _ in self._turned():
            self.line = line
            if label not in ("", kind(start, end)) and start != end:
                raise ValueError(f"{start} to {end} is not a {label}. Check it, or move it.")
            if (most := max(start, end)) > size:
                raise ValueError(f"{most} is beyond the last square, {size}. State the right size.")
            add_jump(jumps, (start, end), size)
        for label in facts.keys() & {"ladder", "snake"}:
            self.line, found = self.lines[label], sum(kind(*j) == label for j in jumps.items())
            if found != facts[label]:
                stated = counted(facts[label], label)
                raise ValueError(f"this says {stated}, but the text lists {found}. Mend either.")
        self.line = self.lines.get("columns", 0)
        name = facts.get("name", self.title)
        board = Board(jumps, size=size, columns=facts.get("columns"), name=name)
        for label, squares in self.specials.items():
            self.line = self.lines[label]
            board = replace(board, **{label: squares})
        self.line = 0
        if not (jumps or "size" in facts):
            raise ValueError("this has no ladders or snakes. Write each as in “4 to 25”.")
        return replace(board, rules=self._rules(board) or rules)

    def _size(self, otherwise: int) -> int:
        if "rows" in self.facts:
            self.line = self.lines["rows"]
            if "columns" not in self.facts:
                raise ValueError("this gives rows but no columns. State those, or the size.")
            self.fact("size", str(self.facts["rows"] * self.facts["columns"]))
        self.line = self.lines.get("size", 0)
        return whole(self.facts.get("size", otherwise), "the size", 1, MAX_SIZE)

    def _turned(self) -> list[Jump]:
        """Under "snakes", 9 31 is from 31 to 9, if all of them are written so."""
        as_written = {j.kind for j in self.jumps if j.is_directed or j.kind == kind(j.start, j.end)}
        as_written.add("")
        return [
            j if j.kind in as_written else j._replace(start=j.end, end=j.start) for j in self.jumps
        ]

    def _rules(self, board: Board) -> Rules | None:
        """A saved file states its rules even by saying nothing: they are the plain ones."""
        stated = {name: value for name, value in self.facts.items() if name in RULE_NAMES}
        if not stated:
            return Rules() if "snl_format" in self.facts else None
        self.line = min(map(self.lines.__getitem__, stated))
        return rules_for(board, Rules(**stated))
