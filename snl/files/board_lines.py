"""A board that was typed, or saved by a spreadsheet. Each line must be one of these:

headings    Type, From, To    Each row below is then a jump or a special square.
a comment   # drawn in May
a setting   name: Attic       finish = "exact"
sentences   Ladders: 4 to 25, 13-46.
a title     any other line above the first jump, unless it could be a jump or a rule
"""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

from snl.engine.board import kind
from snl.files.board_parts import SPECIAL, Heading, Parts, heading, meaning, setting, words_in
from snl.files.sentences import GAME, read_sentences
from snl.files.sheets import spaced, text_sheet

_COMMENT = re.compile(  # but not "#4 to #25", or a spreadsheet's #REF! or #N/A
    r"^#+ [^\W\d].*|(?:^|\s)(?:(?:#+(?= |$|[^\W\d]\w*+(?![!?/]))(?!.*#\d)|//).*|/\*.*\*/$)"
)
_SETTING = re.compile(r"(\w[\w -]{0,30}?)\s*[:=,;|\t]\s*(.*)")
_HARMLESS = re.compile(  # in a title: dates, times, ages, the game's name and counts
    rf"\d{{4}}[-/.][\d/.-]+|\d+(:\d\d)+|ages \d+\D+\d+|\d\D+\d players|{GAME}|\d (?:ladder|snake)"
)
_NO_TITLE = re.compile(  # a pair, a label or a key with a number, code, or a rule
    r"\b\d+(?:to|nach|naar|à|hasta|[-–→>,; \t])+\d{1,3}\b|(?:ladder|snake|chute)\D*\d"
    r"|\b(?:from|to|on)\W+\d{1,3}\b|: *\d+\W*$|^[\W\d]*$|[={}\[\]]"
    r"|\b(?:exact\w*|bounc\w+|rolls?|throws?|die|dice|spinner|six(?:es)?|turns?|finish|start|win)\b"
)


