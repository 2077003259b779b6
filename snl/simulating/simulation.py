"""Estimating by playing: game by game in `simulate`, or as counts of tokens in `tally`."""

import itertools
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from snl.engine.arguments import Seed, generator, whole
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.limits import MAX_GAME_ROLLS, MAX_GAMES, MAX_PLAYERS, MAX_ROLLS, MAX_TALLY
from snl.markov.chain import Chain
from snl.markov.table import Bools
from snl.progress import progress
from snl.simulating.strides import Int32s, Strides
from snl.solving.game_length import GameLength
from snl.solving.races import by_seat
from snl.solving.solution import Solution, solve, trap_warning
from snl.statistics.sample import Sample, sample_of
from snl.tables import pd
from snl.words import counted, figure, html_table, percent

# Never change these two, or how `_in_chunks` seeds a chunk: they fix the games that a seed gives.
CHUNK = 2**16  # tokens played together, from one seed
CHUNK_ROLLS = 2e8  # about the most that they may need, so that an interrupt is soon answered

# Plays these games with this generator. It takes one item for each sweep, so that a bar can show.
Play = Callable[[slice, np.random.Generator, Iterable[int]], None]


@dataclass(frozen=True, repr=False)
class Simulation:
    """Games that were played. `turns` and `rolls` are the winner's own. Get one from `simulate`."""

    turns: Sample
    rolls: Sample
    players: int
    _winners: NDArray[np.uint8] = field(compare=False)

    @property
    def wins(self) -> "pd.Series":
        """The share of the games that each seat won."""
        seats = range(self.players)
        return by_seat([np.count_nonzero(self._winners == s) / len(self.turns) for s in seats])

    def to_frame(self) -> "pd.DataFrame":
        """One row a game: the winning seat, and its turns and rolls."""
        columns = {"winner": self._winners, "turns": self.turns.values, "rolls": self.rolls.values}
        return pd.DataFrame(columns, dtype=np.int64).rename_axis("game")

    def _repr_html_(self) -> str:
        rows = self.turns.summary()
        if self.rolls.mean() != self.turns.mean():
            rows["Mean rolls"] = figure(self.rolls.mean())
        if self.players > 1:
            rows |= {f"Player {seat + 1} won": percent(p, 2) for seat, p in self.wins.items()}
        return html_table(self.turns.title(), rows)

    def __repr__(self) -> str:
        games, players = counted(len(self.turns), "game"), counted(self.players, "player")
        return f"<Simulation of {games} for {players}: mean {figure(self.turns.mean())} turns>"


def simulate(
    board: Board | str,
    rules: Rules | None = None,
    *,
    games: int = 10_000,
    players: int = 1,
    rng: Seed = None,
) -> Simulation:
    """Really play so many games, roll by roll. A seed gives the same ones on any number of cores.

    >>> low, high = simulate("classic", games=100_000, rng=1).turns.mean_interval()
    >>> low < 35.834938 < high
    True
    """
    games, players = whole(games, "games", 1), whole(players, "players", 1, MAX_PLAYERS)
    if games > MAX_GAMES:
        raise ValueError(f"simulate plays at most {MAX_GAMES:,} games, not {games:,}. Use tally.")
    solution = _solved_with_no_trap(board, rules)
    strides = Strides(solution.chain, _work(solution.rolls, games * players))
    rolls = np.empty(games, np.int32)
    turns = np.empty(games, np.int32) if strides.uncounted else rolls
    winners = np.zeros(games, np.uint8)

    def play_chunk(part: slice, own_rng: np.random.Generator, sweeps: Iterable[int]) -> None:
        count = part.stop - part.start
        each_turns, each_rolls = strides.play(count * players, own_rng, sweeps)
        if players > 1:  # The fewest turns win, and the earlier seat wins a tie.
            winners[part] = each_turns.reshape(count, players).argmin(axis=1)
            best = np.arange(count) * players + winners[part]
            each_turns, each_rolls = each_turns[best], each_rolls[best]
        turns[part], rolls[part] = each_turns, each_rolls

    _in_chunks(play_chunk, solution.rolls, games, players, rng)
    label = solution.board.name if players == 1 else f"the winner of {players}"
    samples = sample_of(turns, "turns", label), sample_of(rolls, "rolls", label)
    return Simulation(*samples, players, winners)


