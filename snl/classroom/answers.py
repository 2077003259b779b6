"""What a student added to a notebook for each exercise: code, and words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from snl.classroom.cells import HEADING, checks_in, without_solutions
from snl.classroom.notebooks import Notebook

_NO_ANSWER = re.compile(r"Next: |Worked solutions|YOUR ANSWER HERE$")
_KEY = re.compile(r"\b(add_exercise|expect)\(")


@dataclass
class Answer:
    code: list[str] = field(default_factory=list)  # her own cells, and those with the check
    words: str = ""  # in Markdown
    is_tried: bool = False  # whether any of it differs from what was handed out


class HandedOut:
    """The cells and paragraphs that no student wrote."""

    def __init__(self, books: Iterable[Notebook]) -> None:
        cells = [cell for book in books for cell in book.cells]
        prose = "\n\n".join(without_solutions(c) for c in cells if c.cell_type != "code")
        self._whole = {*map(_bare, [*map(without_solutions, cells), *prose.split("\n\n")])}
        # A line with no word, such as $$, may be a student's own too.
        self._lines = {_bare(line) for line in prose.splitlines() if re.search(r"\w\w", line)}
        self._headings = {line for line in self._lines if line.startswith("#")}

    def answers_in(self, book: Notebook) -> dict[str, Answer]:
        """An exercise runs from its heading or its check to the next heading of the handout."""
        found, exercise = defaultdict[str, Answer](Answer), ""
        for cell in book.cells:
            if cell.cell_type != "code":
                for paragraph in re.split(r"\n\s*\n|\n(?=#+ )", cell.source):
                    if heading := HEADING.match(paragraph):
                        exercise, paragraph = heading[1], paragraph[heading.end() :]
                        found.setdefault(exercise, Answer())
                    elif _bare(paragraph).split("\n")[0] in self._headings:
                        exercise = ""
                    if words := self._own_words(paragraph):
                        found[exercise].words += f"{words}\n\n"
                        found[exercise].is_tried = True
            elif cell.source.strip() and not _KEY.search(cell.source):
                is_own, checked = _bare(cell.source) not in self._whole, checks_in(cell)
                for exercise in dict.fromkeys(checked) or [exercise] * is_own:  # noqa: B020
                    found[exercise].code.append(cell.source)
                    found[exercise].is_tried |= is_own
        return found

    def _own_words(self, paragraph: str) -> str:
        if _bare(paragraph) in self._whole or _NO_ANSWER.match(_bare(paragraph)):
            return ""
        own = (line for line in paragraph.splitlines() if _bare(line) not in self._lines)
        return "\n".join(own).strip("\n")


def _bare(text: str) -> str:
    """A handout keeps only some of its links."""
    return re.sub(r"\]\([^)]*\)|[\[\]]", "", text).strip()
