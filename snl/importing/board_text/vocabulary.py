"""The words that mean something in a board file, and what a run of them says."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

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
