"""Text as tokens: numbers, marks, and words with what they mean. Nothing is evaluated."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from snl.files.board_file import BoardFileError, refusal

MAX_DEPTH = 20
MAX_TOKENS = 250_000  # A board with a jump on each of 10,000 squares needs well under this.

_SENSES = {
    "ladder": "ladder stair 🪜",
    "snake": "snake chute slide serpent 🐍",
    "jump": "jump transition portal teleport moves",
    "start": "from start starting begin source src origin entry before von de desde",
    "end": "to end ending finish destination dest dst target exit goto after nach ziel à hasta",
    "top": "top high upper",
    "bottom": "bottom foot feet base low lower",
    "head": "head mouth",
    "tail": "tail",
    "size": "size",
    "square": "square cell tile space field position pos",
    "columns": "column col width",
    "rows": "row height",
    "count": "count total number num n",
    "type": "type kind",
    "board": "board grid game",
    "length": "length distance step change",
    "doubt": "offset delta coordinate coord removed deleted unused disabled",
    "denial": "no not never except instead unless false isn't don't doesn't turn again",
    # What titles and ids number: "Year 7", "ages 3-8", "2 to 4 players".
    "aside": "id index class year grade group team room age aged page lesson week term period "
    "level sheet version edition player kid",
    "filler": "a an the of on at in is are has have and or with there our my its it this here "
    "up down go goes lead take you then also plus last new const let var val int final static "
    "public private self define list map data dict format export readonly constexpr unsigned",
}
_WORDS = {word: sense for sense, words in _SENSES.items() for word in words.split()}
_INITIALS = {"l": "ladder", "s": "snake", "c": "snake"}
_DIRECTIONS = {"up": "ladder", "forward": "ladder", "down": "snake", "back": "snake"}
_PARTS = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*(?:['’][a-z]+)?|[🐍🪜]")
_DISTANCE = r"distance|offset|delta|how far|by$|(square|step|space)s (back|forward|up|down)\w*"
_ORDER = r"reversed?|swapped|inverted|(end|destination|target|to) first|to lands? on$"

KINDS = ("ladder", "snake")
PARTNERS = {"start": "end", "top": "bottom", "head": "tail"}
PARTNERS |= {second: first for first, second in PARTNERS.items()}

# Keys whose values are only ever text for people.
NAMES = ("name", "title")
NOTES = (
    *NAMES,
    *("id", "label", "note", "notes", "comment", "comments", "description", "author", "date"),
    *("created", "color", "colour", "image", "url", "version", "players"),
)


@lru_cache(maxsize=1024)
def words_in(text: str) -> tuple[str, ...]:
    """The words of some text or of an identifier, in lower case.

    >>> words_in("addSnake(LADDER_TOPS)")
    ('add', 'snake', 'ladder', 'tops')
    """
    if sense(text.lower()):  # "LaDDeR" is one word.
        return (text.lower(),)
    return tuple(part.lower() for part in _PARTS.findall(text))


def sense(word: str) -> str:
    """What a word means here, singular or plural; "" if nothing."""
    return _WORDS.get(word) or (_WORDS.get(word[:-1], "") if word[2:].endswith("s") else "")


def senses(words: Iterable[str]) -> set[str]:
    """All that some words mean."""
    return set(map(sense, words))


def known(words: Iterable[str]) -> bool:
    """Whether every word is one that describes a board."""
    return not senses(words) & {"", "aside"}


def is_title(words: Sequence[str]) -> bool:
    """Whether words speak of the whole game, and so say nothing of any one list."""
    return "board" in senses(words) or senses(words) >= {*KINDS}


def plural(word: str) -> bool:
    """Whether a word is "snakes", "ladders", "jumps" or the like."""
    return sense(word) in (*KINDS, "jump") and word.endswith("s")


def kind_in(words: Sequence[str], *, initials: bool = True) -> str:
    """The last of "ladder", "snake" or "jump" (either or both) that the words name, or ""."""
    rest = [word for word in words if sense(word) not in ("type", *PARTNERS)]
    if initials and len(rest) == 1 and rest[0] in _INITIALS:
        return _INITIALS[rest[0]]
    found = "jump" if "jump" in senses(words) else ""
    meanings = [sense(word) for word in words if word not in ("and", "or", "n")]
    for before, this in pairwise(["", *meanings]):
        if this in KINDS:
            found = "jump" if before in KINDS and before != this else this
    return found


def hinted_kind(words: Sequence[str]) -> str:
    """The one kind that words so much as suggest, as "Snake pit" and "down" do; or ""."""
    kinds = {_DIRECTIONS.get(word, sense(word)) for word in words} & {*KINDS}
    return kinds.pop() if len(kinds) == 1 and not senses(words) & {"denial", "board"} else ""


def caveat_in(words: Sequence[str]) -> str:
    """Words which warn that a pair is not a start and then an end; or ""."""
    # A kind tells which end is the start, in either order.
    phrases = _DISTANCE if kind_in(words) in KINDS else f"{_DISTANCE}|{_ORDER}"
    found = re.search(rf"\b(?:{phrases})s?\b", " ".join(words))
    return found.group() if found else ""


def order_in(words: Sequence[str]) -> tuple[str, ...]:
    """The two ends in the order that a heading such as "(top, bottom)" gives them, or ()."""
    roles = roles_in(words)[-2:]
    return tuple(roles) if len(roles) == 2 and PARTNERS[roles[0]] == roles[1] else ()


def roles_in(words: Sequence[str]) -> list[str]:
    """The ends of a jump that the words name, in order. "Head to tail" names two."""
    roles = [word for word in words if sense(word) in PARTNERS]
    nouns = [word for word in roles if word not in ("from", "to")]
    return [sense(word) for word in (nouns if len(nouns) > 1 else roles)]


class Token(NamedTuple):
    """A piece of the input. Its `type` is one of these:

    number          a whole number, in `value`
    area            "10x10"
    date, odd       digits that are no square: a date or time; a fraction, a signed number, "7B"
    word, mark      a word in lower case; an arrow, a bracket or other punctuation
    name, comment   the text given as the board's name; that of a comment
    special         "miss_turn" or "roll_again", on the square in `value`
    break           the end of a line, whose text it keeps
    group           brackets, and the `items` between them
    """

    type: str
    text: str
    place: str
    value: int = 0
    items: tuple["Token", ...] = ()


ARROW = r"(?:(?:-{1,3}|[=–—~])?>{1,2}|[→⇒⟶➔➜➝➞➡↦↑↓↗↘⬆⬇])"
COLOUR = r"#[0-9a-fA-F]{6}\b"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_TIME = r"(?:[T ]\d\d?:\d\d(?::\d\d)?)?"
_SPELLED = (
    "(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_PREFIX = r"(?:\w{1,20}?(?:_|(?-i:(?=[A-Z][a-z]))))?"  # image_url, boardId
NOTE = rf"""\b{_PREFIX}(?:{"|".join(NOTES)})["']? {{0,9}}(?:[:=]|<-) *+"""
_NOT_NOTE = rf"\w{{1,30}} ?[:=]|\d ?{ARROW}"  # The next key, or a jump.
_SPECIAL = r"""\b(?:miss(?: a)?[ _]turn|roll[ _]again)(?: on)?["']? ?[:=] ?"""
_ERROR = r"#(?:REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|##+(?=$|[,;\t]))"  # In a spreadsheet's cell.
_WORD = r"[^\W\d]\w*+"

# At each point of a line, the first of these that matches makes the token.
_RULES = [
    ("break", r'(?<=,) ?"(?=[^"]{1,99}" ?:)|\\n'),  # As if JSON had a line for each entry.
    ("comment", rf'^ *"(?!#"|{_ERROR}|{COLOUR})(?:#|//).*'),  # As a spreadsheet quotes one.
    ("skip", r"[ \xa0\u2000-\u200f\u202f\u3000\ufe0f\ufeff]+"),
    ("skip", rf"""https?://[^\s"']+|{COLOUR}|(?<=["'])#[0-9a-f]{{3}}(?=["'])"""),
    ("skip", r'#(?=define\b)|<\?xml[^>]{0,99}>|snl_format"? ?[=:] ?[\d.]+'),
    ("skip", r"(?<=[^\W\d_] )#(?=\d| ?\d{0,5}:)"),  # The number signs in: Snake #1
    ("skip", r"(?:(?<=[-:>])|(?<=[:>] ))#(?=\d)|(?<=to )#"),  # Snakes: #17-#7
    ("skip", rf"#(?=[^#]{{0,9}}(?:to|-|{ARROW}) ?#)"),  # #17 to #7
    ("skip", r"^#(?=\d\d?[.:)]? \d+ ?(?:to|-|->) ?\d)"),  # #1 17 to 7
    ("skip", r"(?<=[\w\]])(?:\[\]|(?:\[\d{1,5}\]){1,3}(?= ?=? ?\{))"),  # C's snakes[3][2] = {
    ("skip", r"(?-i:\bc(?=\())"),  # R's c(4, 25)
    ("note", rf"""{NOTE}(?:"(?:[^"\\]|\\.){{0,999}}+"|'(?:\\'|[^']){{0,999}}')"""),  # name: "No. 9"
    ("note", rf"{NOTE}\d++(?= \d)"),  # id: 1 4 25
    ("note", rf"{NOTE}(?:(?!{_NOT_NOTE})[^,;|\t()\[\]{{}}]){{1,200}}+(?=$|\W|\b)"),  # id: A 1
    ("special", rf"{_SPECIAL}[(\[](?:\d{{1,5}}+(?:, ?)?)*+[)\]]"),  # miss_turn=(12, 40)
    ("special", rf"{_SPECIAL}\d{{1,5}}(?:(?:, ?| and )\d{{1,5}})*+(?=\.?$|\. )"),  # 12 and 40.
    ("odd", _ERROR),
    ("comment", r"""(?<!["'\w])#.*|//.*|^%.*|^-- (?!\d).*"""),
    ("area", r"(?!0x)\d{1,5} ?(?:x|×| by ) ?\d{1,5}\b"),
    ("date", rf"(?:\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\d\d?-\d\d?-\d{{4}}){_TIME}"),
    ("date", rf"\d\d?[- ]{_MONTH}(?:[- ]\d{{2,4}})?{_TIME}"),  # 25-Apr
    ("date", rf"{_MONTH}[- ]\d{{1,4}}(?:, \d{{4}})?{_TIME}"),  # April 25, 2024
    ("date", r"\d\d?:\d\d:\d\d|(?:19|20)\d\d[-–/](?:19|20)?\d\d\b"),  # 04:25:00, 2024-25
    ("odd", rf"\b{_SPELLED}\b(?! (?!to\b)[a-z])|(?<=to )one\b"),  # But not "two dice".
    ("number", r"\d\d?,\d{3}(?= (?:squares|ladders|snakes))"),  # 1,000 squares
    ("number", r"\d{1,9}+(?:\.0++)?+(?!\.\d|(?!to\d)\w)"),  # 38, 38.0
    ("word", r"(?<=\d)to(?=\d)|[🐍🪜]"),
    ("word", rf"{_WORD}(?<!\d)(?:['’][a-z]++)?"),  # ladder, Ann's
    ("word", rf"""{_WORD}(?=["']? ?[:=(]|\W{{1,3}}\d{{1,9}}\W{{1,4}}\d)"""),  # s1 =, s1,31,9
    ("odd", r"(?<![\w\])])[-+−]\d[\w.]*|\w++(?:\.\d\w*+)*+"),  # -7, 7B, 1.5
    ("skip", r"[\"'“”\u2018’`]"),
    ("mark", rf"<-{{1,2}}>?|{ARROW}|~~|."),
]
_TOKEN = re.compile("|".join(f"({pattern})" for _, pattern in _RULES), re.IGNORECASE)
_NAME = re.compile(rf"(?:(?:board|game)_?)?(?:{'|'.join(NAMES)})\b", re.IGNORECASE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def scan(line: str, place: str) -> Iterator[Token]:
    """The tokens of one line, with its brackets as marks."""
    for match in _TOKEN.finditer(line):
        text, rule = match.group(), _RULES[(match.lastindex or 0) - 1][0]
        if rule == "number":
            yield Token(rule, text, place, int(text.replace(",", "").partition(".")[0]))
        elif rule == "word" and any(map(str.isnumeric, text)) and match.end() == len(line):
            yield Token("odd", text, place)  # "l3b" and "½" name nothing at the end of a line.
        elif rule == "word":
            yield from (Token(rule, word, place) for word in words_in(text))
        elif rule == "special":
            key = "miss_turn" if text[0] in "mM" else "roll_again"
            yield from (Token(rule, key, place, int(n)) for n in re.findall(r"\d+", text))
        elif rule == "comment":
            yield from _comment(text, place)
        elif rule == "note" and _NAME.match(text):
            yield Token("name", _unquoted(re.split("[:=]|<-", text, maxsplit=1)[1].strip()), place)
        elif rule not in ("skip", "note"):
            yield Token(rule, text, place)


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        if text.startswith('"'):
            return str(json.loads(text))
    return text.strip("\"'").replace("\\'", "'")


def _comment(text: str, place: str) -> Iterator[Token]:
    """A comment that says only "snakes" or "from, to" is a heading like any other."""
    words = words_in(text)
    is_heading = kind_in(words, initials=False) or len(roles_in(words)) > 1
    if is_heading and known(words) and not is_title(words) and not re.search(r"\d", text):
        yield from (Token("word", word, place) for word in words)
    elif len(re.findall(r"\d+", text)) < 2:  # With more, it is a jump that was left out.
        yield Token("comment", text, place)


def nest(tokens: Iterable[Token]) -> list[Token]:
    """The tokens, with each pair of brackets and its contents as one group."""
    opened: list[Token] = []
    levels: list[list[Token]] = [[]]
    for count, token in enumerate(tokens):
        if count > MAX_TOKENS:
            raise BoardFileError("this is more text than any board needs.")
        if token.type != "mark" or token.text not in "([{}])":
            levels[-1].append(token)
        elif token.text in _CLOSERS:
            if len(opened) == MAX_DEPTH:
                raise refusal(token.place, f"this is nested over {MAX_DEPTH} deep.")
            opened.append(token)
            levels.append([])
        elif opened and token.text == _CLOSERS[opened[-1].text]:
            items = levels.pop()
            levels[-1] += _grouped(levels[-1][-2:], opened.pop(), items)
        elif token.text == ")" and not opened:  # As in a numbered list: "1) 3 to 22".
            levels[-1].append(token)
        else:
            raise refusal(token.place, f'this "{token.text}" closes nothing.')
    if opened:
        raise refusal(opened[-1].place, f'this "{opened[-1].text}" is never closed.')
    return levels[0]


def _grouped(key: list[Token], opener: Token, items: list[Token]) -> list[Token]:
    """Brackets round mere words, "[snakes]", or a mere number, "board[3]", group nothing."""
    if re.fullmatch("(colou?r|players)[:=]", "".join(token.text for token in key)):
        return []
    types = [item.type for item in items]
    if types == ["number"]:
        return [opener, *items]  # The bracket keeps "12 (2019)" from being a pair.
    if "word" in types and {*types} <= {"word", "mark"}:
        return items
    return [Token("group", opener.text, opener.place, items=tuple(items))]
