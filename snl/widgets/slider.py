"""Where the token is after n turns, with a slider over n."""

from html import escape

import ipywidgets

from snl.charts.maps import Subject, whereabouts
from snl.engine.arguments import whole
from snl.pictures.drawing import thumbnail
from snl.widgets.base import Panel

MAX_TURNS = 10_000
OPENS_AT = 5  # turns; by then the token has spread enough to show what the picture is


class OccupancySlider(Panel):
    """What `plot.occupancy_slider` returns. Set `.slider.value` to move it from code."""

    def __init__(self, subject: Subject, turns: int) -> None:
        turns = whole(turns, "turns", 1, MAX_TURNS)
        whereabouts(subject, turns)  # A refusal raised later, by a callback, would show nowhere.
        self._subject = subject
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
        self._drawing, finding = whereabouts(self._subject, self.slider.value)
        fluid = self._drawing.svg.replace("<svg ", '<svg style="width:100%;height:auto" ', 1)
        # Two lines are always kept for the words, so that the board does not hop as they change.
        self._picture.value = (
            '<p style="margin:4px 0;min-height:2.8em;line-height:1.4;font-size:15px">'
            f"{escape(finding[0].upper() + finding[1:])}.</p>{fluid}"
        )

    def _thumbnail(self) -> str:
        return thumbnail(self._drawing)

    def __repr__(self) -> str:
        return f"<Slider over 0 to {self.slider.max} turns of {self._subject}>"
