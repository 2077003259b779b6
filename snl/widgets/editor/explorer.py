"""The board editor. Python owns the board: a view only shows it, and asks for edits."""

import re
from base64 import b64decode
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ipywidgets import VBox
from traitlets import Bool, Dict

from snl.engine.board import MAX_SIZE, Board, contents, headline
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import Rules, rules_for
from snl.engine.values import counted, one_of
from snl.files.reader import MAX_BYTES, parse_board, parse_bytes
from snl.files.writer import board_text
from snl.pictures.drawing import Drawing, draw
from snl.pictures.grid import SPOT, Grid
from snl.solving.solution import Solution, solve
from snl.widgets.base import Widget, script, styles
from snl.widgets.editor import edits, readings
from snl.widgets.game.playable import Playable, play

MOST_UNDOS = 500


def explore(board: Board | str = "hillside", rules: Rules | None = None) -> "Explorer":
    """An editor for a board and its rules, in which the exact answers follow every change.

    Its `.board` and `.rules` are those on show.

    >>> editor = explore("classic", Rules(finish="exact"))
    >>> editor.board.jumps[80], editor.rules
    (100, Rules(finish='exact'))
    """
    board = as_board(board)
    return Explorer(board, rules_for(board, rules))


class Explorer(VBox):  # type: ignore[misc]
    """What `explore` returns: the editor and, after a click on Play, a game of its board."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self._editor = Editor(board, rules, self._show_game)
        super().__init__([self._editor])

    @property
    def board(self) -> Board:
        """The board as edited. Setting it is an edit, which can be undone."""
        return self._editor.now.board

    @board.setter
    def board(self, board: Board | str) -> None:
        self._editor.load(as_board(board))

    @property
    def rules(self) -> Rules:
        """The rules as edited. Setting them is an edit, which can be undone."""
        return self._editor.now.rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._editor.change("Changed the rules.", rules=rules_for(self.board, rules))

    def _show_game(self, game: Playable | None) -> None:
        earlier: tuple[Playable, ...] = self.children[1:]
        self.children: tuple[Any, ...] = (self._editor, game) if game else (self._editor,)
        for widget in earlier:
            widget.close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = super()._repr_mimebundle_(**options)
        return bundle | {"text/plain": repr(self), "image/png": self._editor._still()._thumbnail()}

    def __repr__(self) -> str:
        return repr(self._editor)


class Draft(NamedTuple):
    """A board and its rules, and the edit that made them."""

    board: Board
    rules: Rules
    edit: str = ""


class Editor(Widget):
    """The board, the figures beside it and the history of edits."""

    _esm = script("editor/editor.js")
    _css = styles("editor/editor.css", "editor/figures.css", "editor/forms.css")

    _state = Dict().tag(sync=True)
    _playing = Bool(False).tag(sync=True)

    def __init__(
        self, board: Board, rules: Rules, show_game: Callable[[Playable | None], None]
    ) -> None:
        self.now = Draft(board, rules)
        super().__init__()
        self._show_game = show_game
        self._past: deque[Draft] = deque(maxlen=MOST_UNDOS)
        self._future: list[Draft] = []
        self._start = self._solution = solve(board, rules)
        self._shading = "remaining"
        self._worths: tuple[Solution, list[dict[str, Any]]] | None = None
        self._show("")

    def change(self, edit: str, **changes: Any) -> None:
        """Take a new board or new rules, if they go together. Otherwise nothing changes."""
        draft = self.now._replace(edit=edit, **changes)
        rules_for(draft.board, draft.rules)
        board_text(draft.board)  # It must be possible to download it.
        if repr(draft[:2]) != repr(self.now[:2]):  # Boards are == whatever their names.
            self._past.append(self.now)
            self._future.clear()
            self.now = draft
        self._show(edit)

    def load(self, board: Board) -> None:
        """Take another board altogether, and say what it holds."""
        self.change(f"Opened a board of {contents(board)}.", board=board)

    def _still(self) -> Drawing:
        try:
            return readings.picture(self._solution, self._shading)
        except ValueError:  # Too large to solve, which the view is told.
            return draw(self.now.board)

    def __repr__(self) -> str:
        return f"<An editor for {headline(self.now.board)}. Run this cell in Jupyter to edit.>"

    # What a view can ask for.

    def _on_add(self, start: int | str, end: int | str) -> None:
        start, end = self._squares(start, end)
        board = edits.with_jump(self.now.board, start, end)
        self.change(f"Added a {edits.jump_in_words(start, end)}.", board=board)

    def _on_move(self, jump: int, start: int | str, end: int | str) -> None:
        start, end = self._squares(start, end)
        board = edits.with_jump(edits.without_jump(self.now.board, jump), start, end)
        before = f"{jump}→{self.now.board.jumps[jump]}"
        self.change(f"Made {before} a {edits.jump_in_words(start, end)}.", board=board)

    def _on_remove(self, jump: int) -> None:
        board = edits.without_jump(self.now.board, jump)
        removed = edits.jump_in_words(jump, self.now.board.jumps[jump])
        self.change(f"Removed the {removed}.", board=board)

    def _on_clear(self) -> None:
        self.change("Removed every jump.", board=replace(self.now.board, jumps={}))

    def _on_size(self, text: str, trim: bool = False) -> None:
        board = edits.resized(self.now.board, edits.typed(text, "the size", MAX_SIZE), trim=trim)
        lost = len(self.now.board.jumps) - len(board.jumps)
        also = f", and removed {counted(lost, 'jump')}" if lost else ""
        self.change(f"Made the board {counted(board.size, 'square')}{also}.", board=board)

    def _on_columns(self, text: str) -> None:
        board = replace(self.now.board, columns=edits.typed(text, "the columns", MAX_SIZE))
        self.change(f"Laid the board out in {counted(board.columns, 'column')}.", board=board)

    def _on_name(self, text: str) -> None:
        self.change("Renamed the board.", board=replace(self.now.board, name=text.strip()))

    def _on_rule(self, name: str, text: str) -> None:
        self.change("Changed the rules.", rules=edits.with_rule(self.now.rules, name, text))

    def _on_paste(self, text: str, size: str = "") -> None:
        self.load(parse_board(text, size=_optional_size(size)))

    def _on_upload(self, content: str, size: str = "") -> None:
        self.load(parse_bytes(b64decode(content), size=_optional_size(size)))

    def _on_built_in(self, key: str) -> None:
        self.load(as_board(key))

    def _on_undo(self) -> None:
        if not self._past:
            raise ValueError("There is nothing to undo.")
        self._future.append(self.now)
        self.now = self._past.pop()
        self._show(f"Undone: {self._future[-1].edit}")

    def _on_redo(self) -> None:
        if not self._future:
            raise ValueError("There is nothing to redo.")
        self._past.append(self.now)
        self.now = self._future.pop()
        self._show(self.now.edit)

    def _on_shade(self, shading: str) -> None:
        one_of(shading, "the shading", [*readings.SHADINGS])
        self._shading = shading
        self._show("")

    def _on_compare(self) -> None:
        self._start = self._solution
        self._show("Later edits will be compared with this board and these rules.")

    def _on_weigh(self) -> None:
        self._worths = self._solution, readings.worths(self._solution)
        self._show("")

    def _on_play(self, on: bool) -> None:
        self._show_game(play(self.now.board, self.now.rules) if on else None)
        self._playing = on

    def _squares(self, start: int | str, end: int | str) -> tuple[int, int]:
        size = self.now.board.size
        return edits.typed(start, "the start", size), edits.typed(end, "the end", size)

    # What the views are told.

    def _show(self, news: str) -> None:
        board, rules, _ = self.now
        if board is not self._solution.board or rules is not self._solution.rules:
            self._solution = solve(board, rules)
        self._state = {
            "news": news,
            "name": board.name,
            "headline": contents(board),
            "size": board.size,
            "columns": board.columns,
            "across": Grid(board).columns,
            "spot": [SPOT.real, SPOT.imag],
            "jumps": [*board.jumps.items()],
            "rules": edits.rules_as_typed(rules),
            "canUndo": bool(self._past),
            "canRedo": bool(self._future),
            "isStart": (board, rules) == (self._start.board, self._start.rules),
            "shading": self._shading,
            "shadings": [*readings.SHADINGS.items()],
            "boards": [(key, built_in.name) for key, built_in in BOARDS.items()],
            "file": {"name": _file_name(board), "text": board_text(board), "most": MAX_BYTES},
            "picture": self._still().svg,
            **self._figures(),
        }

    def _figures(self) -> dict[str, Any]:
        """As many figures as the solver can give. Where it refuses, editing goes on without."""
        now, found = self._solution, dict[str, Any]()
        try:
            found["trap"] = readings.trap_story(now)
            if not self._worths or self._worths[0] != now:
                self._worths = (now, readings.worths(now)) if readings.is_quick(now) else None
            found["worths"] = self._worths and self._worths[1]
            if not _is_solvable(self._start):
                self._start = now
            found["summary"] = readings.summary(now, self._start)
            found["chart"] = readings.chart(now, self._start)
        except ValueError as refusal:
            found["unsolved"] = str(refusal)
        return found


def _is_solvable(solution: Solution) -> bool:
    try:
        solution.turns.mean()
    except ValueError:
        return False
    return True


def _optional_size(text: str) -> int | None:
    return edits.typed(text, "the size", MAX_SIZE) if text.strip() else None


def _file_name(board: Board) -> str:
    words = re.findall(r"[^\W_]+", board.name.lower()[:60])
    return "-".join(words if "board" in words else [*words, "board"]) + ".toml"