class Lines:
    """Reads texts into `parts`, line by line."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._label = ""  # the kind that the lines are listing
        self._halves: list[str] = []  # the kind over each column, for lists side by side
        self._columns: list[Heading] = []
        self._titles: dict[int, str] = {}
        self._mentions: dict[int, str] = {}  # the kind that a comment speaks of, by its line

    def read(self, text: str, label: str = "") -> None:
        self._label, self._halves, self._columns = label, [], []
        lines, below = text.split("\n"), 1
        for cells in spaced(text_sheet(text).rows):
            self._parts.line, below = below, below + 1 + "".join(cells).count("\n")
            line = lines[self._parts.line - 1].strip(",;| \t")
            if not re.search(r"[\w🪜🐍]", line) or re.fullmatch(r'(?i)"?sep=.?"?', line):
                continue
            if _COMMENT.match(line.lstrip('"')):
                self._comment(line)
            elif not (self._headings(cells) or self._setting(line) or self._row(cells, line)):
                self._sentences_or_title(_COMMENT.sub("", line))
        if sum(map(text.count, "[{")) != sum(map(text.count, "]}")):
            raise ValueError("a bracket is left open. Is the end of the text missing?")
        self._doubt_comments()
        self._doubt_bare_pairs()

    def _comment(self, line: str) -> None:
        """One that says no more than "# to, from" or "# the snakes" is a heading."""
        words = words_in(line.replace("#", ""))
        labels = {meaning(word) for word in words if len(word) > 4} & {"ladder", "snake"}
        is_bare = all(map(heading, words))
        if not (is_bare and self._headings(words)) and len(labels) == 1:
            self._mentions[self._parts.line] = named = labels.pop()
            self._label = named if is_bare or named == self._label else ""

    def _headings(self, cells: Sequence[str]) -> bool:
        if any(cell[:1].isdecimal() for cell in cells):
            return False
        known = [heading(cell or "#" * (n == 0)) for n, cell in enumerate(cells)]  # or an index
        columns = [each or Heading("", "") for each in known]
        roles, kinds = [each.role for each in columns], [each.kind for each in columns]
        if all(known) and {*roles} <= {"", "note"} and {"ladder", "snake"} <= {*kinds}:
            self._halves = kinds
            return True
        starts, ends = roles.count("from"), roles.count("to")
        if (starts in (1, ends) and ends) or 0 < roles.count("top") == roles.count("bottom"):
            self._columns = [
                c._replace(kind=c.kind or self._half(n)) for n, c in enumerate(columns)
            ]
            return True
        return False

    def _half(self, column: int) -> str:
        """A kind's heading stands over the blank ones to its right too."""
        return ["", *filter(None, self._halves[: column + 1])][-1]

    def _setting(self, line: str) -> bool:
        found = _SETTING.fullmatch(line if '"' in line else _COMMENT.sub("", line))
        if not found or not (name := setting(found[1])):
            return False
        if name in ("size", "rows", "columns") and re.search(r"\d[^\d.]", found[2]):
            return False  # It goes on, as in "size: 8 by 8".
        self._parts.fact(name, found[2].strip("\"' " if name == "name" else "\"' []()."))
        return True

    def _row(self, cells: Sequence[str], line: str) -> bool:
        """Read a row of a table, unless words stand where its first square should."""
        if self._halves and not self._columns and line[0].isdecimal():
            for label, half in groupby(range(len(cells)), self._half):
                read_sentences(" ".join(cells[n] for n in half), self._parts, label)
            return True
        row = [(c or Heading("", ""), cell or "") for c, cell in zip_longest(self._columns, cells)]
        squares = (cell for column, cell in row if cell and column.role not in ("", "kind", "note"))
        is_sentence = re.search(SPECIAL, line, re.I) and not any(map(meaning, cells))
        if not next(squares, "")[:1].isdecimal() or is_sentence or re.match(r"[a-zA-Z -]+:", line):
            return False
        if unheaded := [cell for column, cell in row if cell and not column.role]:
            raise ValueError(f"“{unheaded[0][:40]}” has no known heading. Head it Notes.")
        self._parts.record(row, self._label)
        return True

    def _sentences_or_title(self, line: str) -> None:
        parts = self._parts
        has_begun = parts.jumps or parts.specials or self._label or self._columns
        try:
            self._label = read_sentences(line, parts, self._label)
            is_title = not (has_begun or self._label or re.search(r"[\d:\[]", line))
        except ValueError:
            if has_begun or line[200:] or _NO_TITLE.search(_HARMLESS.sub("x", line.lower())):
                raise
            is_title = True
        if is_title:
            self._titles[parts.line] = line
            parts.title = parts.title or re.sub(r": [\d,]+ squares.*", "", line).strip('"')

    def _doubt_comments(self) -> None:
        """Refuse pairs with no label, if all go against a comment above them."""
        bare = (jump for jump in self._parts.jumps if not (jump.kind or jump.is_directed))
        last = {kind(jump.start, jump.end): jump.line for jump in bare}
        for line, named in self._mentions.items():
            if last.get(named, 0) < line < max(last.values(), default=0):
                self._parts.line = line
                raise ValueError(f"are those below {named}s? Head them “Ladders” or “Snakes”.")

    def _doubt_bare_pairs(self) -> None:
        """Refuse pairs with no label, if what stands above them could change their meaning."""
        parts, jumps = self._parts, self._parts.jumps
        if not jumps or any(jump.kind or jump.is_directed for jump in jumps):
            return
        first, kinds = jumps[0], [kind(jump.start, jump.end) for jump in jumps[1:]]
        parts.line = first.line
        counts = sorted(map(kinds.count, ("ladder", "snake")))
        if kinds[1:] and (sorted([first.start, first.end]) == counts or first.end == len(kinds)):
            raise ValueError("this could count the jumps below. If it is one, write it as 4 to 25.")
        above = self._titles.get(first.line - 1, "")
        is_heading = re.search(r"(?i)[,;|\t]\S| \| |\b(from|to|end|back|forward|steps)\b", above)
        if is_heading or (self._titles and {*kinds} <= {kind(first.start, first.end)}):
            parts.line = max(self._titles)
            raise ValueError(
                "is this a title, or does it say what the numbers below are? Head them "
                "“from, to”, or “Ladders” and “Snakes”."
            )
