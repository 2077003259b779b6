"""Lines of text as tokens. Under a table's header, each number is labelled with its column."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from snl.engine.values import listed
from snl.files.errors import BoardFileError, refusal
from snl.files.reading.tokens import ARROW, COLOUR, Token, is_comment, scan, without_exponents
from snl.files.reading.vocabulary import (
    KINDS,
    NOTES,
    PARTNERS,
    kind_in,
    known,
    roles_in,
    sense,
    words_in,
)

_BLOCK_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_DECIMAL_COMMA = re.compile(r'(?<=\d),0{1,2}(?="? ?(?:[;\t]|$))')
_NUMERAL = re.compile(r"(\d{1,9})(?:[.,]0{1,2}|\.0+)?")
_TITLE_OF_COLUMN = re.compile(r"(?:[^=()\[\]{}]|\([^=()]*\))*+")  # Anything but code.
_REMARKS = re.compile("read ?me|notes?|about|info|instructions|help", re.IGNORECASE)
_MAX_HEADER = 1_000
_MAX_TABLES = 500


def scan_lines(text: str, unit: str = "line") -> Iterator[Token]:
    """The tokens of a whole text, whose places read "line 1", "line 2" and so on."""
    lines = _BLOCK_COMMENT.sub(_blanked, text).split("\n")
    numbered = enumerate(lines, 1)
    table, tables = None, 0
    for number, line in numbered:
        place = f"{unit} {number}"
        if not line.strip(" \t,;|") or line.lower().startswith("sep="):
            continue
        line = without_exponents(line)
        if ";" in line or "\t" in line:
            line = _DECIMAL_COMMA.sub("", line)
        if header := _header(line, table):
            table, tables = header, tables + 1
            if tables > _MAX_TABLES:
                raise refusal(place, "there are more headers than any board needs. Keep one.")
            yield from table.heading(place)
        elif table and re.search(r"\d", line) and not is_comment(line):
            cells = _cells(line, table.separator, (more for _, more in numbered), place)
            yield from table.row(cells, line, place)
        else:
            yield from scan(line, place)
        yield Token("break", "" if header else line, place)


def scan_sheets(rows: dict[str, list[list[str]]]) -> Iterator[Token]:
    """The tokens of the one sheet with numbers, or of sheets called "Ladders" and "Snakes"."""
    texts = {title: "\n".join(map("\t".join, rows[title])).replace('"', "'") for title in rows}
    sheets = {title: text for title, text in texts.items() if re.search(r"\d", text)}
    if len(sheets) > 1:
        sheets = {title: text for title, text in sheets.items() if not _REMARKS.fullmatch(title)}
    kinds = {title: kind_in(words_in(title)) if known(words_in(title)) else "" for title in sheets}
    if len(sheets) > 1 and sorted(kinds.values()) != sorted(KINDS):
        raise BoardFileError(
            f"the sheets {listed(map(repr, sheets))} all hold numbers. Keep one, or name two "
            '"Ladders" and "Snakes".'
        )
    for title, text in sheets.items():
        unit = f"sheet {title!r}, row" if len(sheets) > 1 else "row"
        if kinds[title]:
            yield Token("word", kinds[title], f"{unit} 1")
            yield Token("break", "", f"{unit} 1")
        yield from scan_lines(text, unit)


def _blanked(comment: re.Match[str]) -> str:
    """A block comment's line ends. One that never closes is left as it is: it may hide jumps."""
    text = comment.group()
    if not text.endswith(("*/", "-->")):
        return text
    heading = words_in(text) if known(words_in(text)) and not re.search(r"\d", text) else ()
    return f" {' '.join(heading)} " + "\n" * text.count("\n")


