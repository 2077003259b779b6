"""Guess at a board that the reader refuses, from the shape of its numbers. It needs no words.

Each shape is read in each way that programs use, and is scored by how much of the text it explains
and how much the result looks like a board. Scores are rough log odds.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from os import PathLike

from snl.engine.arguments import expect, whole
from snl.engine.board import Board, contents
from snl.files.board_file import DEFAULT_SIZE, board_bytes, texts_in
from snl.files.board_parts import SPECIAL
from snl.files.pairings import NOT_WHOLE, Pair, Run, Shape, numerals_in, shapes_of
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


class Guesses(tuple[Board, ...]):
    """Boards, with `notes` that say how each was read."""

    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        lines = [
            f"[{index}] {contents(board)}: {jumps_in_words(board)}.\n    {note}"
            for index, (board, note) in enumerate(zip(self, self.notes, strict=True))
        ]
        return "\n".join(lines) or "No guesses: these numbers do not fall into jumps."


def guess_boards(text: str | bytes | PathLike[str], *, size: int | None = None) -> Guesses:
    """The boards that a text, or the file at a Path, could be, likeliest first. Check your choice.

    As for `parse_board`, `size` applies where the text states none.

    >>> guess_boards("velden = 30; stap = {3: +19, 11: +15, 21: -12, 27: -26}")[0]
    Board({3: 22, 11: 26, 21: 9, 27: 1}, size=30)
    """
    source = board_bytes(text) if isinstance(text, PathLike) else text
    expect(source, "text", str, bytes, mend="Give text, or a file's Path")
    size = None if size is None else whole(size, "size", 1, MAX_SIZE)
    text, special = _SPECIALS.subn("", "\n".join(texts_in(source).values()))
    # A comment on a line of its own often parts the ladders from the snakes, so it leaves a mark.
    code = _COMMENT.sub(lambda comment: "#" if comment[1] is not None else " ", text)
    numbers = numerals_in(code) or numerals_in(text)  # The board itself may stand in a comment.
    stated = int("".join(said.groups(""))) if (said := _SIZE.search(code)) else 0
    scored = [s for shape in shapes_of(numbers) for s in _scored(shape, numbers, stated, size)]
    scored.sort(key=lambda each: -each[0])
    note = " Numbers in comments were ignored too." if len(numerals_in(text)) > len(numbers) else ""
    note += " Special squares were left out: add them yourself." * bool(special)
    found: dict[Board, str] = {}
    for score, jumps, last, how in scored:
        if len(found) < MOST_GUESSES and score > scored[0][0] - MARGIN:
            found.setdefault(Board(jumps, size=last), how + note)
    guesses = Guesses(found)
    guesses.notes = tuple(found.values())
    return guesses


def jumps_in_words(board: Board) -> str:
    return some(f"{start}→{end}" for start, end in board.jumps.items())


def _scored(
    shape: Shape, numbers: Run, stated: int, given: int | None
) -> Iterator[tuple[float, dict[int, int], int, str]]:
    """Each reading of a shape that makes a board: its score, jumps, size and words."""
    pairs = [pair for part in shape.parts for pair in part]
    for prior, way, ends in _readings(shape):
        jumps, fitting = _legal(pairs, ends)
        if not jumps:
            continue
        used = {n.at for pair in fitting for n in pair}
        if places := [entry.at for entry in shape.entries]:
            used |= {*range(min(places), max(places) + 1)}
        header = [n.value for n in numbers[: pairs[0][0].at] if n.at not in used][-20:]
        least = max(max(jumps) + 1, *jumps.values())
        size, why = _size(least, len(jumps), header, len(shape.entries), stated, given)
        if size < least:
            continue
        ignored = [number for number in numbers if number.at not in used and number.value != size]
        ladders = sum(end > start for start, end in jumps.items())
        counts = {ladders, len(jumps) - ladders, len(jumps), size}
        values = {number.value for number in ignored}
        strays = sum(value - 1 not in values for value in values - counts)  # Ids count as one.
        score = shape.prior + prior + _likeness(jumps, size)
        score += 2 * math.log(len(jumps))
        score -= 10 * (1 - len(fitting) / len(pairs))
        score -= 4 * strays / (strays + len(used)) + 0.5 * min(strays, 4)
        score += 1.3 * len(counts.intersection(header[-3:]))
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
    for side, name in enumerate(("first", "second") if len(shape.parts) == 2 else ()):
        marked = [(a.value, b.value, n == side) for n in (0, 1) for a, b in shape.parts[n]]
        if len({a < b for a, b in values}) == 1:
            turned = [(b, a) if is_marked else (a, b) for a, b, is_marked in marked]
            yield -1.8, f"with the {name} kind written end first", turned
        moved = [(a, a - b if is_marked else a + b) for a, b, is_marked in marked]
        yield -2, f"square then distance, back for the {name} kind", moved


def _legal(pairs: list[Pair], ends: Iterable[tuple[int, int]]) -> tuple[dict[int, int], list[Pair]]:
    """The jumps that a board may have, and their pairs. None, if more than a few are amiss."""
    jumps: dict[int, int] = {}
    fitting, misfits = [], 0
    for pair, (start, end) in zip(pairs, ends, strict=True):
        if 0 < start < MAX_SIZE and 0 < end <= MAX_SIZE and start != end == jumps.get(start, end):
            jumps[start] = end
            fitting.append(pair)
        elif start != end and (misfits := misfits + 1) > 1 + len(jumps) / 4:
            return {}, []
    return jumps, fitting


def _size(
    least: int, jumps: int, header: list[int], entries: int, stated: int, given: int | None
) -> tuple[int, str]:
    """The likeliest size, and why. The `header` has the numbers that come before the jumps."""
    # In a program, a vast "size" is more likely that of its window.
    if least <= stated and (given or stated <= 2 * max(least, DEFAULT_SIZE)):
        return stated, f"stated as {stated}"
    for size in (entries, entries - 1, *(n for n in header if n <= 1.25 * least)):
        if least <= size <= MAX_SIZE and _is_round(size):
            return size, f"stated as {size}" if size in header else "from the number of entries"
    if given:
        return given, "as given"
    if least <= DEFAULT_SIZE and (least > 64 or jumps < 5):
        return DEFAULT_SIZE, "the usual"
    return next(filter(_is_round, count(least))), "the first round number that fits"


def _is_round(size: int) -> bool:
    return size % 10 == 0 or math.isqrt(size) ** 2 == size or size in (6 * 7, 6 * 8, 7 * 8, 8 * 9)


def _likeness(jumps: dict[int, int], size: int) -> float:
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
        + 1.5 * is_by_kind
        + 0.3 * (squares[0] in jumps)  # The lowest square is most often a ladder's foot,
        + 0.3 * (squares[-1] in jumps)  # and the highest a snake's head.
        - 1.5 * (size > DEFAULT_SIZE)
        - 2 * (size > 4 * DEFAULT_SIZE)
        - oddities / len(jumps)
    )
