"""The first-step equations, written out to be read."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from snl.solving.tabulation import BoardChain

READABLE_LINES, READABLE_TERMS = 400, 10_000


@dataclass(frozen=True, repr=False)
class Equations:
    """One equation for each state that a token can reach. A notebook typesets them."""

    lines: tuple[str, ...]

    @property
    def latex(self) -> str:
        body = " \\\\\n".join(self.lines).replace(" = ", " &= ")
        body = re.sub(r"E\[(.*?)\]", r"E_{\\text{\1}}", body)
        body = re.sub(r"(\d+)/(\d+) ?", r"\\tfrac{\1}{\2}\\,", body)
        return f"$$\\begin{{aligned}}\n{body}\n\\end{{aligned}}$$"

    def _repr_latex_(self) -> str:
        return self.latex

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def equations(chain: BoardChain, unit: str) -> Equations:
    """E[s] = what the next roll adds + the average of E over where it leads."""
    states = np.flatnonzero(chain.reachable(chain.rules.start)).tolist()
    if len(states) > READABLE_LINES or len(states) * len(chain.rules.die.faces) > READABLE_TERMS:
        raise ValueError(
            f"{len(states):,} equations are too much to read; the limit is {READABLE_LINES}, with "
            f"{READABLE_TERMS:,} terms in all. Use remaining() for their solution."
        )
    chances, counts, bounds = chain.fractions(), chain.counts(unit), chain.table.bounds
    lines = []
    for state in states:
        outcomes = range(0) if chain.finished[state] else range(bounds[state], bounds[state + 1])
        gain = Fraction(sum(chances[k] for k in outcomes if counts[k]))
        onward = Counter[int | str]()
        for k in outcomes:
            onward[chain.label(chain.targets[k])] += chances[k]
        terms = (f" + {share} E[{name}]".replace("+ 1 E", "+ E") for name, share in onward.items())
        lines.append(f"E[{chain.label(state)}] = {gain}{''.join(terms)}")
    return Equations(tuple(lines))
