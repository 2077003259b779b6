"""The sentences of a typed board: labels, each with its squares, and facts such as the size.

    Our board has 64 squares and two ladders: 4 to 25, 13-46.   31, 9, snake   Miss a turn on 12.

Every word must be one of those below. A label comes before its squares, or else all come after.
"""

import re

from snl.engine.board import SPECIALS
from snl.files.board_parts import LABELS, Parts, square

FORMS = "Write lines such as “Ladder: 4 to 25”, “size: 64”, “finish: exact” and “name: Attic”."

_COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = r"(?<![\d.,])(\d\d?,\d{3}|\d+)\b"
_COUNT = rf"(?<![-–→>,\w])(?<![-–→>\d] )(?<!to )(\d+|{'|'.join(_COUNTS)}) "
_FACTS = [
    ("size", r"(?:size\W+)?\b(\d{1,3}) ?(?:x|×|by) ?(\d{1,3})\b(?: squares)?"),
    ("size", rf"(?:size|(?:last|final|winning) square)\W+(?:is |of )?{_NUMBER}(?: squares)?"),
    ("size", rf"{_NUMBER}(?:-square| squares| spaces| square(?= board))"),
    ("rows", rf"{_NUMBER} rows"),
    ("columns", rf"{_NUMBER} columns"),
    ("ladder", rf"{_COUNT}(?=ladder)|(?<=ladders) \((\d+)\)"),
    ("snake", rf"{_COUNT}(?=(?:snake|chute|slide)(?!s (?:and|&) ladders))|(?<=snakes) \((\d+)\)"),
]
GAME = r"(?:snakes|chutes) (?:and|&) ladders"
_WORDS = {  # Each word is read as the first of these that it fits.
    "miss_turn": rf"(?:{LABELS['miss_turn']})(?: squares)?",
    "roll_again": rf"(?:{LABELS['roll_again']})(?: squares)?",
    "jumps": rf"jumps?|(?:board|{GAME})(?= ?[:=] ?[\[{{])|{GAME}(?=:)",
    "board": rf"board|grid|game|squares(?! \d+(?:,| and))|rules|{GAME}",
    "to": r"(?:(?:slides?|climbs?) )?(?:back )?(?:up |down )?to",
    "ladder": LABELS["ladder"],
    "snake": LABELS["snake"],
    "word": "an?|the|ours?|my|this|it|there|we|you|if|is|are|has|have|with|and|or|also|of|from"
    "|on|at|in|squares?|go|goes|going|leads?|runs?|takes?|sends?|lands?|landing|means|drew|made",
}
_TOKEN = re.compile(
    r"(?P<number>\d+(?:\.\d+)?(?:e\+\d+)?)|(?P<arrow>[-–=]{0,3}>|[→⟶➔⇒])"
    r"|(?P<mark>[.!,;|\t:=&()\[\]{}]|(?<!\s)[-–—]|[-–—](?!\d))"
    + "".join(rf"|(?P<{name}>(?:{form})(?![^\W\d]))" for name, form in _WORDS.items())
    + r"|(?P<unknown>[^\W\d]+|[^\s*\"\ufe0f])"
)
_MARKS = str.maketrans("!\t–—[{]}", ".|--(())")
_LABEL = re.compile(r"(ladder|snake|miss_turn|roll_again|jumps|board)")
_NO_SQUARE = re.compile(  # "1. ", "ladder 1:", and a spreadsheet's decimals in 4,0;25,0
    r"^(?:\d+[.)]|[-•])\s|(?<=[a-z]) #?\d+:(?=\D+\d+\D+\d+\D*$)|,00?(?=[;\t]|$)"
)
_INSIDE = re.compile(r"\b(\d+) (?:word |[,:] )*(ladder|snake) (?:word )*to")  # 4 has a ladder to
_DIRECTED = re.compile(r"(?:word |[,:] )*to(?: word)*|[:=]")


def read_sentences(line: str, parts: Parts, label: str) -> str:
    """Read a line, in a list of the kind `label`. Give the kind that the next line is in."""
    text = _NO_SQUARE.sub(" ", line.lower().replace("\xa0", " "))
    if len(re.findall(r"#\d", text)) > 1:
        text = text.replace("#", "")
    words = " ".join(map(_token, _TOKEN.finditer(_less_facts(text, parts))))
    for sentence in _INSIDE.sub(r"\2 \1 to", words).split(" ."):
        first, *rest = _LABEL.split(sentence)
        labels, runs = rest[::2], [first, *rest[1::2]]
        is_label_last = bool(labels) and _has_number(first) and not _has_number(runs[-1])
        for own, run in zip(
            [*labels, ""] if is_label_last else [label, *labels], runs, strict=True
        ):
            _read_run(run, own, parts, line.lower())
        kinds = [each for each in labels if each in ("ladder", "snake", "jumps")]
        if kinds:
            is_mention = len({*labels}) > 1 and not _has_number(sentence)
            label = "" if is_label_last or is_mention else kinds[-1].replace("jumps", "")
    return label


def _less_facts(text: str, parts: Parts) -> str:
    for name, form in _FACTS:
        for found in re.finditer(form, text):
            first, *times = (n.replace(",", "") for n in found.groups() if n)
            number = _COUNTS.index(first) if first in _COUNTS else square(first)
            parts.fact(name, str(number * int(times[0]) if times else number))
        text = re.sub(form, " ", text)
    return text


def _token(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "unknown":
            raise ValueError(f"“{found[0][:40]}” is not understood. {FORMS}")
        case "number":
            return str(square(found[0]))
        case "mark":
            return found[0].translate(_MARKS)
        case "arrow":
            return "to"
    return str(found.lastgroup)


def _has_number(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _read_run(run: str, label: str, parts: Parts, line: str) -> None:
    """Read the numbers that one label has, and what stands between them."""
    pieces = [piece.strip() for piece in re.split(r"(\d+)", run)]
    numbers, gaps = pieces[1::2], pieces[2:-1:2]
    if label in SPECIALS:
        if not numbers or any("to" in gap or "-" in gap for gap in gaps):
            raise ValueError("list each special square on this line, as in “Miss a turn: 12, 40”.")
        if label == "roll_again" and label not in line and max(map(square, numbers)) <= 6:
            raise ValueError("is this a square, or the die? Write roll_again: 6 or again_on: 6.")
        return parts.special(label, numbers)
    links, between = gaps[::2], gaps[1::2]
    is_paired = len(numbers) % 2 == 0 and not {*links} & {*between} and "-" not in between
    is_linked = all(link in ("", *",;|-") or _DIRECTED.fullmatch(link) for link in links)
    is_plural = links in ([""], [","]) and re.match(r"\W*(ladder|snake|chute)s\W+\d", line)
    is_loose = any("to" in gap for gap in (pieces[0], *between, pieces[-1]))
    if numbers and (label == "board" or is_plural or is_loose or not (is_paired and is_linked)):
        raise ValueError(f"it is not clear which jump {numbers[0]} is an end of. {FORMS}")
    for start, link, end in zip(numbers[::2], links, numbers[1::2], strict=True):
        is_directed = bool(_DIRECTED.fullmatch(link))
        parts.jump(start, end, label.replace("jumps", ""), is_directed=is_directed)
