"""What the lessons need besides `snl` itself: `check` for exercises, and `vary` for sliders."""

from snl.course import printing as printing
from snl.course.checking import add_exercise, check
from snl.course.checking import expect as expect
from snl.widgets.sliders import vary

__all__ = ["add_exercise", "check", "vary"]
