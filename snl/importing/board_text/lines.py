"""Lines of text, or the rows of a workbook, as tokens."""

import re
from collections.abc import Iterator

from snl.files.board_file import BoardFileError, line_at, refusal
from snl.importing.board_text.tables import check_unknown_header, table_under
from snl.importing.board_text.tokens import COLOUR, Token, scan
from snl.importing.board_text.vocabulary import KINDS, NOTES, kind_in, known, words_in
from snl.words import listed

MAX_TABLES = 500
_BLOCK_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_LONG_NOTE = re.compile(rf'\b(?:{"|".join(NOTES)}) = """[^"]*+"""')
_EXPONENT = re.compile(r"(?<![\w.])\d(?:\.\d{1,20})?[eE]\+0?[0-4]\b")  # As NumPy saves 22.
_DECIMAL_COMMA = re.compile(r'(?<=\d),0{1,2}(?="? ?(?:[;\t]|$))')
_COMMENT_LINE = re.compile(rf'\s*+"?(?:(?!{COLOUR})#(?!")|//)')
_FROM_ZERO = re.compile(r"(?i)\b(0|zero)[- ]?(based|indexed)|(count|number)\w{0,3} from (0|zero)\b")
_REMARKS = re.compile("read ?me|notes?|about|info|instructions|help", re.IGNORECASE)


def scan_lines(text: str, unit: str = "line") -> Iterator[Token]:
    """The tokens of a whole text, whose places read "line 1", "line 2" and so on."""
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
        if header := table_under(line, table):
            table, tables, line = header, tables + 1, ""
            if tables > MAX_TABLES:
                raise refusal(place, "there are more headers than any board needs.")
            # The order of the ends, for any row that does not keep to the columns.
            yield from scan(" ".join(table.roles.values()), place)
        else:
            check_unknown_header(*above, line)
            if table and re.search(r"\d", line) and not _COMMENT_LINE.match(line):
                line = table.labelled(line, (more for _, more in numbered), place)
            yield from scan(line, place)
        above = line, place
        yield Token("break", line, place)


def scan_sheets(rows: dict[str, list[list[str]]]) -> Iterator[Token]:
    """The tokens of the one sheet with numbers, or of sheets called "Ladders" and "Snakes"."""
    texts = {title: "\n".join(map("\t".join, rows[title])).replace('"', "'") for title in rows}
    sheets = [title for title, text in texts.items() if re.search(r"\d", text)]
    if len(sheets) > 1:
        sheets = [title for title in sheets if not _REMARKS.fullmatch(title)]
    kinds = {title: kind_in(words_in(title)) if known(words_in(title)) else "" for title in sheets}
    if len(sheets) > 1 and sorted(kinds.values()) != sorted(KINDS):
        raise BoardFileError(f"the sheets {listed(map(repr, sheets))} all hold numbers.")
    for title in sheets:
        unit = f"sheet {title!r}, row" if len(sheets) > 1 else "row"
        yield from scan_lines(kinds[title], unit)
        yield from scan_lines(texts[title], unit)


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
