"""The usual slips in a program for this game.

Most play another game, which is a `Variant`. Some play the right one and record the wrong lengths:
by a limit, or from a race.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from snl import BOARDS, Die, Distribution, race
from snl.engine.board import SPECIALS, Board, specials
from snl.engine.rules import Rules, rules_for
from snl.limits import MAX_RESOLVED_MOVES
from snl.markov.chain import Chain
from snl.markov.propagation import counting
from snl.markov.table import Table
from snl.solving.game_length import GameLength
from snl.solving.tabulation import BoardChain, table_size

MAX_LIMIT = 100_000  # turns
TOO_LARGE = "This game is too large to try any slips. Test your program on a smaller one."
FINISHES = {
    "overshoot": "a roll past the last square wins",
    "exact": "a roll past the last square leaves the token where it is",
    "bounce": "a roll past the last square bounces back",
}


@dataclass(frozen=True)
class Variant:
    """A game, and a way of counting its length."""

    board: Board
    rules: Rules
    unit: str
    tolled: frozenset[int] = frozenset()  # the starts of jumps that cost a turn
    miscount: int = 0  # added to every length

    def length(self) -> GameLength:
        """The exact length, before the miscount."""
        chain = BoardChain(self.board, rules_for(self.board, self.rules))
        counts = chain.counts(self.unit) + chain.jumps_from(self.tolled)
        return GameLength(*counting(chain, counts), self.rules.start, self.unit, "", self)


class Slip(NamedTuple):
    """One mistake. Two about the same `part` of the game are never made together."""

    part: str
    words: str
    hint: str
    make: Callable[[Variant], Variant] = lambda game: game
    record: Callable[[Distribution], Distribution] = lambda length: length


Slips = tuple[Slip, ...]


def suspects(
    truth: Variant, recording: Iterable[Slip] = (), *, turns: int = 0
) -> tuple[dict[Slips, Variant], list[str]]:
    """The faulty games that there is time to follow for `turns`, and a word about the rest."""
    parts = _of_the_die, _of_the_ends, _of_the_jumps, _of_special_squares, _of_counting
    slips = [slip for part in parts for slip in part(truth)]
    alone: list[Slips] = [(slip,) for slip in slips]
    paired = [pair for pair in combinations(slips, 2) if pair[0].part != pair[1].part]
    recorded = [(slip,) for slip in recording]
    # Following a game for a thousand turns takes about as long as tabulating its moves.
    most = MAX_RESOLVED_MOVES / (table_size(truth.board, truth.rules) * (1 + turns // 1_000))
    if len(alone) > most:
        return {}, [TOO_LARGE]
    games, notes = {}, list[str]()
    if len(alone) + len(paired) > most:
        paired, notes = [], ["This game is too large to try slips in pairs."]
    for mistake in [*alone, *paired, *recorded]:
        with suppress(ValueError):  # No such game can be played.
            games[mistake] = reduce(lambda game, slip: slip.make(game), mistake, truth)
    return games, notes


def short_cut(truth: Variant) -> tuple[Slip, float]:
    """The slip of dividing the distance by the average roll, and the mean that it gives."""
    weights, distance = truth.rules.die.weights, truth.board.size - truth.rules.start
    step = sum(face * weight for face, weight in weights.items()) / sum(weights.values())
    words = f"the distance is divided by the average roll, {distance} / {step:.4g}"
    hint = "Dividing leaves out any jumps, and the part of the last roll that is not needed."
    return Slip("method", words, hint), distance / step


def _rules(**changes: Any) -> Callable[[Variant], Variant]:
    return lambda game: replace(game, rules=replace(game.rules, **changes))


def _board(**changes: Any) -> Callable[[Variant], Variant]:
    return lambda game: replace(game, board=replace(game.board, **changes))


def _with_die(weights: Mapping[int, int], game: Variant) -> Variant:
    again_on = tuple(face for face in game.rules.again_on if face in weights)
    third = game.rules.third_in_a_row if again_on else None
    return _rules(die=Die(weights), again_on=again_on, third_in_a_row=third)(game)


def _of_the_die(truth: Variant) -> Iterator[Slip]:
    weights = dict(truth.rules.die.weights)
    low, high = min(weights), max(weights)
    hint = "random.randint(a, b) can give b, but range(a, b) and NumPy's integers(a, b) cannot."
    dice = {
        f"has one face too many, a {high + 1}": weights | {high + 1: weights[high]},
        f"has one face too many, a {low - 1}": weights | {low - 1: weights[low]},
        f"has one face too few, with no {high}": {f: w for f, w in weights.items() if f != high},
        f"shows {low - 1} to {high - 1}": {face - 1: weight for face, weight in weights.items()},
    }
    for words, faces in dice.items():
        yield Slip("die", f"the die {words}", hint, partial(_with_die, faces))


def _of_the_ends(truth: Variant) -> Iterator[Slip]:
    rules, size = truth.rules, truth.board.size
    for finish, words in FINISHES.items():
        if finish != rules.finish:
            hint = f"In these rules, {FINISHES[rules.finish]}."
            yield Slip("finish", f"{words} (finish={finish!r})", hint, _rules(finish=finish))
    hint = f"Landing on {size} wins: look for a <= that should be <, or a > that should be >=."
    yield Slip("size", f"the token has to pass square {size}", hint, _board(size=size + 1))
    if rules.start == 0:
        hint = "A token starts off the board, on square 0."
        yield Slip("start", "the token starts on square 1", hint, _rules(start=1))
    else:
        hint = f"In these rules a token starts on square {rules.start}."
        yield Slip("start", "the token starts off the board", hint, _rules(start=0))
    if rules.enter_on:
        hint = "Only the faces in enter_on move a token from square 0."
        yield Slip("entry", "any face enters the board", hint, _rules(enter_on=()))


def _of_the_jumps(truth: Variant) -> Iterator[Slip]:
    board = truth.board
    if not board.jumps:
        return
    hint = "After each move, look up the square that the token landed on."
    yield Slip("jumps", "the jumps are ignored", hint, _board(jumps={}))
    if board.ladders and board.snakes:
        yield Slip("jumps", "the snakes are ignored", hint, _board(jumps=board.ladders))
        yield Slip("jumps", "the ladders are ignored", hint, _board(jumps=board.snakes))
    for own, other, head in (("classic", "classic-48", 48), ("classic-48", "classic", 47)):
        if (board.jumps, board.size) == (BOARDS[own].jumps, BOARDS[own].size):
            words = f"the board is the other classic edition, with the snake {head}→26"
            hint = "The two classic editions differ in one snake: 47→26 or 48→26."
            yield Slip("jumps", words, hint, _board(jumps=BOARDS[other].jumps))
    if board.jumps.keys() & board.jumps.values():
        chained = truth.rules.chain_jumps
        words = f"a jump that ends on another's start {'stops there' if chained else 'goes on'}"
        hint = f"In these rules a roll takes {'every jump it meets' if chained else 'one jump'}."
        yield Slip("chain", words, hint, _rules(chain_jumps=not chained))

    hint = "A jump belongs to the roll that landed on it."
    anywhere = frozenset(range(board.size))  # Another slip may move a jump.
    yield Slip("toll", "each jump costs a turn", hint, partial(replace, tolled=anywhere))
    winning = frozenset(start for start, end in board.jumps.items() if end == board.size)
    if winning and len(winning) < len(board.jumps):
        words = f"a ladder to square {board.size} costs a turn"
        hint = "Take the jump, then look for a win."
        yield Slip("toll", words, hint, partial(replace, tolled=winning))


def _of_special_squares(truth: Variant) -> Iterator[Slip]:
    kinds = specials(truth.board)
    hint = "A special square acts on a token that comes to rest there, after any jump."
    for name in kinds:
        words = f'the "{SPECIALS[name].lower()}" squares are ignored'
        yield Slip("special", words, hint, _board(**{name: ()}))
    if len(kinds) > 1:
        ignored = _board(**dict.fromkeys(kinds, ()))
        yield Slip("special", "the special squares are ignored", hint, ignored)


def _of_counting(truth: Variant) -> Iterator[Slip]:
    hint = "Start the count at 0, and count the winning roll too."
    yield Slip("count", "the count is one too high", hint, partial(replace, miscount=1))
    yield Slip("count", "the count is one too low", hint, partial(replace, miscount=-1))
    if truth.rules.again_on or specials(truth.board):
        other = "rolls" if truth.unit == "turns" else "turns"
        hint = "Rolling again adds a roll but no turn, and a missed turn adds no roll."
        words = f"{other} are counted, not {truth.unit}"
        yield Slip("unit", words, hint, partial(replace, unit=other))
    if truth.rules.third_in_a_row:
        hint = "In these rules the third repeating face of a turn ends it."
        yield Slip("third", "a third in a row is let off", hint, _rules(third_in_a_row=None))


def of_recording(left_out: Iterable[int], capped: Iterable[int], unit: str) -> Iterator[Slip]:
    """Those that play the right game, and record the winner of a race or stop at a limit."""
    hint = "A winner is the quickest of several. Play one token at a time."
    for players in (2, 3, 4):
        words = f"the lengths are the winners', in races of {players}"
        yield Slip("race", words, hint, record=partial(_winner, players))
    hint = "Play every game to its end: the few long ones count for much of the mean."
    for limit in left_out:
        words = f"games of over {limit:,} {unit} are left out"
        yield Slip("limit", words, hint, record=partial(_limited, limit, False))
    for limit in capped:
        words = f"lengths are capped at {limit:,} {unit}"
        yield Slip("limit", words, hint, record=partial(_limited, limit, True))


def round_limits(mean: float) -> list[int]:
    """The limits that people choose, of those that would touch some games but not nearly all."""
    if math.isinf(mean):
        return [100, 1_000, 10_000]
    usual = [digit * 10**power for power in range(1, 5) for digit in (1, 2, 5)]
    return [limit for limit in usual if mean / 2 < limit < 12 * mean]


def _winner(players: int, length: Distribution) -> Distribution:
    return race(*[length] * players).rounds


def _limited(limit: int, capped: bool, length: Distribution) -> Distribution:
    """A length truncated at a limit, or censored there if `capped`: one throw that counts k."""
    if limit > MAX_LIMIT or not length.cdf(limit):
        raise ValueError("Nobody would stop games there.")
    pmf = length.pmf(np.arange(limit + 1))
    pmf[limit] += capped * length.sf(limit)
    ks = np.flatnonzero(pmf)
    throw = Table(np.zeros_like(ks), np.ones_like(ks), pmf[ks] / pmf.sum(), np.arange(2))
    chain, counts = counting(Chain(throw, finished=np.array([False, True])), ks)
    return GameLength(chain, counts, 0, length.unit, "", (length, limit, capped))
