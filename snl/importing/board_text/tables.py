"""Tables. Under a header, each cell is labelled with its column: "ladder start 4 end 25"."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from snl.files.board_file import refusal
from snl.importing.board_text.tokens import ARROW, COLOUR
from snl.importing.board_text.vocabulary import (
    KINDS,
    NOTES,
    PARTNERS,
    is_title,
    kind_in,
    known,
    roles_in,
    sense,
    senses,
    words_in,
)

_NUMERAL = re.compile(r"\d{1,9}(?:\.0+)?")
_NOT_CODE = re.compile(r"(?:[^=()\[\]{}\d]|\([^=()\d]*\)){1,1000}+")
# Between mere spaces, "Ladder start" is one title, unless "from" and "to" follow.
_SPACED_TITLE = re.compile(r"(?i)(?:(?:ladder|snake|chute|slide) (?!.*\b(?:from|to)\b))?\S+")


@dataclass
class Table:
    """What a header says of each column: its title, its kind of jump and which end it holds."""

    separator: str
    titles: list[str]
    kinds: dict[int, str]
    roles: dict[int, str]
    previous: dict[int, str] = field(default_factory=dict)  # The last row's cells.

    def labelled(self, line: str, following: Iterable[str], place: str) -> str:
        """A row with its cells labelled. A quoted cell may run on into the `following` lines."""
        cells = _cells(line, self.separator, following, place)
        is_spaced = self.separator.startswith(" ")  # So that an empty cell would go unseen.
        if is_spaced and not self.roles and len(cells) == 2 * len(self.titles):
            cells = [" ".join(cells[column : column + 2]) for column in range(0, len(cells), 2)]
        filled = {column: cell for column, cell in enumerate(cells) if cell.strip("-–")}
        ends = [filled[column] for column in self.roles or self.kinds if column in filled]
        is_short = is_spaced and len(cells) <= max(self.roles or self.kinds)
        is_label = any(len(word) > 1 and sense(word) for word in words_in("".join(ends[:1])))
        is_prose = is_spaced and "".join(ends[:1]).isalpha()
        if not ends or is_short or is_label or is_prose or (len(cells) == 1 and not line.isdigit()):
            return self._stray(line, place)
        words = [self._cell(column, cell, place) for column, cell in filled.items()]
        self.previous = filled
        if [*self.roles.values()] == ["start", "end", "end"] and len(ends) < 3:
            # Under "Square, Ladder to, Snake to", the end that is filled in gives the kind.
            kinds = [self.kinds.get(column, "") for column in self.roles if column in filled]
            return f"({' '.join([*kinds[1:], *words])})" if kinds != [""] else ""
        if sum(word in KINDS for word in words) == 1:  # It is for the whole row, so it goes first.
            words.sort(key=lambda word: word not in KINDS)
        self._check_ends(filled, place)
        return " ".join(words)

    def _check_ends(self, filled: dict[int, str], place: str) -> None:
        """One row's start must not be joined to another's end."""
        columns = [*self.roles]
        if self.roles.keys() <= self.kinds.keys():  # The kinds' columns may be interleaved.
            columns.sort(key=self.kinds.__getitem__)
        for jump in (columns[at : at + 2] for at in range(0, len(columns), 2)):
            if len(present := [column for column in jump if column in filled]) == 1:
                role, square = self.roles[present[0]], filled[present[0]]
                raise refusal(place, f"the jump with {role} {square} has no {PARTNERS[role]}.")

    def _stray(self, line: str, place: str) -> str:
        """A row that does not keep to the columns, such as "Size, 100", must not need them."""
        others = [title for column, title in enumerate(self.titles) if column not in self.roles]
        is_simple = len(self.roles) == 2 or [*self.roles.values()] == ["start", "end"] * 2
        is_simple &= senses(words_in(" ".join(others))) <= {"type", *KINDS}
        if not is_simple and len(re.findall(r"\d+", line)) > 1 and not re.search(ARROW, line):
            raise refusal(place, f"this row does not fit the columns {', '.join(self.titles)}.")
        return line

    def _cell(self, column: int, cell: str, place: str) -> str:
        title = self.titles[column] if column < len(self.titles) else ""
        words, before = words_in(cell), self.previous.get(column, "")
        if not self.roles:
            return f"{self.kinds.get(column, '')} {cell}"
        if column in self.roles:
            if not _NUMERAL.fullmatch(cell):
                raise refusal(place, f'"{cell[:40]}" is not the number of a square.')
            return f"{self.kinds.get(column, '')} {self.roles[column]} {cell}"
        if title.lower() in ("board", "group", "team", "level"):
            if before not in ("", cell):
                raise refusal(place, f'"{cell[:40]}" starts a second board.')
            return ""
        if kind_in(words) and (len(words) == 1 or "type" in senses(words_in(title))):
            return "" if self.kinds else kind_in(words)
        if _is_note(title) or re.fullmatch(rf"[^\W\d]+\d+|{COLOUR}", cell):  # An id such as "s1".
            return ""
        if not re.search(r"\d", cell):
            return " ".join(word for word in words if sense(word) in ("denial", "doubt"))
        if senses(words_in(title)) & {"length", "doubt"}:
            return f"length {cell.lstrip('+-−')}"
        if (title or column == 0) and _counts_on(before, cell):
            return ""
        raise refusal(place, f'"{cell[:40]}" under "{title}" is not an end of a jump.')


def table_under(line: str, above: Table | None) -> Table | None:
    """The table that this line heads, if it is a header. The one `above` may be its upper half."""
    separator, titles = _titles(line)
    if separator == " ":
        joined = _SPACED_TITLE.findall(" ".join(titles))
        titles = joined if len(joined) > 1 else titles
        meanings = senses(words_in(" ".join(title for title in titles if not _is_note(title))))
        if meanings & {"", "filler", "board"}:  # A sentence.
            return None
    words = {i: words_in(title) for i, title in enumerate(titles) if known(words_in(title))}
    kinds = {i: kind for i in words if (kind := kind_in(words[i], initials=False)) in KINDS}
    roles = {i: found[-1] for i in words if (found := roles_in(words[i]))}
    count = sum(map(bool, titles))
    if count < 2 or not (roles or len(kinds) == count):
        return None
    if any(len(roles_in(words[i])) > 2 or words[i][-2:] == ("from", "to") for i in roles):
        return None
    if {*roles.values()} == {"end"}:  # "Square, Goes to" and "Ladder, To, Snake, To"
        starts = [i for i in words if senses(words[i]) & {"square", *KINDS}]
        roles = dict(sorted((dict.fromkeys(starts, "start") | roles).items()))
    named = [*kinds.values()] if not kinds.keys() & roles else []  # "Snake, From, To"
    if not kinds and above and not above.roles and not above.previous:
        named = [*above.kinds.values()]
    if len(roles) == 2 * len(named) > 0:
        kinds = {column: named[index // 2] for index, column in enumerate(roles)}
    return Table(separator, titles, kinds, roles)


def check_unknown_header(line: str, place: str, row: str) -> None:
    """Refuse words that stand over a row's numbers as titles do: they might say anything."""
    separator, titles = _titles(line)
    words = words_in(line) if titles else ()
    is_phrase = separator == " " and (not line[:1].islower() or ":" in line or kind_in(words))
    if not words or is_title(words) or is_phrase:
        return
    cells = _cells(row, separator, (), place)
    columns = zip(reversed(titles), reversed(cells), strict=False)  # An index may have no title.
    over = [title for title, cell in columns if title and _NUMERAL.fullmatch(cell)]
    is_remark = line.startswith(("#", "//")) and any(" " in title for title in over)
    if len(over) > 1 and len(cells) - len(titles) in (0, 1) and not is_remark:
        cause = f'"{over[1]}" and "{over[0]}" do not say where a jump starts and where it ends.'
        raise refusal(place, cause)


