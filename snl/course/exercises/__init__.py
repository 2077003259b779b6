"""Every lesson's exercises, by number.

A figure that is solved from a student's answer goes through `snl.words`, as it may be a tie.
"""

from snl.course.exercises import chains, experiments, games, models, variants  # noqa: F401
from snl.course.judging import EXERCISES as EXERCISES
