"""A diagnosis, and the words for its explanations."""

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


def likeliest(found: dict[Slips, str]) -> list[str]:
    """A line for each of the first few explanations, with its outcome."""
    sentences = [", and ".join(slip.words for slip in slips) + found[slips] for slips in found]
    return [f"- {sentence[0].upper()}{sentence[1:]}." for sentence in sentences[:SHOWN]]


def explained(opening: Sequence[str], found: dict[Slips, str], notes: Sequence[str]) -> Diagnosis:
    """A wrong answer's verdict, the explanations `found`, and the hints of the likeliest."""
    if not found:
        none = [] if TOO_LARGE in notes else ["None of the usual slips explains it."]
        return Diagnosis(False, (), (*opening, *none, *notes))
    so_many = "One explanation fits" if len(found) == 1 else f"{len(found)} explanations fit"
    heading = f"{so_many}. The mistake may be that:"
    hints = [slip.hint for slip in next(iter(found))]
    words = tuple(tuple(slip.words for slip in slips) for slips in found)
    return Diagnosis(False, words, (*opening, heading, *likeliest(found), *hints, *notes))
