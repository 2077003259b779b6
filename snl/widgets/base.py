"""What the widgets share on the Python side. `shared.js` is the other end.

A widget is displayed with a picture, which a saved notebook shows until its cell is run. For that,
`labextension/stills.js` must know how the widget's repr begins.
"""

import re
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from ipywidgets import VBox

from snl.pictures.drawing import Drawing, thumbnail

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+)";\n', re.MULTILINE)


def script(name: str) -> str:
    """A script under this folder, joined to those that it imports: a widget has one module.

    So their top-level names must differ, and an import must read `import { a } from "./b.js";`.
    """
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            text = path.read_text(encoding="utf-8")
            for needed in _IMPORT.findall(text):
                add((path.parent / needed).resolve())
            sources[path] = _IMPORT.sub("", text)

    add(_FOLDER / name)
    return "\n".join(sources.values())


def styles(*names: str) -> str:
    """The shared style sheet, followed by these from under the same folder."""
    return "\n".join((_FOLDER / n).read_text(encoding="utf-8") for n in ("shared.css", *names))


class Widget(AnyWidget):
    """A widget whose views ask, and whose Python side decides.

    A view's `ask("roll", {face: 3})` calls the method `_on_roll(face=3)`. To refuse, raise a
    ValueError or TypeError: the view that asked shows its message. Keep whatever is on show in
    traits, so that a second view or a reloaded page has it too.

    A subclass sets `_esm = script(...)` and `_css = styles(...)`, and writes `_still` and a
    `__repr__` that is the same on every run.
    """

    _ipython_display_ = None  # That of ipywidgets 7 would leave the picture out.

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._reply)

    def _still(self) -> Drawing | None:
        """The picture that a saved notebook shows until its cell is run."""
        return None

    def _answer(self, action: str, **details: Any) -> str:
        """Do what a view asks. Return what went wrong, or "" if nothing did."""
        try:
            getattr(self, f"_on_{action}")(**details)
        except (ValueError, TypeError) as refusal:
            return str(refusal)
        except Exception as error:  # Jupyter would show it nowhere.
            return f"Something went wrong. {type(error).__name__}: {error}"
        return ""

    def _reply(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        if "action" in request:
            problem = self._answer(request["action"], **request["details"])
            self.send({"answers": request["id"], "problem": problem})

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        bundle = super()._repr_mimebundle_(**options)
        if bundle and (still := self._still()):
            bundle[0]["image/png"] = thumbnail(still)
        return bundle


class Panel(VBox):  # type: ignore[misc]
    """A column of widgets. A subclass writes `__repr__`, and `_thumbnail` for a PNG in base 64."""

    _ipython_display_ = None

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": self._thumbnail(),
            "text/plain": repr(self),
        }
