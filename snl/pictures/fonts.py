"""Text as outlines, so that a PNG or PDF needs no font of its reader's."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from snl.pictures.shapes import Scene, Text

FAMILY = "DejaVu Sans"  # It comes with Matplotlib.
DIGIT_WIDTH = 0.696  # in ems, when bold


def outline(text: Text) -> Path:
    """The letters of `text`, in their place."""
    # Digits are all as wide as each other, so 10,000 numbers need only ten outlines.
    pieces = text.words if text.words.isdigit() else [text.words]
    outlines, codes, width = [], [], 0.0
    for piece in pieces:
        vertices, kinds, advance = _glyphs(piece, text.weight)
        outlines.append(vertices + np.array([width, 0]))
        codes.append(kinds)
        width += advance
    shift = width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    scale = text.size / text_to_path.FONT_SCALE
    placed = (np.concatenate(outlines) - (shift, 0)) * (scale, -scale)
    return Path(placed + np.array([text.at.real, text.at.imag]), np.concatenate(codes))


def warn_of_missing_letters(pages: Iterable[Scene]) -> None:
    """Name each text that will print with boxes."""
    texts = (shape.words for page in pages for shape in page.shapes if isinstance(shape, Text))
    for words in texts:
        if not words.isascii() and _families(words)[1]:
            warnings.warn(
                f"No font on this computer has every letter of {words!r}, so it prints with "
                "boxes. Spell it in other letters, or save an SVG, which uses its viewer's fonts.",
                stacklevel=4,
            )


@lru_cache(maxsize=256)
def _families(words: str) -> tuple[list[str], set[str]]:
    """The font families on this computer that spell `words`, and the letters that none has."""
    chosen, missing = [], set(words)
    for font in sorted(fontManager.ttflist, key=lambda f: (f.name != FAMILY, "Sans" not in f.name)):
        # A font of last resort has a box for every letter.
        if missing and font.name not in chosen and not font.name.startswith("Last"):
            try:
                face = get_font(font.fname)
            except (OSError, RuntimeError):  # It was removed after Matplotlib listed it.
                continue
            if found := {letter for letter in missing if face.get_char_index(ord(letter))}:
                chosen.append(font.name)
                missing -= found
    return chosen or [FAMILY], missing


@lru_cache(maxsize=256)
def _glyphs(words: str, weight: str) -> tuple[Any, Any, float]:
    font = FontProperties(family=_families(words)[0], weight=weight, size=text_to_path.FONT_SCALE)
    with _quietly():
        vertices, codes = text_to_path.get_text_path(font, words, ismath=False)
        width, _, _ = text_to_path.get_text_width_height_descent(words, font, ismath=False)
    digit = words.isascii() and words.isdigit()
    advance = DIGIT_WIDTH * text_to_path.FONT_SCALE if digit else width
    return np.reshape(vertices, (-1, 2)), np.array(codes, dtype=Path.code_type), advance


@contextmanager
def _quietly() -> Iterator[None]:
    """Saving names a text with missing letters, and a font that has no bold is no fault."""
    log = logging.getLogger("matplotlib.font_manager")
    was_disabled, log.disabled = log.disabled, True
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            yield
    finally:
        log.disabled = was_disabled
