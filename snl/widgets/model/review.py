"""Luck and skill in a finished game, parted as a backgammon program parts them.

Every position has an exact worth. A choice *costs* what it falls short of the best one, and *luck*
is what the outcome adds to the choice's worth. Together they lead from the start to the result.
"""

import math
from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from snl.modelling.functions import brief
from snl.modelling.model import Model
from snl.words import decimals_for, figure, percent, settled


class Ply(NamedTuple):
    """One choice and its outcome, by their numbers in the model's table."""

    state: int
    action: int
    outcome: int
    after: int
    seat: int


class Stakes:
    """What a model's worth means, and how to say it: a "chance", a "score" or "turns"."""

    def __init__(self, model: Model) -> None:
        space = model.space
        self.kind, self.title, self._decimals = "turns", "Expected turns", 2
        if space.game.score and np.isin(space.scores, (0, 1)).all():
            self.kind, self.title = "chance", "Chance of winning"
        elif space.game.score:
            self.kind, self.title = "score", "Expected score"
            self._decimals = decimals_for(space.scores.max() / 100)

    def seen_by(self, seat: int, worth: float) -> float:
        """Seat 1 wins whenever seat 0 does not."""
        return 1 - settled(worth) if seat and self.kind == "chance" else settled(worth)

    def amount(self, worth: float) -> str:
        return percent(worth) if self.kind == "chance" else figure(worth, self._decimals)

    def rounded(self, worth: float) -> float:
        """To the digits that are shown."""
        if self.kind == "chance":
            return round(settled(100 * worth), 1) / 100
        return round(settled(worth), self._decimals)

    def gap(self, size: float) -> str:
        """A difference in worth. Those in a chance can add up to over 100 percentage points."""
        if self.kind == "chance":
            return f"{'<0.1' if 0 < size < 0.0005 else figure(100 * size, 1)} points"
        return figure(size, self._decimals) + " turns" * (self.kind == "turns")

    def change(self, by: float) -> str:
        return f"{'−' if by < 0 else '+'}{self.gap(abs(by))}" if by else "0"


def label(choice: Any) -> str:
    """A choice in words."""
    if isinstance(choice, Enum):
        return choice.name
    if isinstance(choice, str | np.generic | np.ndarray):
        return str(choice)
    return "Go on" if choice is None else brief(choice)


def cost(model: Model, ply: Ply) -> float:
    """How much worse than the best a choice was, for the seat that made it."""
    worths = model.worth_of_actions(ply.state)
    best, made = worths[int(model.best_actions[ply.state])], worths[ply.action]
    return 0.0 if math.isclose(best, made, rel_tol=1e-11) else abs(best - made)


def review(model: Model, stakes: Stakes, plies: Sequence[Ply], seat: int) -> dict[str, Any]:
    """One seat's account of a finished game. Its rows add up."""
    space = model.space
    start, end = (stakes.seen_by(seat, model.worth[state]) for state in (0, plies[-1].after))
    if stakes.kind == "turns":
        end = int(sum(space.counts[ply.outcome] for ply in plies))
    chosen = {n: ply for n, ply in enumerate(plies, 1) if space.process.actions_in(ply.state)[1:]}
    costs = {n: cost(model, ply) for n, ply in chosen.items()}
    own = {n: costs[n] for n, ply in chosen.items() if ply.seat == seat}
    wants_it_low = stakes.kind == "turns" or (seat and stakes.kind == "score")
    gain = -1 if wants_it_low else 1
    effects = {"Your choices": -gain * sum(own.values())} if own else {}
    if len(own) < len(costs):
        effects["Their choices"] = gain * sum(costs[n] for n in costs if n not in own)
    rows = [("At the start", stakes.amount(start))]
    rows += [(name, stakes.change(by)) for name, by in effects.items()]
    luck = stakes.rounded(end) - sum(map(stakes.rounded, [start, *effects.values()]))
    if math.isfinite(luck):  # It takes up the rounding of the other rows.
        rows.append(("Luck", stakes.change(stakes.rounded(luck))))

    def told(n: int) -> list[str]:
        ply = chosen[n]
        better = label(space.choices[model.best_actions[ply.state]]) if own[n] else ""
        made, lost = label(space.choices[ply.action]), stakes.gap(own[n]) if own[n] else "0"
        return [str(n), brief(space.states[ply.state]), made, lost, better]

    verdict = "Every choice was perfect." if own else ""
    if any(own.values()):
        move, _, made, lost, better = told(max(own, key=lambda n: settled(own[n])))
        lost = lost.replace("points", "percentage points")  # A game may have points of its own.
        verdict = f"Your costliest choice was “{made}” at move {move}: it cost {lost}. "
        verdict += f"“{better}” was better."
    rows.append(("Result", stakes.amount(end)))
    return {"rows": rows, "verdict": verdict, "choices": [told(n) for n in own]}
