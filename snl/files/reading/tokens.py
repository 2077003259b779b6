"""Text as tokens: numbers, words and marks, grouped by their brackets. Nothing is evaluated."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from snl.files.errors import BoardFileError, refusal
from snl.files.reading.vocabulary import NAMES, NOTES, kind_in, known, roles_in, words_in

MAX_DEPTH = 20
MAX_TOKENS = 250_000  # A board with a jump on each of 10,000 squares needs well under this.


def too_deep(place: str) -> BoardFileError:
    """The error for lists within lists past the limit."""
    return refusal(place, f"this is nested over {MAX_DEPTH} deep. Give just the list of jumps.")


class Token(NamedTuple):
    """A piece of the input. Its `type` is one of these:

    number          a whole number, in `value`
    grid            "10x10"
    odd             digits that are no square: a fraction, a signed number, a date, "7B"
    word, mark      a word in lower case; an arrow, a bracket or other punctuation
    name            the text given as a name or title
    break           the end of a line, whose text it keeps
    group           brackets, and the `items` between them
    """

    type: str
    text: str
    place: str
    value: int = 0
    items: tuple["Token", ...] = ()


_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_SPELLED = (
    "(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
DATE = (
    rf"(?:\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\d\d?-\d\d?-\d{{4}}"
    rf"|\d\d?[- ]{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(?:,\ \d{{4}})?)"
    r"(?:[T ]\d\d?:\d\d(?::\d\d)?)?|\d\d?:\d\d:\d\d"
)
ARROW = r"(?:-{1,3}|[=–—~])?>{1,2}|[→⇒⟶➔➜➝➞➡↦↑↓↗↘⬆⬇]"
COLOUR = r"\#[0-9a-fA-F]{6}\b"
_COMMENT_LINE = rf"""\s*+(?:"?(?!{COLOUR})\#(?!")|"?//)"""  # A spreadsheet may have quoted it.
_TOKEN = re.compile(
    rf"""
      (?P<skip>[ \xa0\u2000-\u200f\u202f\u3000\ufe0f\ufeff]+ |
         https?://\S+ | {COLOUR} | \#(?=define\b) | (?<=[^\W\d_]\ )\#(?=\d|\ ?\d{{0,5}}:)
        | (?<=[\w\]])\[\] | (?<=[\w\]])(?:\[\d{{1,5}}\]){{1,3}}(?=\ ?=?\ ?\{{)  # C's array sizes
        | (?-i:\bc(?=\()) )                                                     # R's c(...)
    | (?P<note>(?<![^\W_])(?P<key>{"|".join(NOTES)})["']?\ {{0,9}}(?:[:=]|<-)\ *+
        (?P<text>"(?:[^"\\]|\\.){{0,999}}+" | '[^']{{0,999}}+' | \d++(?=\ \d)
          | (?:(?!\w{{1,30}}\ ?[:=]|\d\ ?(?:{ARROW}))[^,;|\t()\[\]{{}}]){{1,200}}+(?=$|\W|\b)))
    | (?P<error>\#(?:REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|\#\#+(?=$|[,;\t])))
    | (?P<comment>(?<!["'\w])\#.* | //.*
        | ^(?=")(?!"\#(?:REF|N/A|VALUE|NAME|DIV|NUM)){_COMMENT_LINE}.*
        | ^(?:%|--\ (?!\d)).*)
    | (?P<grid>\d{{1,5}}\ ?(?:x|×|\ by\ )\ ?\d{{1,5}}\b(?<!\b0x\d)(?<!\b0x\d\d))
    | (?P<date>{DATE} | (?:19|20)\d\d[-–/](?:19|20)?\d\d\b)
    | (?P<spelled>\b{_SPELLED}\b(?!\ (?!to\b)[a-z]) | (?<=to\ )one\b)
    | (?P<thousands>\d\d?,\d{{3}}(?=\ (?:squares|ladders|snakes)))
    | (?P<number>\d{{1,9}}+(?:\.0++)?+(?!\.\d|(?!to\d)\w))
    | (?P<to>(?<=\d)to(?=\d))
    | (?P<label>[^\W\d]\w*+(?:['’][a-z]++)?
        (?:(?<!\d)|(?=["']?\ ?[:=(]|\W{{1,3}}\d{{1,9}}\W{{1,4}}\d)) | [🐍🪜])
    | (?P<odd>(?<![\w\])])[-+−]\d[\w.]* | \w++(?:\.\d\w*+)*+)
    | (?P<mark><-{{1,2}}>? | {ARROW} | ~~ | .)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FROM_ZERO = re.compile(r"\b(?:0|zero)[- ]?(?:based|indexed)", re.IGNORECASE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def scan(line: str, place: str) -> Iterator[Token]:
    """The tokens of one line, with its brackets as marks."""
    if _FROM_ZERO.search(line):
        raise refusal(
            place, "these squares count from 0, but a board's count from 1. Add 1 to each."
        )
    for match in _TOKEN.finditer(line):
        text = match.group()
        match match.lastgroup:
            case "number" | "thousands":
                yield Token("number", text, place, int(text.replace(",", "").partition(".")[0]))
            case "label" | "to" if _is_label(text, line, match.end()):
                yield from (Token("word", word, place) for word in words_in(text))
            case "label" | "odd" | "date" | "spelled" | "error":
                yield Token("odd", text, place)
            case "grid":
                yield Token("grid", text, place)
            case "mark" if text not in "\"'“”\u2018’`":
                yield Token("mark", text, place)
            case "note" if match["key"].lower() in NAMES:
                yield Token("name", _unquoted(match["text"].strip()), place)
            case "comment":
                yield from _heading_in(text, place)


def is_comment(line: str) -> bool:
    """Whether a whole line is a comment, or begins as one would."""
    return re.match(_COMMENT_LINE, line) is not None


def without_exponents(text: str) -> str:
    """Text with whole numbers such as 2.2E+01, as NumPy and spreadsheets save them, written out."""

    def written(match: re.Match[str]) -> str:
        value = Decimal(match.group())
        return str(int(value)) if value == int(value) else match.group()

    return re.sub(r"(?<![\w.])\d(?:\.\d{1,20})?[eE]\+0?[0-4]\b", written, text)


def _is_label(text: str, line: str, end: int) -> bool:
    """Whether a word that may hold digits, such as "ladder1", names what follows it."""
    return not any(map(str.isnumeric, text)) or bool(re.match(r"\W", line[end : end + 1]))


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        if text.startswith('"'):
            return str(json.loads(text))
    return text.strip("\"'")


def _heading_in(comment: str, place: str) -> Iterator[Token]:
    """A comment says nothing, unless all it says is "snakes" or "from, to": that is a heading."""
    words = words_in(comment)
    says = kind_in(words, initials=False) or len(roles_in(words)) > 1
    if says and known(words) and not re.search(r"\d", comment):
        yield from (Token("word", word, place) for word in words)


def nest(tokens: Iterable[Token]) -> list[Token]:
    """The tokens, with each pair of brackets and its contents as one group."""
    opened: list[Token] = []
    levels: list[list[Token]] = [[]]
    for count, token in enumerate(tokens):
        if count > MAX_TOKENS:
            raise refusal(
                token.place, "this is more text than any board needs. Give just the jumps."
            )
        if token.type != "mark" or token.text not in "([{}])":
            levels[-1].append(token)
        elif token.text in _CLOSERS:
            if len(opened) == MAX_DEPTH:
                raise too_deep(token.place)
            opened.append(token)
            levels.append([])
        elif opened and token.text == _CLOSERS[opened[-1].text]:
            items = levels.pop()
            levels[-1] += _grouped(opened.pop(), items)
        elif token.text == ")" and not opened:  # As in a numbered list: "1) 3 to 22".
            levels[-1].append(token)
        else:
            raise refusal(token.place, f'this "{token.text}" closes nothing. Check the brackets.')
    if opened:
        cause = f'this "{opened[-1].text}" is never closed. Is the end of the board missing?'
        raise refusal(opened[-1].place, cause)
    return levels[0]


def _grouped(opener: Token, items: list[Token]) -> list[Token]:
    """Brackets round mere words, "[snakes]", or a mere number, "board[3]", group nothing."""
    types = [item.type for item in items]
    if types == ["number"]:
        return [opener, *items]  # The bracket keeps "12 (2019)" from being a pair.
    if "word" in types and {*types} <= {"word", "mark"}:
        return items
    return [Token("group", opener.text, opener.place, items=tuple(items))]
