"""The first-step equations in fractions: solved with no rounding, or typeset."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from snl.markov.linear import Elimination, check_work, sparse_rows
from snl.solving.chain import Chain

MAX_SHOWN = 400
MAX_TERMS = 10_000


def mean_fraction(chain: Chain, unit: str) -> Fraction:
    """The mean length from the start. The token must be sure to finish."""
    playing = np.flatnonzero(chain.reachable(chain.start) & ~chain.final)
    states = np.roll(playing, -np.searchsorted(playing, chain.start))  # The start comes first.
    place = np.zeros(len(chain), np.int64)
    place[states] = np.arange(len(states))
    weights = np.array([Fraction(weight) for weight in chain.rules.die.weights.values()])
    words = len(states) * weights.sum().numerator.bit_length() / 64  # The numbers grow this long.
    cost = 3 + words**2 / 130
    wins, counts = chain.next[states] == chain.finish, chain.counts(unit)[states]
    try:
        check_work(cost * wins.size)
        rows = sparse_rows(place[chain.next[states]], ~wins * weights)
        leaks, gains = (wins @ weights).tolist(), (counts @ weights).tolist()
        mean: Fraction = Elimination(rows, leaks, cost).sweep_down(gains)[0]
    except ValueError:
        raise ValueError(
            f"The fraction for {len(states):,} states is out of reach. Use {unit}.mean() instead."
        ) from None
    return mean


@dataclass(frozen=True, repr=False)
class Equations:
    """One equation for each state that a token can reach. A notebook typesets them."""

    lines: tuple[str, ...]
    latex: str

    def _repr_latex_(self) -> str:
        return self.latex

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def equations(chain: Chain, unit: str) -> Equations:
    """E[s] = what the next roll adds + the average of E over where it leads."""
    states = np.flatnonzero(chain.reachable(chain.start)).tolist()
    if len(states) > MAX_SHOWN or len(states) * len(chain.chances) > MAX_TERMS:
        raise ValueError(
            f"{len(states):,} equations are too much to read; the limit is {MAX_SHOWN}, with "
            f"{MAX_TERMS:,} terms in all. Use remaining() for their solution."
        )
    weights = list(chain.rules.die.weights.values())
    counts, total = chain.counts(unit), sum(weights)
    lines, typeset = [], []
    for state in states:
        gain, onward = Fraction(0), Counter[int]()
        if state != chain.finish:
            for weight, target, adds in zip(weights, chain.next[state], counts[state], strict=True):
                gain += Fraction(weight * int(adds), total)
                onward[int(target)] += weight
        terms = [(Fraction(weight, total), label(chain, to)) for to, weight in onward.items()]
        plain = "".join(f" + {share} E[{name}]".replace(" + 1 E", " + E") for share, name in terms)
        lines.append(f"E[{label(chain, state)}] = {gain}{plain}")
        pretty = "".join(
            rf" + {_tex(share) if share < 1 else ''}\,E_{{\text{{{name}}}}}"
            for share, name in terms
        )
        typeset.append(rf"E_{{\text{{{label(chain, state)}}}}} &= {_tex(gain)}{pretty}")
    body = " \\\\\n".join(typeset)
    return Equations(tuple(lines), f"$$\\begin{{aligned}}\n{body}\n\\end{{aligned}}$$")


def label(chain: Chain, state: int) -> int | str:
    """A square's number, or for a state in the middle of a turn, its description."""
    square, streak, began = chain.states[state]
    if not streak:
        return square
    origin = f", from {began}" if chain.rules.third_in_a_row == "undo" else ""
    return f"{square}, roll {streak + 1}{origin}"


def _tex(number: Fraction) -> str:
    top, bottom = number.as_integer_ratio()
    return str(top) if bottom == 1 else rf"\tfrac{{{top}}}{{{bottom}}}"