def _titles(line: str) -> tuple[str, list[str]]:
    """A line's separator and its cells; no cells if it is code, or holds numbers."""
    if not _NOT_CODE.fullmatch(line):
        return "", []
    line = re.sub(r"^# *(?=[^\W\d])", "", line)
    separator = next((mark for mark in ("\t", ";", "|", ",", "  ") if mark in line.strip()), " ")
    return separator, _cells(line, separator, (), "")


def _cells(line: str, separator: str, following: Iterable[str], place: str) -> list[str]:
    if separator.startswith(" "):
        return re.split(f"{separator}+", line.strip())

    def source() -> Iterable[str]:
        yield line
        for more in following:  # Not `yield from`, which would close it along with this.
            if re.search(rf'\d"?{re.escape(separator)} *"?\d', more):
                raise refusal(place, "a quotation mark here takes in the rows below.")
            yield f" {more}"

    try:
        cells = next(csv.reader(source(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise refusal(place, f"this row cannot be split into cells ({error}).") from None
    return [re.sub(r"^(\d+),00?$", r"\1", cell.strip()) for cell in cells]


def _is_note(title: str) -> bool:
    words = words_in(title)
    return title.lower() in ("#", "no", "no.") or (bool(words) and words[-1] in (*NOTES, "index"))


def _counts_on(before: str, cell: str) -> bool:
    """Whether a cell numbers its row: the first is 0 or 1, and each is one more, or 1 again."""
    last = float(before) if _NUMERAL.fullmatch(before) else None
    allowed = {0, 1} if last is None else {last + 1, 1} - {last}
    return _NUMERAL.fullmatch(cell) is not None and float(cell) in allowed