def tally(
    board: Board | str,
    rules: Rules | None = None,
    *,
    games: int,
    unit: str = "turns",
    rng: Seed = None,
) -> Sample:
    """Play so many one-token games, and keep only how many had each length.

    Tokens in one state are interchangeable, so one multinomial draw rolls the die for all of them.
    The result is a true random sample, and its cost grows only with the logarithm of its size.
    A seed gives the same counts on one version of NumPy only, as its multinomial draws may change.

    >>> round(tally("classic", games=10**12, rng=1).mean(), 3)
    35.835
    """
    games = whole(games, "games", 1, MAX_TALLY)
    solution = _solved_with_no_trap(board, rules)
    _work(solution.rolls, tokens=1)
    chain = solution.chain
    size, last, draw = len(chain), solution.board.size, generator(rng)
    chances = chain.chances[: len(solution.rules.die.faces)]

    # A token whose turn is over waits in the second half of the counts until all have had theirs.
    targets = (chain.targets + size * chain.counts(unit)).reshape(size, -1)
    waiting, finished = games * chain.only(solution.rules.start), [0]
    for _ in progress(itertools.count(), "Playing"):
        rolling, waiting = waiting, np.zeros(size)
        while len(occupied := np.flatnonzero(rolling)):
            faces = draw.multinomial(rolling[occupied].astype(np.int64), chances)
            moved = np.bincount(targets[occupied].ravel(), faces.ravel(), 2 * size).astype(float)
            rolling, waiting = moved[:size], waiting + moved[size:]
        finished.append(int(waiting[last]))
        waiting[last] = 0
        if not waiting.any():
            break
    lengths = np.flatnonzero(finished)
    return sample_of((lengths, np.array(finished)[lengths]), unit, solution.board.name)


def _solved_with_no_trap(board: Board | str, rules: Rules | None) -> Solution:
    if (solution := solve(board, rules)).traps:
        raise ValueError(
            f"Some games here never end, so they cannot be played out. {trap_warning(solution)} "
            "Use solve, or change the board or the rules."
        )
    return solution


def _work(length: GameLength, tokens: int) -> float:
    """The expected steps of so many tokens, unless they, or one alone, could take too long."""
    mend = "Use solve, or a model's turns, for the exact answer."
    if length.slowest > MAX_GAME_ROLLS:
        raise ValueError(f"Over {MAX_GAME_ROLLS:,} {length.unit} a game are out of reach. {mend}")
    if (work := tokens * length.mean()) > MAX_ROLLS:
        raise ValueError(f"{work:.3g} {length.unit} in all are out of reach. Play fewer. {mend}")
    return work


def _in_chunks(play: Play, length: GameLength, games: int, players: int, rng: Seed) -> None:
    """Share the games among the cores. Each chunk has its own seed, whichever core plays it."""
    tokens = int(min(CHUNK, CHUNK_ROLLS / max(length.slowest, 1)))  # whatever the machine
    chunk = max(1, tokens // players)
    entropy, firsts = generator(rng).integers(2**32, size=4).tolist(), range(0, games, chunk)

    def play_from(first: int, sweeps: Iterable[int]) -> None:
        seed = np.random.SeedSequence(entropy, spawn_key=[first])
        play(slice(first, min(first + chunk, games)), np.random.default_rng(seed), sweeps)

    if len(firsts) == 1:
        return play_from(0, progress(itertools.count(), "Playing"))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        played = pool.map(lambda first: play_from(first, itertools.count()), firsts)
        for _ in progress(played, "Playing", len(firsts)):
            pass
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def play_out(chain: Chain, counts: Bools, games: int, rng: Seed) -> Int32s:
    """How many counted outcomes each game has. Play must be sure to finish from state 0.

    It goes a step at a time, on any chain. Seeded results depend on every draw here.
    """
    unit = "turns" if counts.all() else "steps"
    steps = GameLength(chain, np.ones_like(counts), 0, unit, "", None)
    _work(steps, games)
    # Each state's outcomes share out a stretch of length 1, from the state's own number upwards.
    cuts, lasts = chain.chances.cumsum(), chain.table.bounds[1:] - 1
    cuts += (np.arange(1, len(chain) + 1) - cuts[lasts])[chain.sources]
    lengths = np.zeros(games, np.int32)

    def play_chunk(part: slice, own_rng: np.random.Generator, sweeps: Iterable[int]) -> None:
        playing = np.arange(part.start, part.stop)
        states = np.zeros(len(playing), np.int64)
        for _ in sweeps:
            if not (left := ~chain.finished[states]).any():
                break
            playing, states = playing[left], states[left]
            drawn = cuts.searchsorted(states + own_rng.random(len(states)), "right")
            drawn = np.minimum(drawn, lasts[states])
            states = chain.targets[drawn]
            lengths[playing] += counts[drawn]

    _in_chunks(play_chunk, steps, games, 1, rng)
    return lengths
