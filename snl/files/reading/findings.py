"""What a text was found to say, checked against itself and made into a board."""

from dataclasses import dataclass, field
from typing import NamedTuple

from snl.engine.board import MAX_SIZE, Board, add_jump, kind
from snl.engine.values import counted
from snl.files.errors import BoardFileError, refusal
from snl.files.reading.tokens import Token
from snl.files.reading.vocabulary import KINDS, kind_in

DEFAULT_SIZE = 100


class Pair(NamedTuple):
    """Two squares that belong together."""

    first: int
    second: int
    place: str
    kind: str  # "ladder" or "snake", if the text says which.
    directed: bool  # Whether the text says that the first is the start.
    under: str | None  # The words it stands under, unless they are words for jumps.
    maybe_starts: bool = False  # As in "ladders = [3, 17]".


@dataclass
class Findings:
    """Every number of the text, sorted by what it is."""

    pairs: list[Pair] = field(default_factory=list)
    ways: set[str] = field(default_factory=set)  # The kinds of those pairs.
    settings: dict[str, Token] = field(default_factory=dict)  # size, rows, columns, snl_format
    counts: list[tuple[str, Token]] = field(default_factory=list)  # Of a kind, or of "jump".
    bare: list[tuple[int, Token]] = field(default_factory=list)  # After so many pairs, on a line.
    in_titles: list[Token] = field(default_factory=list)
    extents: list[Pair] = field(default_factory=list)  # Perhaps "the squares run from 1 to 64".
    name: str | None = None
    title: str = ""
    has_empty_list: bool = False

    def state(self, setting: str, number: Token) -> None:
        """Note a setting, which may be repeated but not changed."""
        earlier = self.settings.setdefault(setting, number)
        if earlier.value != number.value:
            cause = f"{setting} is {number.value} here but {earlier.value} on {earlier.place}."
            raise refusal(number.place, f"{cause} Keep one.")

    def board(self, size: int | None) -> Board:
        """The board, once everything agrees. `size` applies if the text states none."""
        stated, columns = self._shape()
        size = stated or size or DEFAULT_SIZE
        self._check_headings()
        ends = self._oriented()
        self._check_counts(ends, size)
        is_blank = "snl_format" in self.settings or (
            stated and (self.counts or self.has_empty_list)
        )
        if not ends and not is_blank:
            raise BoardFileError(
                'no ladders or snakes were found. Write one jump a line, such as "3 to 22".'
            )
        highest = max(map(max, ends), default=0)
        for pair in self.extents:
            if pair.second == highest and len(ends) > 1:
                cause = f"is 1 to {highest} a ladder, or the whole board? Write"
                raise refusal(pair.place, f'{cause} "ladder 1 to {highest}" or "size: {highest}".')
        if not stated:
            self._check_titles(highest, size)
        jumps: dict[int, int] = {}
        for pair, (start, end) in zip(self.pairs, ends, strict=True):
            if max(start, end) > size:
                raise refusal(pair.place, _beyond(max(start, end), size, highest, bool(stated)))
            try:
                add_jump(jumps, (start, end), size)
            except ValueError as error:
                raise refusal(pair.place, str(error)) from None
        name = self.title if self.name is None else self.name
        return Board(jumps, size=size, columns=columns, name=name)

    def _shape(self) -> tuple[int | None, int | None]:
        """The size and the columns, as far as they are stated."""
        rows, columns = self.settings.get("rows"), self.settings.get("columns")
        if rows and columns and "size" not in self.settings:
            self.state("size", rows._replace(value=rows.value * columns.value))
        for setting, number in self.settings.items():
            if not 1 <= number.value <= MAX_SIZE:
                cause = f"{setting} must be from 1 to {MAX_SIZE:,}, not {number.value}."
                raise refusal(number.place, cause)
        size = self.settings["size"].value if "size" in self.settings else None
        if rows and size is None:
            raise refusal(rows.place, f"{rows.value} rows of how many? State the columns or size.")
        if rows and size:
            across = columns.value if columns else -(-size // rows.value)
            if -(-size // across) != rows.value:
                cause = f"{size} squares do not make {rows.value} rows of {across}. Correct one."
                raise refusal(rows.place, cause)
            return size, across
        return size, columns.value if columns else None

    def _check_headings(self) -> None:
        """Pairs under other words are jumps only if nothing else in the text claims to be."""
        lists: dict[str | None, list[Pair]] = {}
        for pair in self.pairs:
            lists.setdefault(pair.under, []).append(pair)
        for under, pairs in lists.items():
            named = kind_in((under or "").split(), initials=False)
            ways = {pair.kind or kind(pair.first, pair.second) for pair in pairs}
            if named in KINDS and named not in ways and not pairs[0].directed:
                cause = f'is "{under}" a title, or are these {named}s written end first?'
                raise refusal(pairs[0].place, f'{cause} Write each jump as "start to end".')
        if len(lists) < 2 or (len(lists) == 2 and up_and_down(*lists.values())):
            return
        strangers = [pairs for under, pairs in lists.items() if under is not None]
        pair = min(reversed(strangers), key=len)[0]
        words = f' with "{pair.under[:40]}"' if pair.under else ""
        raise refusal(
            pair.place,
            f"{pair.first} and {pair.second}{words} stand apart from the other jumps. Call them a "
            "ladder or a snake, or make the line a comment with #.",
        )

    def _oriented(self) -> list[tuple[int, int]]:
        """Each pair as (start, end). A kind turns its pairs round only if it must turn them all."""
        agreeing = {p.kind for p in self.pairs if p.kind == kind(p.first, p.second)}
        ends = []
        for pair in self.pairs:
            first, second = pair.first, pair.second
            if pair.maybe_starts and sum(other.kind == pair.kind for other in self.pairs[:99]) == 1:
                cause = f"are {first} and {second} one jump, or the starts of two?"
                raise refusal(pair.place, f'{cause} Write each jump as "start to end".')
            if pair.kind and pair.kind != kind(first, second) and first != second:
                if pair.directed or pair.kind in agreeing:
                    way = "up" if second > first else "down"
                    cause = f"{first} to {second} goes {way}, but is listed as a {pair.kind}."
                    raise refusal(pair.place, f"{cause} Swap its ends, or change its label.")
                first, second = second, first
            ends.append((first, second))
        return ends

    def _check_counts(self, ends: list[tuple[int, int]], size: int) -> None:
        kinds = [kind(start, end) for start, end in ends]
        totals = {name: kinds.count(name) for name in KINDS} | {"jump": len(kinds)}
        for name, number in self.counts:
            if number.value != totals[name]:
                cause = (
                    f"this says {counted(number.value, name)}, but the text lists {totals[name]}."
                )
                raise refusal(number.place, f"{cause} Correct the count or the list.")
        stops = [*(position for position, _ in self.bare[1:]), len(ends)]
        for index, ((position, number), stop) in enumerate(zip(self.bare, stops, strict=False)):
            opens = index == 0 and stop == 0 and number.value in (size, len(ends))
            if self.bare[0][0] or not (opens or number.value == stop - position):
                if index == 0 and position == 0 and number.value == size and ends:
                    continue
                raise refusal(
                    number.place,
                    f"{number.text} stands alone, and does not count the jumps after it. Give it "
                    f'an end, or if it is the size, write "size: {number.value}".',
                )
        if len(ends) > 2 and not (top := self.pairs[0]).directed and not top.kind and not self.bare:
            rest = sorted(kinds[1:].count(name) for name in KINDS)
            highest = max(map(max, ends[1:]))
            is_size = top.first >= highest or top.first**2 == size
            if sorted(ends[0]) == rest or (is_size and top.second == len(ends) - 1):
                raise refusal(
                    top.place,
                    f"{top.first} and {top.second} look as if they could count what follows. "
                    'If so, remove them; if they are a jump, write it as "start to end".',
                )

    def _check_titles(self, highest: int, size: int) -> None:
        for number in self.in_titles:
            if highest <= number.value <= MAX_SIZE and number.value != size:
                raise refusal(
                    number.place,
                    f'is {number.value} the size? If so write "size: {number.value}"; if not, '
                    "make the line a comment with #.",
                )


def up_and_down(one: list[Pair], other: list[Pair]) -> bool:
    """Whether two lists can only be a board's ladders and its snakes, whatever they are called."""
    ways = [{pair.kind or kind(pair.first, pair.second) for pair in part} for part in (one, other)]
    return min(len(one), len(other)) > 1 and sorted(map(sorted, ways)) == [["ladder"], ["snake"]]


def _beyond(square: int, size: int, highest: int, stated: bool) -> str:
    cause = f"square {square} is beyond the last square, {size}."
    if not stated:
        return f'{cause} Give the size, {highest} or more, or state it in a line "size: …".'
    if size < highest <= size**2:
        return f'{cause} Correct one; for {size} squares a side, write "size: {size}x{size}".'
    return f"{cause} Correct the jump or the size."
