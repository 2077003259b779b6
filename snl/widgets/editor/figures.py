"""What the editor shows of a solved board, as plain data for the browser."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from snl.engine.moves import move
from snl.pictures.drawing import Drawing, draw
from snl.solving.solution import Solution, jump_effects
from snl.statistics.lengths import binned
from snl.words import on_any, percent, round_up, runs, settled, significant, typeset

SHADINGS = {"remaining": "Turns left", "visits": "Visits", "plain": "Plain"}
MOST_BARS = 160


def summary(now: Solution, start: Solution) -> dict[str, str]:
    """The mean, how far it has moved from the starting board's, and a few more figures."""
    mean, before = now.turns.mean(), start.turns.mean()
    if math.isinf(mean):
        change = f"The chance of finishing is {percent(now.finish_probability)}"
        change = change if now.finish_probability else "No token can finish"
    elif math.isclose(mean, before, rel_tol=1e-12):
        change = "The same as the starting board"
    elif math.isinf(before):
        change = "The starting board’s is infinite"
    else:
        way = "longer" if mean > before else "shorter"
        change = f"{_turns(abs(mean - before))} {way} than the starting {_turns(before)}"
    facts = []
    if now.finish_probability:
        facts.append(f"Shortest game {_turns(now.turns.min())}")
        with suppress(ValueError):  # A very long game cannot be followed that far.
            facts.append(f"Median {_turns(now.turns.median())}")
            if math.isfinite(tenth := now.turns.quantile(0.9)):
                facts.append(f"9 in 10 done by {_turns(tenth)}")
    shown = "∞" if math.isinf(mean) else _turns(mean)
    return {"mean": shown, "change": change, "facts": " · ".join(facts)}


def chart(now: Solution, start: Solution) -> dict[str, Any]:
    """Both distributions, in bars of `width` turns each. The first bar begins at 1 turn."""
    reach = max(_reach(now), _reach(start))
    if now.finish_probability:  # A far longer starting board must not squeeze this one flat.
        reach = min(reach, 5 * _reach(now))
    tick = round_up(reach / 6)
    last = tick * math.ceil(reach / tick)
    width = round_up(last / MOST_BARS)
    edges = width * np.arange(math.ceil(last / width) + 1)
    curves = {}
    for name, turns in (("now", now.turns), ("start", start.turns)):
        mean = turns.mean()
        chances = binned(turns, edges)[1:-1]
        curves[name] = {"bars": chances.tolist(), "mean": mean if math.isfinite(mean) else None}
    return {"width": width, "tick": tick, "last": last, **curves}


def worths(solution: Solution) -> list[dict[str, Any]]:
    """For each jump, the turns that it adds: in words, and as a `share` of the greatest."""
    table = jump_effects(solution.board, solution.rules)
    effects, verdicts = table["effect"].tolist(), table["verdict"].tolist()
    greatest = max((abs(effect) for effect in effects if math.isfinite(effect)), default=0) or 1
    found = []
    for effect, verdict in zip(effects, verdicts, strict=True):
        if math.isnan(effect):
            short = {"no effect": "none"}.get(verdict, verdict)
            words = f"{'does not change' if short == 'none' else verdict} the chance of finishing"
        elif math.isinf(effect):
            short = "+∞" if effect > 0 else "−∞"
            words = "makes a trap" if effect > 0 else "prevents a trap"
        elif effect:
            short = f"{'+' if effect > 0 else '−'}{_turns(abs(effect))}"
            words = f"{'adds' if effect > 0 else 'saves'} {_turns(abs(effect))} turns"
        else:
            short, words = "0", "does not change the mean"
        share = 0 if math.isnan(effect) else min(max(effect / greatest, -1), 1)
        found.append({"short": short, "words": words, "share": share})
    return found


def picture(solution: Solution, shading: str) -> Drawing:
    """The board, shaded, with its traps flagged."""
    board, marked = solution.board, solution.traps
    if not solution.finish_probability:  # Every square is a trap, so flag where the way is shut.
        marked = marked[-1:]
    if shading == "plain":
        return draw(board, marked=marked)
    if shading == "visits":
        return draw(board, heat=solution.visits(), label="Expected visits", marked=marked)
    chain = solution.chain
    if solution.traps:  # The turns left would be infinite nearly everywhere.
        label, heat = "Chance of never finishing", chain.after_jumps(1 - chain.finishing)
    else:
        label, heat = "Expected turns left", chain.turns_after_landing()
    return draw(board, heat=heat, label=label, marked=marked)


def trap_story(solution: Solution) -> str:
    """Where a token is trapped and why; "" if it never is."""
    if not solution.traps:
        return ""
    board, rules, furthest = solution.board, solution.rules, solution.traps[-1]
    moves = [move(board, rules, furthest, face) for face in rules.die.faces if face]
    snakes = {m.landed for m in moves if m.jumps and m.end <= furthest}
    causes = []
    if snakes:
        causes.append(f"lands on {runs(snakes, 'or')} and is sent back")
    if any(m.event in ("too big", "bounce") for m in moves):
        causes.append("is too big to finish")
    where = f"square {furthest}" if furthest else "the start"
    why = f" From {where}, every roll {' or '.join(causes)}."
    is_whole_story = causes and all(m.end <= furthest or m.event == "bounce" for m in moves)
    warning = f"A token {on_any(solution.traps)} can never reach {board.size}."
    if not solution.finish_probability:
        warning = f"No token can ever reach square {board.size}."
    mend = "Move a snake, or change the rules." if snakes else "Change the board or rules."
    return f"{warning}{why if is_whole_story else ''} {mend}"


def _reach(solution: Solution) -> float:
    """A length by which nearly every game that ends has ended."""
    turns = solution.turns
    if not solution.finish_probability:
        return 5
    if solution.traps:
        return max(turns.quantile(0.98 * solution.finish_probability), 5)
    return max(turns.mean() + 3 * turns.std(), 5)


def _turns(turns: float) -> str:
    """A number of turns, short enough for a glance and never rounded to nothing."""
    decimals = 0 if isinstance(turns, int) else 2
    return typeset(turns, decimals) if settled(turns) >= 0.005 else significant(turns, 1)
