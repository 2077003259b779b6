"""A text's lines as tokens, once the layout of a document or a table is spelled out in them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from snl.files.board_file import BoardFileError, line_at, refusal
from snl.importing.boards.tokens import (
    ARROW,
    COLOUR,
    KINDS,
    MAX_DEPTH,
    NOTE,
    NOTES,
    PARTNERS,
    Token,
    is_title,
    kind_in,
    known,
    roles_in,
    scan,
    sense,
    senses,
    words_in,
)
from snl.importing.sheets import Sheet, delimiter_in, text_sheet, unseen, warn
from snl.words import listed

MAX_TABLES = 500
_BLOCK_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_LONG_NOTE = re.compile(rf'\b(?:{"|".join(NOTES)}) = """[^"]*+"""')
_EXPONENT = re.compile(r"(?<![\w.])\d(?:\.\d{1,20})?[eE]\+0?[0-4]\b")  # As NumPy saves 22.
_DECIMAL_COMMA = re.compile(r'(?<=\d),0{1,2}(?="? ?(?:[;\t]|$))')
_COMMENT_LINE = re.compile(rf'\s*+"?(?:(?!{COLOUR})#(?!")|//)')
_FROM_ZERO = re.compile(r"(?i)\b(0|zero)[- ]?(based|indexed)|(count|number)\w{0,3} from (0|zero)\b")
_REMARKS = re.compile("read ?me|notes?|about|info|instructions|help", re.IGNORECASE)
_YAML_LINE = re.compile(r"^---|^ *- +[\w\"']+:|: *(?:[&!]\S+ *)?\n+(?: +\S|-)|: +[*!]", re.M)
_TOML_HEADER = re.compile(r"^\[\[?([^\W\d][\w.]*)\]\]? *$", re.MULTILINE)
_NUMERAL = re.compile(r"\d{1,9}(?:\.0+)?")
_NOT_CODE = re.compile(r"(?:[^=()\[\]{}\d]|\([^=()\d]*\)){1,1000}+")
# Between mere spaces, "Ladder start" is one title, unless "from" and "to" follow.
_SPACED_TITLE = re.compile(r"(?i)(?:(?:ladder|snake|chute|slide) (?!.*\b(?:from|to)\b))?\S+")
_QUOTED = re.compile(r'"[^"]*+"')
_STRING = re.compile(rf'(?i)("{NOTE})?"(?:[^"\\\n]|\\.)*+"')  # With its key, if that is a note's.


def scan_text(text: str) -> Iterator[Token]:
    """The tokens of a whole text, whose places read "line 1", "line 2" and so on."""
    return _scan_lines(_bracketed(text), "line")


def _scan_lines(text: str, unit: str) -> Iterator[Token]:
    if found := _FROM_ZERO.search(text):
        cause = "this says that squares count from 0, but a board's count from 1."
        raise refusal(line_at(text, found.start()).replace("line", unit), cause)
    text = _BLOCK_COMMENT.sub(_uncommented, text)
    text = _LONG_NOTE.sub(lambda note: "\n" * note.group().count("\n"), text)
    text = _EXPONENT.sub(lambda number: str(float(number.group())), text)
    numbered = enumerate(text.split("\n"), 1)
    table, tables, above = None, 0, ("", "")
    for number, line in numbered:
        place = f"{unit} {number}"
        if re.fullmatch(r"[\s,;|]*|\|[-:| ]+|(?i:sep=.*)", line):
            continue
        if ";" in line or "\t" in line:
            line = _DECIMAL_COMMA.sub("", line)
        if header := _header_in(line, table):
            table, tables, line = header, tables + 1, ""
            if tables > MAX_TABLES:
                raise refusal(place, "there are more headers than any board needs.")
            # The order of the ends, for any row that does not keep to the columns.
            yield from scan(" ".join(table.roles.values()), place)
        else:
            _check_unknown_header(*above, line)
            if table and re.search(r"\d", line) and not _COMMENT_LINE.match(line):
                line = table.labelled(line, (more for _, more in numbered), place)
            yield from scan(line, place)
        above = line, place
        yield Token("break", line, place)


def scan_sheets(sheets: list[Sheet]) -> Iterator[Token]:
    """The tokens of the one sheet with numbers, or of sheets called "Ladders" and "Snakes"."""
    read = [sheet for sheet in sheets if re.search(r"\d", sheet.text())]
    if read[1:]:
        read = [sheet for sheet in read if not _REMARKS.fullmatch(sheet.title)]
    kinds = [kind_in(words) if known(words := words_in(sheet.title)) else "" for sheet in read]
    if read[1:] and sorted(kinds) != sorted(KINDS):
        raise BoardFileError(f"the sheets {listed(read)} all hold numbers.")
    for note in unseen(read, sheets):
        warn(note)
    for sheet, kind in zip(read, kinds, strict=True):
        unit = f"sheet {sheet}, row" if read[1:] else "row"
        yield from _scan_lines(kind, unit)
        yield from _scan_lines(sheet.text().replace('"', "'"), unit)


def _uncommented(comment: re.Match[str]) -> str:
    """A block comment's line ends, and its words as a heading or as a comment with #."""
    text, words = comment.group(), " ".join(words_in(comment.group()))
    if not text.endswith(("*/", "-->")):
        return text  # One that never closes may hide jumps.
    if re.search(r"\d", text):
        words = ""
    elif not known(words.split()):
        ends_line = comment.string[comment.end() : comment.end() + 1] in "\n"
        words = f"# {words}" if ends_line or "\n" in text else ""
    return f" {words} " + "\n" * text.count("\n")


def _bracketed(text: str) -> str:
    """A document as JSON would have it, with each line in its place; any other text as it is."""
    if _is_json(text):
        return _STRING.sub(_inert, text)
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
    return _STRING.sub(_inert, "\n".join(map("".join, lines)))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _inert(found: re.Match[str]) -> str:
    """A string's own text, less what would reach beyond it: an open bracket, a comment's mark."""
    if found[1] or not _is_json(f"[{found[0]}]"):  # A note is skipped whole, and a name kept whole.
        return found[0]
    text = re.sub(r"(?s)^(//|# ).*", "note", json.loads(found[0]))  # As keys, these mark remarks.
    text = re.sub(r"(?<=\W)#|(?<!:)//|/\*|<!--", " ", text)
    if any(text.count(opener) != text.count(closer) for opener, closer in ("()", "[]", "{}")):
        text = re.sub(r"[()\[\]{}]", " ", text)
    return json.dumps(text, ensure_ascii=False)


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


@dataclass
class _Header:
    """What a header says of each column: its title, its kind of jump and which end it holds."""

    separator: str
    titles: list[str]
    kinds: dict[int, str]
    roles: dict[int, str]
    previous: dict[int, str] = field(default_factory=dict)  # The last row's cells.

    def labelled(self, line: str, following: Iterator[str], place: str) -> str:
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


def _header_in(line: str, above: _Header | None) -> _Header | None:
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
    return _Header(separator, titles, kinds, roles)


def _check_unknown_header(line: str, place: str, row: str) -> None:
    """Refuse words that stand over a row's numbers as titles do: they might say anything."""
    separator, titles = _titles(line)
    words = words_in(line) if titles else ()
    is_phrase = separator == " " and (not line[:1].islower() or ":" in line or kind_in(words))
    if not words or is_title(words) or is_phrase:
        return
    cells = _cells(row, separator, iter(()), place)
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
    separator = delimiter_in(line.strip())
    if separator not in line.strip():
        separator = "  " if "  " in line.strip() else " "
    return separator, _cells(line, separator, iter(()), "")


def _cells(line: str, separator: str, following: Iterator[str], place: str) -> list[str]:
    if separator.startswith(" "):
        return re.split(f"{separator}+", line.strip())
    lines, is_open = [line], bool(re.search(rf'(^|[{separator}]) *"', _QUOTED.sub("q", line)))
    while is_open and (more := next(following, None)) is not None:
        if re.search(rf'\d"?[{separator}] *"?\d', more):
            raise refusal(place, "a quotation mark here takes in the rows below.")
        lines.append(more)
        is_open = more.count('"') % 2 == 0
    try:
        [cells] = text_sheet(" ".join(lines), delimiter=separator).rows or [[]]
    except ValueError:
        raise refusal(place, "this row has a cell that is far too long.") from None
    return [re.sub(r"^(\d+),00?$", r"\1", cell.strip()) for cell in cells]


def _is_note(title: str) -> bool:
    words = words_in(title)
    return title.lower() in ("#", "no", "no.") or (bool(words) and words[-1] in (*NOTES, "index"))


def _counts_on(before: str, cell: str) -> bool:
    """Whether a cell numbers its row: the first is 0 or 1, and each is one more, or 1 again."""
    last = float(before) if _NUMERAL.fullmatch(before) else None
    allowed = {0, 1} if last is None else {last + 1, 1} - {last}
    return _NUMERAL.fullmatch(cell) is not None and float(cell) in allowed
