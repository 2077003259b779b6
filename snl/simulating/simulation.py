"""Estimating by playing: every game is really played, roll by roll."""

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from snl.display import figure, html_table
from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.engine.values import Seed, counted, generator, whole
from snl.limits import MAX_GAME_ROLLS, MAX_GAMES, MAX_PLAYERS, MAX_ROLLS
from snl.progress import progress
from snl.simulating.strides import Strides
from snl.solving.chain import BoardChain
from snl.solving.races import by_seat
from snl.solving.solution import Solution, chain_of, solve, trap_warning
from snl.statistics.sample import Sample, sample_of

if TYPE_CHECKING:
    import pandas as pd

CHUNK = 2**16  # tokens played together, from one seed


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
        import pandas as pd

        columns = {"winner": self._winners, "turns": self.turns.values, "rolls": self.rolls.values}
        return pd.DataFrame(columns, dtype=np.int64).rename_axis("game")

    def _repr_html_(self) -> str:
        rows = self.turns._summary()
        if self.rolls.mean() != self.turns.mean():
            rows["Mean rolls"] = figure(self.rolls.mean())
        if self.players > 1:
            rows |= {f"Player {seat + 1} won": f"{share:.2%}" for seat, share in self.wins.items()}
        return html_table(self.turns._title(), rows)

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
    """Play so many games. A seed gives the same games on any number of cores.

    >>> low, high = simulate("classic", games=100_000, rng=1).turns.mean_interval()
    >>> low < 35.834938 < high
    True
    """
    games, players = whole(games, "games", 1), whole(players, "players", 1, MAX_PLAYERS)
    if games > MAX_GAMES:
        raise ValueError(f"simulate plays at most {MAX_GAMES:,} games, not {games:,}. Use tally.")
    solution = solve(board, rules)
    chain, longest = playable(solution)
    work = games * players * solution.rolls.mean()
    if work > MAX_ROLLS:
        raise ValueError(
            f"That is out of reach: these games need about {work:.3g} rolls in all. "
            "Use solve for the exact answer, or tally, or fewer games."
        )
    strides = Strides(chain, work)
    # Chunks depend on the question alone, and each is short enough for an interrupt to be heard.
    chunk = max(1, int(min(CHUNK, 2e8 / longest)) // players)
    entropy = generator(rng).integers(2**32, size=4).tolist()

    rolls = np.empty(games, np.int32)
    turns = np.empty(games, np.int32) if strides.uncounted else rolls
    winners = np.zeros(games, np.uint8)

    def play_chunk(first: int) -> None:
        part = slice(first, min(first + chunk, games))
        count = part.stop - first
        own_rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=[first]))
        each_turns, each_rolls = strides.play(count * players, own_rng)
        if players > 1:  # The fewest turns win, and the earlier seat wins a tie.
            winners[part] = each_turns.reshape(count, players).argmin(axis=1)
            best = np.arange(count) * players + winners[part]
            each_turns, each_rolls = each_turns[best], each_rolls[best]
        turns[part], rolls[part] = each_turns, each_rolls

    firsts = range(0, games, chunk)
    if len(firsts) == 1:
        play_chunk(0)
    else:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        try:
            deque(progress(pool.map(play_chunk, firsts), "Playing", len(firsts)), maxlen=0)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    label = solution.board.name if players == 1 else f"the winner of {players}"
    samples = sample_of(turns, "turns", label), sample_of(rolls, "rolls", label)
    return Simulation(*samples, players, winners)


def playable(solution: Solution) -> tuple[BoardChain, float]:
    """The chain, and the most rolls expected from any state in a game, if games can be played."""
    if solution.traps:
        raise ValueError(
            f"Some games here never end, so they cannot be played out. {trap_warning(solution)} "
            "Use solve, or change the board or the rules."
        )
    if (longest := solution.rolls._slowest) > MAX_GAME_ROLLS:
        raise ValueError(
            f"That is out of reach: a token may need {longest:.3g} rolls. "
            "Use solve for the exact answer."
        )
    return chain_of(solution), longest
