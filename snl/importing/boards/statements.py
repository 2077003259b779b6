"""What a text states, checked against itself and made into a board.

A refusal gives its cause and no remedy: what mends one text would make a wrong board of another.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from snl.engine.board import SPECIALS, Board, add_jump, kind
from snl.files.board_file import BoardFileError, refusal
from snl.importing.boards.terms import Heading
from snl.importing.boards.tokens import KINDS, Token, hinted_kind, is_title
from snl.limits import MAX_SIZE
from snl.words import counted


class Pair(NamedTuple):
    """Two squares that belong together."""

    first: int
    second: int
    place: str
    heading: Heading
    link: str  # "arrow" (in words too), "colon", "dash", "plain", or "list": ladders = [3, 17]

    @property
    def kind(self) -> str:
        """What the text calls this jump; failing that, what it is as written."""
        return self.heading.kind or kind(self.first, self.second)

    @property
    def is_directed(self) -> bool:
        """Whether the text says that the first is the start."""
        return self.link in ("arrow", "colon")

    def refusal(self, cause: str) -> BoardFileError:
        """The error for a `cause` that follows the two numbers."""
        return refusal(self.place, f"{self.first} and {self.second} {cause}")


@dataclass
class Statements:
    """Every number of the text, sorted by what it is."""

    pairs: list[Pair] = field(default_factory=list)
    # By what they state: "size", a count of "ladder", a "length", part of a "title" and so on.
    numbers: defaultdict[str, list[Token]] = field(default_factory=lambda: defaultdict(list))
    bare: list[tuple[int, Token]] = field(default_factory=list)  # Alone, after so many pairs.
    name: str | None = None
    title: str = ""

    def board(self, size: int) -> Board:
        """The board, once everything agrees. `size` applies if the text states none."""
        stated, columns = self.shape()
        size = stated or size
        self._check_headings()
        ends = self._oriented()
        self._check_counts(ends, size)
        special = {name: [number.value for number in self.numbers[name]] for name in SPECIALS}
        is_blank = stated and any(self.numbers[name] for name in (*KINDS, "jump", "empty"))
        if not self.pairs and not is_blank:
            for number in self.numbers["miss_turn"] + self.numbers["roll_again"]:
                raise refusal(number.place, "there are special squares, but no ladders or snakes.")
            raise BoardFileError('no ladders or snakes were found, such as "3 to 22".')
        highest = max(map(max, ends), default=0)
        for number in self.numbers["title"]:
            if not stated and highest <= number.value <= MAX_SIZE and number.value != size:
                raise refusal(number.place, f"is {number.value} the size, or part of a title?")
        for number in self.numbers["extent"]:
            if number.value == highest and len(ends) > 1:
                raise refusal(number.place, f"is 1 to {highest} a ladder, or the whole board?")
        jumps: dict[int, int] = {}
        for pair, (start, end) in zip(self.pairs, ends, strict=True):
            try:
                if max(start, end) > size:
                    cause = f"square {max(start, end)} is beyond the last square, {size}."
                    mend = f" If the board is larger, give its size, {highest} or more."
                    raise ValueError(cause if stated else cause + mend)
                add_jump(jumps, (start, end), size)
            except ValueError as error:
                raise refusal(pair.place, str(error)) from None
        if 0 < max(special["roll_again"], default=0) <= 6:
            raise refusal(self.numbers["roll_again"][0].place, "these could be faces of the die.")
        name = self.title if self.name is None else self.name
        try:
            return Board(jumps, size=size, columns=columns or None, name=name, **special)
        except ValueError as error:
            raise BoardFileError(str(error)) from None

    def _setting(self, name: str) -> int:
        """A setting, which may be repeated but not changed; 0 if it is not stated."""
        numbers = self.numbers[name]
        for number in numbers:
            if not 1 <= number.value <= MAX_SIZE:
                raise refusal(number.place, f"{name} must be from 1 to {MAX_SIZE:,}.")
            if number.value != numbers[0].value:
                earlier = f"{numbers[0].value} on {numbers[0].place}"
                raise refusal(number.place, f"{name} is {number.value} here but {earlier}.")
        return numbers[0].value if numbers else 0

    def shape(self) -> tuple[int, int]:
        """The size and the columns, as far as they are stated."""
        size, rows, columns = map(self._setting, ("size", "rows", "columns"))
        if not rows:
            return size, columns
        size = size or rows * columns
        columns = columns or -(-size // rows)
        if not 0 < size <= MAX_SIZE or -(-size // columns) != rows:
            cause = f"the size and the columns do not make {rows} rows."
            raise refusal(self.numbers["rows"][0].place, cause)
        return size, columns

    def _check_headings(self) -> None:
        """Words that are not understood could mean anything, so their pairs must show what."""
        lists, hinted = defaultdict(list), defaultdict(list)
        for pair in self.pairs:
            lists[pair.heading.under].append(pair)
            hinted[pair.heading.hint].append(pair)
        for words, pairs in hinted.items():
            named = hinted_kind(words.split())
            if named and not any(pair.kind == named or pair.is_directed for pair in pairs):
                cause = f'is "{words[:60]}" a title, or are these {named}s written end first?'
                raise refusal(pairs[0].place, cause)
        if len(lists) > 2 or (len(lists) == 2 and not up_and_down(*lists.values())):
            lists.pop(None, None)
            pair = min(reversed(lists.values()), key=len)[0]
            words = f'with "{pair.heading.under[:40]}" ' if pair.heading.under else ""
            raise pair.refusal(f"{words}stand apart from the other jumps.")
        if len({pair.kind for pair in self.pairs}) == 1:  # As distances or mere squares would be.
            pair = self.pairs[0]
            under = pair.heading.under or ""
            is_stated = pair.link == "arrow" and not under.endswith("squares")
            if len(under) > 1 and not is_stated and not is_title(under.split()):
                raise pair.refusal(f'may not be a jump: what does "{under[:40]}" mean?')

    def _oriented(self) -> list[tuple[int, int]]:
        """Each pair as (start, end). A kind turns its pairs round only if it must turn them all."""
        agreeing = {p.heading.kind for p in self.pairs if p.kind == kind(p.first, p.second)}
        headed = Counter(pair.heading.kind for pair in self.pairs)
        ends = []
        for pair in self.pairs:
            first, second = pair.first, pair.second
            if pair.link == "list" and headed[pair.heading.kind] == 1:
                raise pair.refusal("could be one jump, or the starts of two.")
            if pair.kind != kind(first, second) and first != second:
                if pair.is_directed or pair.kind in agreeing:
                    way = "up" if second > first else "down"
                    cause = f"{first} to {second} goes {way}, but is listed as a {pair.kind}."
                    raise refusal(pair.place, cause)
                first, second = second, first
            ends.append((first, second))
        return ends

    def _check_counts(self, ends: list[tuple[int, int]], size: int) -> None:
        kinds = [kind(start, end) for start, end in ends]
        totals = {name: kinds.count(name) for name in KINDS} | {"jump": len(kinds)}
        for name, total in totals.items():
            for number in self.numbers[name]:
                if number.value != total:
                    cause = f"this says {counted(number.value, name)}, but the text lists {total}."
                    raise refusal(number.place, cause)
        stops = [*(position for position, _ in self.bare[1:]), len(ends)]
        for index, ((position, number), stop) in enumerate(zip(self.bare, stops, strict=False)):
            allowed = {stop - position, size, len(ends)} if index == 0 else {stop - position}
            if self.bare[0][0] or number.value not in allowed:
                cause = f"{number.text} stands alone, and does not count the jumps after it."
                raise refusal(number.place, cause)
        if len(ends) > 2 and not self.bare and not (top := self.pairs[0]).is_directed:
            rest = sorted(kinds[1:].count(name) for name in KINDS)
            is_size = top.first >= max(map(max, ends[1:])) or top.first**2 == size
            counts = sorted(ends[0]) == rest or (is_size and top.second == len(ends) - 1)
            if counts and not top.heading.kind:
                raise top.refusal("look as if they could count what follows.")


def up_and_down(one: list[Pair], other: list[Pair]) -> bool:
    """Whether two lists can only be a board's ladders and its snakes, whatever they are called."""
    kinds = [sorted({pair.kind for pair in part}) for part in (one, other)]
    return min(len(one), len(other)) > 1 and sorted(kinds) == [["ladder"], ["snake"]]
