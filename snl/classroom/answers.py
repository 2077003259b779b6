"""What a student added to a notebook for each exercise: code, and words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from snl.classroom.cells import HEADING, checks_in, without_solutions
from snl.classroom.notebooks import Cell, Notebook

SHORT = 40  # letters. A student may write a line so short that is in the handout too.
_KEY = re.compile(r"""\b(add_exercise|expect)\(\s*["']""")


@dataclass
class Answer:
    code: list[str] = field(default_factory=list)  # her own cells, and those with the check
    words: str = ""  # in Markdown
    is_tried: bool = False  # whether any of it differs from what was handed out


class HandedOut:
    """The cells and lines that no student wrote."""

    def __init__(self, books: Iterable[Notebook]) -> None:
        cells = [type(c)(c, source=without_solutions(c)) for book in books for c in book.cells]
        self._anywhere = {_bare(line) for c in cells for line in [c.source, *c.source.splitlines()]}
        self._placed = Counter((name, _bare(text)) for name, _, text in self._parts(cells))

    def answers_in(self, book: Notebook) -> dict[str, Answer]:
        found, unseen = defaultdict[str, Answer](Answer), self._placed.copy()
        for name, cell, text in self._parts(book.cells):
            answer, bare = found[name], _bare(text)
            unseen[name, bare] -= 1
            is_given = unseen[name, bare] >= 0 or (bare[SHORT:] and bare in self._anywhere)
            is_own = bool(bare) and not (is_given or bare == "YOUR ANSWER HERE")  # nbgrader's
            if cell.cell_type != "code":
                answer.words += f"{text}\n" if is_own or (answer.words and not bare) else ""
            elif is_own or checks_in(cell):
                answer.code.append(text)
            answer.is_tried |= is_own
        return found

    def _parts(self, cells: Iterable[Cell]) -> Iterator[tuple[str, Cell, str]]:
        """Each code cell and each line of prose, with its exercise.

        One runs from its heading or its check to the handout's next heading that is no deeper.
        """
        exercise, levels = "", dict[str, int]()
        for cell in cells:
            if cell.cell_type == "code" and not _KEY.search(cell.source):
                for exercise in dict.fromkeys(checks_in(cell)) or [exercise]:  # noqa: B020
                    yield exercise, cell, cell.source
            for line in [*cell.source.splitlines(), ""] if cell.cell_type != "code" else ():
                level = len(line) - len(line.lstrip("#"))
                if heading := HEADING.match(line):
                    exercise, line = heading[1], ""
                    levels[exercise] = level
                elif 0 < level <= levels.get(exercise, 6) and _bare(line) in self._anywhere:
                    exercise = ""
                yield exercise, cell, line


def _bare(text: str) -> str:
    """A handout keeps only some of its links."""
    return re.sub(r"\[[^]]*\]\(solutions/[^)]*\)( · )?|\]\([^)]*\)|[\[\]]", "", text).strip()
