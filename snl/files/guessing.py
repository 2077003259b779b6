"""Guess at a board that the reader refuses, from the shape of its numbers. It needs no words.

Each shape is read in each way that programs use, and is scored by how much of the text it explains
and how much the result looks like a board. Scores are rough log odds.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from os import PathLike
from typing import NamedTuple

from snl.engine.arguments import whole
from snl.engine.board import Board, contents
from snl.files.board_file import DEFAULT_SIZE, board_bytes, texts_in
from snl.files.board_parts import SPECIAL
from snl.files.pairings import NOT_WHOLE, Number, Run, Shape, numerals_in, shapes_of
from snl.limits import MAX_SIZE
from snl.words import some

MOST_GUESSES = 6
MARGIN = 4  # A guess that scores this far below the best is not offered.
_COMMENT = re.compile(r"(^[ \t]*+)?(?:/\*.*?(?:\*/|\Z)|(?://|# )[^\n]*)", re.DOTALL | re.MULTILINE)
_SIZE = re.compile(r"(?i)(?:\b|board.?)size\W{1,4}(\d{1,4})\b(?! ?[,x×] ?\d)|\b(\d{1,4}) squares")
_SQUARES = r"\d+(?:(?:[ \t,;&-]|and|or|to)+\d+)*"
_SPECIALS = re.compile(  # The squares that end a sentence with such a label, or else follow it
    rf"\b\d+(?:(?:,? (?:and|or)|,) \d+){{0,99}}[^\d\n.]{{0,30}}(?:{SPECIAL})(?=[^\d\n:=]*(?:\.|$))"
    rf"|(?:{SPECIAL})[^\d\n]{{0,30}}(?:[\[({{][^\])}}]*|\n?{_SQUARES}(?:\n\d+\W*?$)*)",
    re.IGNORECASE | re.MULTILINE,
)


class Guess(NamedTuple):
    """A board, and `how` it was read, in words."""

    board: Board
    how: str


class _Guesses(tuple[Board, ...]):
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        if not self:
            return "No guesses: these numbers do not fall into jumps."
        return "\n".join(
            f"[{index}] {contents(board)}: {some([f'{a}→{b}' for a, b in board.jumps.items()])}."
            f"\n    {note}"
            for index, (board, note) in enumerate(zip(self, self.notes, strict=True))
        )


def guess_boards(
    text: str | bytes | PathLike[str], *, size: int | None = None
) -> tuple[Board, ...]:
    """The boards that a text, or the file at a Path, could be, likeliest first. Check your choice.

    As for `parse_board`, `size` applies where the text states none.

    >>> guess_boards("velden = 30; stap = {3: +19, 11: +15, 21: -12, 27: -26}")[0]
    Board({3: 22, 11: 26, 21: 9, 27: 1}, size=30)
    """
    found = guesses(board_bytes(text) if isinstance(text, PathLike) else text, size=size)
    boards = _Guesses(guess.board for guess in found)
    boards.notes = tuple(guess.how for guess in found)
    return boards


def guesses(source: str | bytes, *, size: int | None = None) -> list[Guess]:
    """The guesses at a text or a file's content, likeliest first."""
    if not isinstance(source, str | bytes):
        raise TypeError(f"text must be a str or a file's Path, not {type(source).__name__}.")
    size = None if size is None else whole(size, "size", 1, MAX_SIZE)
    text, special = _SPECIALS.subn("", "\n".join(texts_in(source).values()))
    # A comment on a line of its own often parts the ladders from the snakes, so it leaves a mark.
    code = _COMMENT.sub(lambda comment: "#" if comment[1] is not None else " ", text)
    numbers = numerals_in(code)
    if len(numbers) < 2:  # The board itself may stand in a comment.
        code, numbers = text, numerals_in(text)
    stated = int("".join(said.groups(""))) if (said := _SIZE.search(code)) else 0
    scored = [
        each
        for shape in shapes_of(numbers)
        for most in ([MAX_SIZE, max(stated, size)] if size else [MAX_SIZE])
        for each in _scored(shape, numbers, most, stated, size)
    ]
    scored.sort(key=lambda each: -each[0])
    note = " Numbers in comments were ignored too." if len(numerals_in(text)) > len(numbers) else ""
    note += " Special squares were left out: add them yourself." * bool(special)
    found: dict[Board, str] = {}
    for score, jumps, last, how in scored:
        if len(found) < MOST_GUESSES and score > scored[0][0] - MARGIN:
            found.setdefault(Board(jumps, size=last), how + note)
    return [Guess(*each) for each in found.items()]


def _scored(
    shape: Shape, numbers: Run, most: int, stated: int, given: int | None
) -> Iterator[tuple[float, dict[int, int], int, str]]:
    """Each reading of a shape that fits in `most` squares: its score, jumps, size and words."""
    pairs = [pair for part in shape.parts for pair in part]
    for prior, way, ends in _readings(shape):
        jumps, fitting = _legal(pairs, ends, most)
        if not jumps:
            continue
        used = {n.at for pair in fitting for n in pair}
        if places := [entry.at for entry in shape.entries]:
            used |= {*range(min(places), max(places) + 1)} - {other.at for _, other in pairs}
        ignored = [number for number in numbers if number.at not in used]
        header = [number for number in ignored if number.at < pairs[0][0].at][-20:]
        least = max(max(jumps) + 1, *jumps.values())
        size, why, stating = _size(least, len(jumps), header, len(shape.entries), stated, given)
        if size < least:
            continue
        ignored = [number for number in ignored if number not in stating]
        ladders = sum(end > start for start, end in jumps.items())
        counts = {ladders, len(jumps) - ladders, len(jumps), size}
        values = {number.value for number in ignored}
        strays = sum(value - 1 not in values for value in values - counts)  # Ids count as one.
        score = shape.prior + prior + _likeness(jumps, size, len(shape.parts))
        score += 2 * math.log(len(jumps))
        score -= 10 * (1 - len(fitting) / len(pairs))
        score -= 4 * strays / (strays + len(used)) + 0.5 * min(strays, 4)
        score += 1.3 * len({number.value for number in header[-3:]} & counts)
        (one, other), (start, end) = fitting[0], next(iter(jumps.items()))
        how = f"{shape.how}, {way}: {one.text} and {other.text} make {start}→{end}."
        told = some([number.text for number in ignored]) or "no numbers"
        yield score, jumps, size, f"{how} Size {size}, {why}. Ignored {told}."