def _cells(line: str, separator: str, following: Iterator[str], place: str) -> list[str]:
    """A row's cells. A quoted cell may run on into the `following` lines."""
    if separator.startswith(" "):
        return re.split(f"{separator}+", line.strip())

    def source() -> Iterator[str]:
        yield line
        for more in following:  # Not `yield from`, which would close it along with this.
            if re.search(rf'\d"?{re.escape(separator)} *"?\d', more):
                raise refusal(place, "a quotation mark here takes in the rows below. Close it.")
            yield f" {more}"

    try:
        cells = next(csv.reader(source(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise refusal(place, f"this row cannot be split into cells ({error}).") from None
    return [cell.strip() for cell in cells]


@dataclass
class _Block:
    """The columns that hold one jump of each row: {column: role}, or no roles at all."""

    kind: str
    roles: dict[int, str] = field(default_factory=dict)


@dataclass
class _Table:
    separator: str
    titles: list[str]
    blocks: list[_Block]
    rows: int = 0
    previous: dict[int, str] = field(default_factory=dict)

    @property
    def has_roles(self) -> bool:
        return any(role for block in self.blocks for role in block.roles.values())

    def heading(self, place: str) -> Iterator[Token]:
        """The order of the ends, for any row that does not keep to the columns."""
        return scan(" ".join(self.blocks[0].roles.values()), place)

    def row(self, cells: list[str], line: str, place: str) -> Iterator[Token]:
        """A row's tokens: labelled if it keeps to the columns, else plain, if that is safe."""
        self.rows += 1
        if self._fits(cells):
            cells = cells + [""] * (len(self.titles) - len(cells))
            yield from self._labelled(cells, place) if self.has_roles else self._spans(cells, place)
        elif spoiled := self._spoiled(cells):
            raise refusal(place, f'"{spoiled[:40]}" is not the number of a square. Correct it.')
        elif self._is_plain() or len(re.findall(r"\d+", line)) < 2 or re.search(ARROW, line):
            yield from scan(line, place)
        else:
            titles = ", ".join(filter(None, self.titles))
            cause = f"this row does not fit the columns ({titles}). Put one number in each cell."
            raise refusal(place, cause)

    def _spoiled(self, cells: list[str]) -> str:
        """The cell beside a square that is neither a square nor a label such as "size"."""
        for block in self.blocks if self.has_roles and not self.separator.startswith(" ") else ():
            ends = [cells[column] for column in block.roles if column < len(cells)]
            others = [cell for cell in ends if not _NUMERAL.fullmatch(cell)]
            if len(ends) == 2 and len(others) == 1:
                words = words_in(others[0])
                is_label = words and all(map(sense, words)) and len(words[0]) > 1
                return "" if is_label else others[0]
        return ""

    def _is_plain(self) -> bool:
        """Whether a row means the same without its header."""
        ends = {tuple(block.roles.values()) for block in self.blocks}
        others = [
            t for i, t in enumerate(self.titles) if not any(i in b.roles for b in self.blocks)
        ]
        typed = all(not t or kind_in(words_in(t)) or sense(t.lower()) == "type" for t in others)
        return typed and (ends == {("start", "end")} or (len(self.blocks) == 1 and self.has_roles))

    def _fits(self, cells: list[str]) -> bool:
        ends = [column for block in self.blocks for column in block.roles]
        if self.separator.startswith(" "):
            if not self.has_roles:
                return len(cells) in (len(self.titles), 2 * len(self.titles))
            if len(cells) <= max(ends):
                return False
        if not self.has_roles:
            return not any(cells[: min(ends)])
        used = [
            cells[column] for column in ends if column < len(cells) and cells[column].strip("-–")
        ]
        return bool(used) and all(map(_NUMERAL.fullmatch, used))

    def _spans(self, cells: list[str], place: str) -> Iterator[Token]:
        """Under "Ladders" and "Snakes" alone, each owns the cells up to the next title."""
        scale = len(cells) // len(self.titles) if self.separator.startswith(" ") else 1
        firsts = [scale * min(block.roles) for block in self.blocks]
        for block, first, last in zip(self.blocks, firsts, [*firsts[1:], None], strict=True):
            yield from scan(" ".join([block.kind, *cells[first:last]]), place)
            yield Token("break", "", place)

    def _labelled(self, cells: list[str], place: str) -> Iterator[Token]:
        ends = {column for block in self.blocks for column in block.roles}
        jumps = [self._numbers(block, cells, place) for block in self.blocks]
        lengths = {abs(a - b) for a, b in (jump.values() for jump in jumps if jump)}
        others = [column for column, cell in enumerate(cells) if cell and column not in ends]
        kinds = [kind for i in others if (kind := self._other(i, cells[i], lengths, place))]
        found = [(block, jump) for block, jump in zip(self.blocks, jumps, strict=True) if jump]
        if len(kinds) != len(found):
            kinds = kinds[:1] * len(found) if len({*kinds}) == 1 else [""] * len(found)
        for (block, jump), kind in zip(found, kinds, strict=True):
            ends_in_words = " ".join(f"{role} {square}" for role, square in jump.items())
            yield from scan(f"{block.kind or kind} {ends_in_words}", place)
            yield Token("break", "", place)

    def _numbers(self, block: _Block, cells: list[str], place: str) -> dict[str, int]:
        found = {column: _NUMERAL.fullmatch(cells[column]) for column in block.roles}
        jump = {block.roles[column]: int(match[1]) for column, match in found.items() if match}
        if len(jump) == 1:
            [(role, square)] = jump.items()
            mend = "Fill it in, or remove the row."
            if len(block.roles) == 1:
                mend = f'Head the other column "{PARTNERS[role]}".'
            raise refusal(place, f"the jump with {role} {square} has no {PARTNERS[role]}. {mend}")
        return jump

    def _other(self, column: int, cell: str, lengths: set[int], place: str) -> str:
        """Account for a cell that is no end of a jump. Return the kind that it names, or ""."""
        title = self.titles[column] if column < len(self.titles) else ""
        words, before = words_in(title), self.previous.get(column)
        senses = {sense(word) for word in words}
        self.previous[column] = cell
        if title.lower() in ("board", "group", "team", "level"):
            if before not in (None, cell):
                raise refusal(place, f'"{cell}" starts a second board. Give one board at a time.')
            return ""
        if any(sense(word) in ("denial", "doubt") for word in words_in(cell)) and not _is_note(
            title
        ):
            raise refusal(place, f'"{cell}" casts doubt on this jump. Remove the word or the row.')
        if re.fullmatch(r"\D*|[^\W\d]+\d+", cell):  # Words, or an id such as "s1".
            return kind_in(words_in(cell)) if "type" in senses or len(words_in(cell)) == 1 else ""
        if (item := re.fullmatch(r"([a-zA-Z]+) #?\d+", cell)) and kind_in([item[1].lower()]):
            return kind_in([item[1].lower()])  # "Ladder 1"
        if _is_note(title) or re.fullmatch(COLOUR, cell):
            return ""
        number = _NUMERAL.fullmatch(cell.lstrip("+-−"))
        if number and senses & {"length", "doubt"}:
            if int(number[1]) not in lengths:
                raise refusal(place, f"{title} {cell} does not match the jump's ends. Correct one.")
            return ""
        if (title or column == 0) and _counts_on(before, cell):
            return ""
        where = f'under "{title}"' if title else "in a column with no heading"
        cause = f'"{cell[:40]}" {where} is not an end of a jump. Remove it, or head it "notes".'
        raise refusal(place, cause)


def _is_note(title: str) -> bool:
    words = words_in(title)
    return title.lower() in ("#", "no", "no.") or (bool(words) and words[-1] in (*NOTES, "index"))


def _counts_on(before: str | None, cell: str) -> bool:
    """Whether a cell numbers its row: the first is 0 or 1, and each is one more, or 1 again."""
    last, this = _NUMERAL.fullmatch(before or ""), _NUMERAL.fullmatch(cell)
    allowed = {int(last[1]) + 1, 1} - {int(last[1])} if last else {0, 1}
    return this is not None and int(this[1]) in allowed


def _header(line: str, above: _Table | None) -> _Table | None:
    """The table that this line heads, if it is a header. The one `above` may be its upper half."""
    if len(line) > _MAX_HEADER or re.search(r"\d", line):
        return None
    if not any(sense(word) in (*PARTNERS, *KINDS) for word in words_in(line)):
        return None
    line = re.sub(r"^# *(?=[^\W\d])", "", line)
    separator = next((mark for mark in ("\t", ";", "|", ",", "  ") if mark in line.strip()), " ")
    titles = _cells(line, separator, iter(()), "")
    if separator == " ":
        titles = re.findall(r"(?i)(?:(?:ladder|snake|chute|slide) (?!.*\b(?:from|to)\b))?\S+", line)
        titles = titles if len(titles) > 1 else line.split()
        if not all(_is_title(title) for title in titles):
            return None
    if sum(map(bool, titles)) < 2 or not all(map(_TITLE_OF_COLUMN.fullmatch, titles)):
        return None
    blocks = _blocks(titles)
    if above and not above.has_roles and not above.rows and len(above.blocks) == len(blocks):
        for block, upper in zip(blocks, above.blocks, strict=True):
            block.kind = block.kind or upper.kind
    return _Table(separator, titles, blocks) if blocks else None


def _is_title(text: str) -> bool:
    """Whether a word between mere spaces is the title of a column, not part of a sentence."""
    senses = {sense(word) for word in words_in(text)}
    if text.lower() in ("#", "no", "no.", *NOTES):
        return True
    return bool(senses) and not senses & {"", "filler", "board"} and text.lower() != "n"


def _blocks(titles: list[str]) -> list[_Block]:
    """The header's columns, gathered into one block for each jump that a row holds."""
    words = {i: words_in(title) for i, title in enumerate(titles) if known(words_in(title))}
    kinds = {i: kind for i in words if (kind := kind_in(words[i], initials=False)) in KINDS}
    roles = {i: found[-1] for i in words if (found := roles_in(words[i]))}
    if any(len(roles_in(words[i])) > 2 or words[i][-2:] == ("from", "to") for i in roles):
        return []
    if not roles:
        only_kinds = len(kinds) == sum(map(bool, titles))
        return [_Block(kind, {i: ""}) for i, kind in kinds.items() if only_kinds]
    if {*roles.values()} == {"end"}:  # "Square, Goes to" and "Ladder, To, Snake, To"
        squares = [i for i in words if i in kinds or "square" in map(sense, words[i])]
        roles = dict(sorted((dict.fromkeys(squares, "start") | roles).items()))
    blocks: list[_Block] = []
    for column, role in roles.items():
        kind = kinds.get(column, "")
        waiting = [b for b in blocks if len(b.roles) == 1 and role not in b.roles.values()]
        block = next((b for b in waiting if kind in (b.kind, "")), None)
        if block is None:
            blocks.append(block := _Block(kind))
        block.roles[column] = role
    spare = [kind for column, kind in kinds.items() if column not in roles]
    if len(spare) == len(blocks):  # "Snake, From, To"
        for block, kind in zip(blocks, spare, strict=True):
            block.kind = block.kind or kind
    return blocks
