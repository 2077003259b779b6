"""The board editor. Python owns the board: a view only shows it, and asks for edits."""

from base64 import b64decode
from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

from traitlets import Bool, Dict, List

from snl.engine.arguments import one_of
from snl.engine.board import SPECIALS, Board, contents
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import PLAIN, changed
from snl.files.board_file import MEGABYTES, Autosave, BoardFileError, board_in, board_text
from snl.files.guessing import guess_boards, jumps_in_words
from snl.files.writing import file_stem
from snl.pictures.drawing import Drawing, draw
from snl.pictures.grid import SPOT, Grid
from snl.solving.solution import Solution, solve
from snl.solving.tabulation import table_size
from snl.widgets.base import Widget, script, styles
from snl.widgets.editor import edits, figures
from snl.words import counted, some

MOST_UNDOS = 500
QUICK_WORK = 250_000  # moves to tabulate for every jump's worth: about a third of a second
LARGEST_THUMBNAIL = 400  # squares


class Draft(NamedTuple):
    """A board with its rules, and the edit that made it, in words."""

    board: Board
    edit: str


class Editor(Widget):
    """The board, the figures beside it and the history of edits."""

    _esm = script("editor/editor.js")
    _css = styles("editor/editor.css", "editor/figures.css", "editor/forms.css")

    _menus = Dict(
        {
            "labels": edits.LABELS,
            "specials": SPECIALS,
            "shadings": [*figures.SHADINGS.items()],
            "boards": [(key, board.name) for key, board in BOARDS.items()],
            "maxBytes": MEGABYTES * 10**6,
        }
    ).tag(sync=True)
    _state = Dict().tag(sync=True)
    # The ways out of the last refusal. In quotes, as the List of traitlets 5.7 takes no type.
    _cards: "List[dict[str, Any]]" = List().tag(sync=True)
    playing = Bool(False).tag(sync=True)

    def __init__(self, draft: Draft, autosave: Autosave | None) -> None:
        self.now = draft
        super().__init__()
        self.unsaved = ""  # why the board on show is not in the file
        self._autosave, self.file = autosave, autosave.path.name if autosave else ""
        self._past: deque[Draft] = deque(maxlen=MOST_UNDOS)
        self._future: list[Draft] = []
        self._solution = solve(draft.board)
        self._start: Solution | None = None  # to compare with: the first board that has a mean
        self._shading = "remaining"
        self._worths: tuple[Solution, list[dict[str, Any]]] | None = None
        self.show(draft.edit)

    def change(self, board: Board, edit: str) -> None:
        """Take a new board, if it can be played and saved. Otherwise nothing changes."""
        draft = Draft(edits.with_own_name(board), edit)
        if board_text(draft.board) != board_text(self.now.board):
            self._past.append(self.now)
            self._future.clear()
            self._go_to(draft, draft.edit)
        else:
            self.show(draft.edit)

    def _go_to(self, draft: Draft, news: str) -> None:
        before, self.now, self.unsaved = self.now, draft, ""
        try:  # Before the figures, which may be slow and so interrupted.
            if self._autosave and (copy := self._autosave.write(draft.board, before.board)):
                news += f" The file as it was is kept as {copy.name}."
        except OSError as error:
            self.unsaved = f"This board is not in {self.file}. {error.strerror}."
        self.show(news)

    def picture(self) -> Drawing:
        """The board, shaded as it is on screen."""
        try:
            return figures.picture(self._solution, self._shading)
        except ValueError:  # Too large to solve, which the view is told.
            return draw(self.now.board)

    # What a view can ask for.

    def _answer(self, action: str, **details: Any) -> str:
        self._cards = []
        return super()._answer(action, **details)

    def _on_add(self, start: int | str, end: int | str) -> None:
        board, added = edits.with_jump(self.now.board, start, end)
        self.change(board, f"Added a {added}.")

    def _on_move(self, jump: int, start: int | str, end: int | str) -> None:
        board, added = edits.with_jump(edits.without_jump(self.now.board, jump), start, end)
        self.change(board, f"Made {jump}→{self.now.board.jumps[jump]} a {added}.")

    def _on_remove(self, jump: int) -> None:
        board = edits.without_jump(self.now.board, jump)
        self.change(board, f"Removed the {edits.jump_in_words(jump, self.now.board.jumps[jump])}.")

    def _on_clear(self) -> None:
        self.change(replace(self.now.board, jumps={}), "Removed every jump.")

    def _on_special(self, square: int, kind: str) -> None:
        board = edits.with_specials(self.now.board, {square: kind})
        self.change(board, f"Made square {square} {edits.kind_in_words(kind)}.")

    def _on_move_special(self, square: int, to: int) -> None:
        kinds = self.now.board.special_at
        if to in kinds:
            raise ValueError(f"Square {to} is already {edits.kind_in_words(kinds[to])}.")
        board = edits.with_specials(self.now.board, {square: "", to: kinds[square]})
        self.change(board, f"Moved {edits.kind_in_words(kinds[square])} from {square} to {to}.")

    def _on_set(self, field: str, text: str) -> None:
        label = f"“{edits.LABELS[field]}”"
        if field == "size":
            self._on_resize(edits.typed(text, label))
        else:
            self.change(edits.with_field(self.now.board, field, text), f"Changed {label}.")

    def _on_upload(self, content: str, size: str = "") -> None:
        self._on_paste(b64decode(content), size)

    def _on_built_in(self, key: str) -> None:
        self._opened(replace(as_board(key), rules=self.now.board.rules))

    def _on_undo(self) -> None:
        if not self._past:
            raise ValueError("There is nothing to undo.")
        self._future.append(self.now)
        self._go_to(self._past.pop(), f"Undone: {self.now.edit}")

    def _on_redo(self) -> None:
        if not self._future:
            raise ValueError("There is nothing to redo.")
        self._past.append(self.now)
        draft = self._future.pop()
        self._go_to(draft, draft.edit)

    def _on_shade(self, shading: str) -> None:
        one_of(shading, "the shading", [*figures.SHADINGS])
        self._shading = shading
        self.show("")

    def _on_compare(self) -> None:
        self._start = None
        self.show("Later edits will be compared with this board and these rules.")

    def _on_weigh(self) -> None:
        self._worths = self._solution, figures.worths(self._solution)
        self.show("")

    def _on_play(self, on: bool) -> None:
        self.playing = on

    def _on_resize(self, size: int, trim: bool = False) -> None:
        board, lost = edits.resized(self.now.board, size)
        squares, names = counted(size, "square"), some(lost)
        if lost and not trim:
            title = f"Remove {'them' if lost[1:] else 'it'}, and make the board {squares}"
            self._cards = [{"title": title, "request": ["resize", {"size": size, "trim": True}]}]
            raise ValueError(f"{squares} would leave no room for {names}.")
        self.change(board, f"Made the board {squares}{f', and removed {names}' if lost else ''}.")

    def _on_paste(self, text: str | bytes, size: str = "") -> None:
        squares = edits.typed(size, "the number of squares") if size.strip() else None
        try:
            self._opened(board_in(text, squares, self.now.board.rules))
        except BoardFileError as error:
            found = guess_boards(text, size=squares)
            self._cards = [*map(_card, found, found.notes)]
            advice = "\nIf one of these guesses is your board, choose it." * bool(found)
            raise ValueError(error.args[0] + advice) from None

    def _opened(self, board: Board) -> None:
        before = self.now.board.rules
        own = "its own rules" if changed(board.rules) else "the plain rules that it states"
        kept = ". Your rules stay" * bool(changed(before))
        rules = kept if board.rules == before else f", with {own}"
        self.change(board, f"Opened a board of {contents(board)}{rules}.")

    # What the views are told.

    def show(self, news: str) -> None:
        """Tell the views of the board as it is, and the `news` of how it came about."""
        board, rules = self.now.board, self.now.board.rules
        if board is not self._solution.board:
            self._solution = solve(board)
        house_rules = f" · {counted(len(changed(rules)), 'house rule')}" if changed(rules) else ""
        self._state = {
            "news": news,
            "headline": contents(board) + house_rules,
            "size": board.size,
            "across": Grid(board).columns,
            "spot": [SPOT.real, SPOT.imag],
            "jumps": [*board.jumps.items()],
            "specials": [*board.special_at.items()],
            "fields": edits.fields_as_typed(board),
            "canUndo": bool(self._past),
            "canRedo": bool(self._future),
            "shading": self._shading,
            "download": {"name": _file_name(board), "text": board_text(board)},
            "python": _as_python(board),
            "savedIn": "" if self.unsaved else self.file,
            "unsaved": self.unsaved,
            "picture": self.picture().svg,
            **self._figures(),
            "isStart": self._start in (None, self._solution),
        }

    def _figures(self) -> dict[str, Any]:
        """As many figures as the solver can give. Where it refuses, editing goes on without."""
        now, found = self._solution, dict[str, Any]()
        try:
            found["trap"] = figures.trap_story(now)
            found["summary"] = figures.summary(now, self._start or now)
            self._start = self._start or now
            found["chart"] = figures.chart(now, self._start)
            if not self._worths or self._worths[0] != now:
                is_quick = table_size(now.board, now.rules) * len(now.board.jumps) <= QUICK_WORK
                self._worths = (now, figures.worths(now)) if is_quick else None
            found["worths"] = self._worths and self._worths[1]
        except ValueError as refusal:
            found["unsolved"] = str(refusal)
        return found


def _card(board: Board, note: str) -> dict[str, Any]:
    """A guess as the view shows it. Its first jumps are named, as the picture is very small."""
    picture = draw(board).svg if board.size <= LARGEST_THUMBNAIL else ""
    return {
        "title": contents(board),
        "words": f"{jumps_in_words(board)}. {note}",
        "picture": picture,
        "request": ["paste", {"text": board.describe()}],
    }


def _as_python(board: Board) -> str:
    rules = f", snl.{board.rules!r}".replace("Die", "snl.Die") if changed(board.rules) else ""
    return f"snl.explore(snl.{replace(board, rules=PLAIN)!r}{rules})"


def _file_name(board: Board) -> str:
    stem = file_stem(board.name.lower())
    return f"{stem}.toml" if "board" in stem.split("-") else f"{stem}-board.toml".lstrip("-")
