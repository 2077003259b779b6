"""A diagnosis, and the words for its explanations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from snl.diagnosing.slips import TOO_LARGE, Slips

SHOWN = 3  # explanations


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """What `diagnose` found. It is true in an `if` when the answer is correct.

    `slips` has each explanation that fits, likeliest first: a tuple of one slip or two, in words.
    """

    correct: bool
    slips: tuple[tuple[str, ...], ...]
    _lines: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return "\n".join(self._lines)

    def _repr_html_(self) -> str:
        verdict, *rest = map(escape, self._lines)
        parts = (f"<ul><li>{p[2:]}</li></ul>" if p[:2] == "- " else f"<p>{p}</p>" for p in rest)
        return f"<p><strong>{verdict}</strong></p>" + "".join(parts).replace("</ul><ul>", "")


def explained(
    correct: bool, opening: Sequence[str], found: dict[Slips, str], more: str, notes: Sequence[str]
) -> Diagnosis:
    """A verdict, then the likeliest of the explanations `found`, each with its outcome.

    `more` is what would narrow them down, such as "More games".
    """
    words = tuple(tuple(slip.words for slip in slips) for slips in found)
    shown = [*found][:SHOWN]
    sentences = [", and ".join(slip.words for slip in slips) + found[slips] for slips in shown]
    listing = [f"- {sentence[0].upper()}{sentence[1:]}." for sentence in sentences]
    if correct:
        these = f"out {len(found)} slips. The likeliest are" if len(found) > SHOWN else "these out"
        doubts = [f"{more} would be needed to rule {these}:", *listing] if found else []
        return Diagnosis(True, (), (*opening, *doubts))
    names_faults = any(line.startswith("- ") for line in opening)
    if not found and (names_faults or TOO_LARGE in notes):
        return Diagnosis(False, (), (*opening, *notes))
    if len(found) > 1:
        apart = f" {more} may tell them apart." if more else ""
        lead = "The likeliest mistakes are" if len(found) > SHOWN else "The mistake may be"
        heading = f"{len(found)} explanations fit.{apart} {lead} that:"
    elif found:
        heading = "One explanation fits. The mistake may be that:"
    else:
        heading = "None of the usual slips explains it."
    # A hint is worth reading if its slip is in a good share of the explanations.
    blamed = Counter(slip.hint for slips in shown for slip in slips)
    hints = [hint for hint, times in blamed.items() if 2 * times >= len(shown)]
    return Diagnosis(False, words, (*opening, heading, *listing, *hints, *notes))
