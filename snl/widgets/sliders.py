"""Charts with controls: any chart, in `vary`, and where the token is after n turns.

A saved notebook shows each as its first picture.
"""

import inspect
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from html import escape
from io import BytesIO
from numbers import Real
from types import FunctionType
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt

from snl.charts.maps import MaybeBoard, Solved, Subject, occupancy, whereabouts
from snl.engine.arguments import several, whole
from snl.engine.board import Board, headline
from snl.pictures.drawing import draw, thumbnail
from snl.widgets.base import Panel
from snl.words import listed

MAX_TURNS = 10_000
OPENS_AT = 5  # turns; by then the token has spread enough to show what the picture is


def vary(chart: Callable[..., object], /, **choices: Iterable[Any]) -> "Varied":
    """Give a function that draws a chart a control for each of these arguments.

    Numbers get a slider, and anything else a row of buttons; a dict gives {label: value}.
    A control starts on the argument's default, if it has one. The chart goes on seeing the
    notebook's names as they are now, so later cells are free to reuse them.

    >>> vary(lambda faces=6: plt.bar(range(1, faces + 1), 1 / faces), faces=range(2, 21))
    <Chart that varies with faces>
    """
    parameters = inspect.signature(chart).parameters
    controls = {}
    for name, options in choices.items():
        if name not in parameters:
            raise TypeError(f"The function has no argument called {name}. Add it, or leave it out.")
        controls[name] = _control(name, options, parameters[name].default)
    if not controls:
        raise TypeError("vary needs something to vary, as in vary(chart, games=[10, 100]).")
    return Varied(_detached(chart), controls)


def _detached(chart: Callable[..., object]) -> Callable[..., object]:
    """The function, and those defined beside it, on a copy of their global names."""
    if not isinstance(chart, FunctionType):
        return chart
    names: dict[str, Any] = {}

    def moved(value: Any) -> Any:
        if not isinstance(value, FunctionType) or value.__globals__ is not chart.__globals__:
            return value
        copy = FunctionType(value.__code__, names, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__, copy.__dict__ = value.__kwdefaults__, value.__dict__
        return copy

    names.update({name: moved(value) for name, value in chart.__globals__.items()})
    return moved(chart)  # type: ignore[no-any-return]


def _control(name: str, options: Iterable[Any], default: object) -> Any:
    if isinstance(options, Mapping):
        pairs = [(str(label), value) for label, value in options.items()]
    else:
        given = several(options, name, "a list, a range or a dict of choices")
        pairs = [(f"{value:,}" if type(value) is int else str(value), value) for value in given]
    if not pairs:
        raise ValueError(f"{name} has no choices. Give at least one.")
    values = [value for _, value in pairs]
    numeric = all(isinstance(value, Real) and not isinstance(value, bool) for value in values)
    sliding = numeric and not isinstance(options, Mapping)
    return (ipywidgets.SelectionSlider if sliding else ipywidgets.RadioButtons)(
        options=pairs,
        index=values.index(default) if default in values else 0,
        description=name.replace("_", " ").capitalize(),
        style={"description_width": "6em"},
        layout={"width": "560px" if sliding else "12em", "max_width": "100%"},
    )


class Varied(Panel):
    """What `vary` returns. Set `.controls[name].value` to move it from code."""

    def __init__(self, chart: Callable[..., object], controls: dict[str, Any]) -> None:
        self._chart, self.controls = chart, controls
        layout = {"align_self": "flex-start", "max_width": "100%", "margin": "8px 0 0"}
        self._picture = ipywidgets.Image(value=self._png(), layout=layout)
        self._problem = ipywidgets.HTML(layout={"display": "none"})
        row = ipywidgets.HBox([*controls.values()], layout={"flex_flow": "row wrap"})
        super().__init__([row, self._problem, self._picture])
        for control in controls.values():
            control.observe(self._redraw, "index")

    def _png(self) -> bytes:
        others, file = set(plt.get_fignums()), BytesIO()
        try:
            plt.figure()  # so that the chart never lands on a figure that was already open
            self._chart(**{name: control.value for name, control in self.controls.items()})
            if not plt.gcf().axes:
                raise ValueError("The function drew nothing. Draw a chart, with no plt.show().")
            plt.savefig(file, format="png")
        finally:
            for number in set(plt.get_fignums()) - others:
                plt.close(number)
        return file.getvalue()

    def _redraw(self, change: object) -> None:
        try:
            self._picture.value, problem = self._png(), ""
        except Exception as error:  # Jupyter would show it nowhere.
            problem = f"{type(error).__name__}: {error}"
        self._problem.value = escape(problem)
        self._problem.layout.display = None if problem else "none"
        self._picture.layout.visibility = "hidden" if problem else None

    def _thumbnail(self) -> str:
        return b64encode(self._picture.value).decode()

    def __repr__(self) -> str:
        return f"<Chart that varies with {listed(self.controls)}>"


def occupancy_slider(solution: Solved, *, turns: int = 60, board: MaybeBoard = None) -> Panel:
    """A widget: `occupancy` after n turns, with a slider over n from 0 to `turns`."""
    subject, turns = Subject(solution, board), whole(turns, "turns", 1, MAX_TURNS)
    whereabouts(subject, turns)  # A refusal raised later, by a callback, would show nowhere.
    if subject.board:
        return OccupancySlider(subject, subject.board, turns)
    return vary(lambda turns=OPENS_AT: occupancy(subject.game, turns), turns=range(turns + 1))


class OccupancySlider(Panel):
    """The same on a board, whose SVG is quick enough to animate."""

    def __init__(self, subject: Subject, board: Board, turns: int) -> None:
        self._subject, self._board = subject, board
        span = {"value": min(OPENS_AT, turns), "max": turns}
        self.slider = ipywidgets.IntSlider(
            **span, description="Turns", layout={"flex": "1"}, style={"description_width": "3em"}
        )
        play = ipywidgets.Play(**span, interval=350, show_repeat=False)
        self._link = ipywidgets.jslink((play, "value"), (self.slider, "value"))
        self._picture = ipywidgets.HTML()
        controls = ipywidgets.HBox([play, self.slider])
        super().__init__([controls, self._picture], layout={"max_width": "560px"})
        self.slider.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, change: object = None) -> None:
        heat, label, finding = whereabouts(self._subject, self.slider.value)
        self._drawing = draw(self._board, heat=heat, label=label)
        fluid = self._drawing.svg.replace("<svg ", '<svg style="width:100%;height:auto" ', 1)
        # Two lines are always kept for the words, so that the board does not hop as they change.
        self._picture.value = (
            '<p style="margin:4px 0;min-height:2.8em;line-height:1.4;font-size:15px">'
            f"{escape(finding[0].upper() + finding[1:])}.</p>{fluid}"
        )

    def _thumbnail(self) -> str:
        return thumbnail(self._drawing)

    def __repr__(self) -> str:
        return f"<Slider over 0 to {self.slider.max} turns of {headline(self._board)}>"
