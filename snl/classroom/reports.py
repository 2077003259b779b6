"""What marking hands back: the table of marks, each student's feedback, and the class's summary."""

import re
from collections import Counter
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import mistune
import nh3
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert

from snl.classroom.assignment import Assignment
from snl.classroom.cells import HEADING
from snl.classroom.marks import Mark, Results, tidy
from snl.classroom.notebooks import worked_solutions
from snl.classroom.submissions import Work
from snl.words import counted, listed

_PAGES = Environment(
    loader=PackageLoader("snl.classroom"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TAGS = """p br hr em strong del code pre blockquote ul ol li table thead tbody tr th td h1 h2 h3 h4
math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mstyle
mtable mtr mtd"""


class _Difficulty(NamedTuple):
    exercise: str
    right: int
    wrong: int
    hints: list[tuple[str, int]]  # the commonest, each with how many students got it
    values: list[tuple[str, int]]


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str, display: str = "inline") -> str:
        try:
            text = text.replace("{aligned}", "{align*}")
            return convert(text.replace("<", r" \lt "), display=display)
        except Exception:  # Which one depends on the slip.
            return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return self.inline_math(text, "block")

    def image(self, *_: Any, **__: Any) -> str:
        return "<em>(A picture: see the notebook.)</em>"


def rendered(words: str) -> str:
    """A student's Markdown and mathematics as HTML, with nothing that runs, links or loads."""
    html = mistune.create_markdown(renderer=_Renderer(), plugins=["math", "table"])(words[:10_000])
    return nh3.clean(str(html), {*_TAGS.split()}, attributes={"*": {"display", "stretchy"}})


def page_names(works: list[Work]) -> dict[Work, str]:
    """A file name for each that any system takes."""
    names, taken = {}, set()
    for work in works:
        stem = re.sub(r'[\0-\x1f\\/:*?"<>|]|^\.', "-", work.name)
        stem = stem.encode(errors="replace")[:230].decode(errors="ignore")
        choices = (f"{stem} ({n})" if n > 1 else stem for n in range(1, len(works) + 1))
        taken.add((free := next(c for c in choices if c.casefold() not in taken)).casefold())
        names[work] = f"{free}.html"
    return names


class Reports:
    def __init__(self, results: Results, assignment: Assignment) -> None:
        self._results = results
        self._present = [work for work in results.marks if results.total(work) is not None]
        # A lesson's exercises have their titles in its solutions.
        cells = [cell for book in assignment.books.values() for cell in book.cells]
        cells += [cell for name in assignment.books for cell in worked_solutions(name[:2])]
        self._titles = {name: title for c in cells for name, title in HEADING.findall(c.source)}
        self._written = [name for name, own in assignment.own.items() if own.answer is None]

    def table(self) -> list[list[Any]]:
        results = self._results
        rows = [[work.name, results.total(work), *results.earned(work)] for work in results.marks]
        return [["student", "total", *results.points], *rows]

    def feedback(self, work: Work) -> bytes:
        return self._page("feedback.html", work=work, marks=self._results.marks[work])

    def summary(self, links: dict[Work, Path], remarks: list[str], strays: dict[str, str]) -> bytes:
        results, present = self._results, self._present
        computed = [self._difficulty(name) for name in results.points if name not in self._written]
        return self._page(
            "summary.html",
            present=present,
            hardest=sorted(computed, key=lambda each: (each.right, -each.wrong)),
            written=self._written,
            mean=sum(results.total(work) or 0 for work in present) / (len(present) or 1),
            links=links,
            remarks=remarks,
            strays=strays,
        )

    def _difficulty(self, exercise: str) -> _Difficulty:
        marks = [self._results.marks[work][exercise] for work in self._present]
        points = self._results.points[exercise]
        right = sum(look(mark, points) == "right" for mark in marks)
        wrong = [mark for mark in marks if look(mark, points) in ("wrong", "error", "partly")]
        hints = Counter(mark.message for mark in wrong if mark.status in ("wrong", "error"))
        values = Counter(mark.value for mark in wrong if mark.value)
        return _Difficulty(exercise, right, len(wrong), hints.most_common(6), values.most_common(4))

    def _page(self, template: str, **values: object) -> bytes:
        values |= {"counted": counted, "listed": listed, "rendered": rendered, "look": look}
        values |= {"results": self._results, "titles": self._titles}
        values["most"] = tidy(sum(self._results.points.values()))
        return _PAGES.get_template(template).render(values).encode(errors="replace")


def look(mark: Mark, points: float) -> str:
    """How a mark is shown: by its status, unless the teacher gave it by hand."""
    if mark.by_hand is None:
        return mark.status
    return "right" if mark.by_hand == points else "partly" if mark.by_hand else "wrong"