def _readings(shape: Shape) -> Iterator[tuple[float, str, Iterable[tuple[int, int]]]]:
    """The ways to take pairs as (start, end), each with its prior and its description."""
    values = [(one.value, other.value) for part in shape.parts for one, other in part]
    is_signed = any(NOT_WHOLE < b < 0 for _, b in values)
    yield 0, "start then end", values
    yield -1.7, "with squares counted from 0", ((a + 1, b + 1) for a, b in values)
    yield 0 if is_signed else -1.4, "square then distance", ((a, a + b) for a, b in values)
    if is_signed:
        yield -1.5, "square from 0 then distance", ((a + 1, a + b + 1) for a, b in values)
    if shape.entries:
        return
    yield -1, "end then start", ((b, a) for a, b in values)
    yield -1.3, "square then distance back", ((a, a - b) for a, b in values)
    sides = _sides(shape)
    for side, name in enumerate(("first", "second") if any(sides) else ()):
        marked = [(a, b, each == side) for (a, b), each in zip(values, sides, strict=True)]
        if len({a < b for a, b in values}) == 1:
            turned = [(b, a) if is_marked else (a, b) for a, b, is_marked in marked]
            yield -1.8, f"with the {name} kind written end first", turned
        moved = [(a, a - b if is_marked else a + b) for a, b, is_marked in marked]
        yield -2, f"square then distance, back for the {name} kind", moved


def _sides(shape: Shape) -> list[bool]:
    """For each pair, whether it is of a second kind: by its part, or by the word before it."""
    if len(shape.parts) == 2:
        return [part is shape.parts[1] for part in shape.parts for _ in part]
    labels = [one.label for part in shape.parts for one, _ in part]
    return [label != labels[0] for label in labels] if len({*labels}) == 2 and all(labels) else []


def _legal(
    pairs: list[tuple[Number, Number]], ends: Iterable[tuple[int, int]], size: int
) -> tuple[dict[int, int], list[tuple[Number, Number]]]:
    """The jumps that a board may have, and their pairs. None, if more than a few are amiss."""
    jumps: dict[int, int] = {}
    fitting, misfits = [], 0
    for pair, (start, end) in zip(pairs, ends, strict=True):
        if 0 < start < size and 0 < end <= size and start != end == jumps.get(start, end):
            jumps[start] = end
            fitting.append(pair)
        elif start != end and (misfits := misfits + 1) > 1 + len(jumps) / 4:
            return {}, []
    return jumps, fitting


def _size(
    least: int, jumps: int, header: Run, entries: int, stated: int, given: int | None
) -> tuple[int, str, Run]:
    """The likeliest size, why, and the numbers of the `header` that state it."""
    # In a program, a vast "size" is more likely that of its window.
    if least <= stated and (given or stated <= 2 * max(least, DEFAULT_SIZE)):
        return stated, f"stated as {stated}", [n for n in header if n.value == stated]
    for size in (entries, entries - 1):
        if least <= size <= MAX_SIZE and _is_round(size):
            return size, "from the number of entries", []
    products = [*([n] for n in header), *map(list, pairwise(header)), *([n, n] for n in header)]
    for factors in products:
        size = math.prod(factor.value for factor in factors)
        if least <= size <= min(1.25 * least, MAX_SIZE) and _is_round(size):
            return size, f"stated as {'×'.join(factor.text for factor in factors)}", factors
    if given:
        return given, "as given", []
    if least <= DEFAULT_SIZE and (least > 64 or jumps < 5):
        return DEFAULT_SIZE, "the usual", []
    return next(filter(_is_round, count(least))), "the first round number that fits", []


def _is_round(size: int) -> bool:
    return size % 10 == 0 or math.isqrt(size) ** 2 == size or size in (6 * 7, 6 * 8, 7 * 8, 8 * 9)


def _likeness(jumps: dict[int, int], size: int, parts: int) -> float:
    """How much jumps look like those of a board that someone made."""
    starts, ends = [*jumps], [*jumps.values()]
    ups = [end > start for start, end in jumps.items()]
    is_by_kind = sum(a != b for a, b in pairwise(ups)) == 1
    squares = sorted({*starts, *ends} - {size})
    chained = sum(end in jumps for end in ends)
    shared = len(ends) - len({*ends})
    steps = [b - a for column in (starts, ends) for a, b in pairwise(column)]
    counting = sum(a == b for a, b in pairwise(steps))  # As ids do.
    very_long = sum(abs(end - start) > 0.8 * max(start, end) > 20 for start, end in jumps.items())
    oddities = 2 * chained + 3 * shared + 4 * counting + 1.5 * very_long
    return (
        2 * (any(ups) and not all(ups))
        + (2 if parts == 2 else 1) * is_by_kind
        + 0.3 * (squares[0] in jumps)  # The lowest square is most often a ladder's foot,
        + 0.3 * (squares[-1] in jumps)  # and the highest a snake's head.
        - 1.5 * (size > DEFAULT_SIZE)
        - 2 * (size > 4 * DEFAULT_SIZE)
        - oddities / len(jumps)
    )
