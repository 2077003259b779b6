"""Every lesson's exercises, by number.

A figure that is solved from a student's answer goes through `snl.words`, as it may be a tie.
"""

from snl.course.exercises import chains, experiments, games, models, variants

EXERCISES = {
    number: exercise
    for lessons in (experiments, chains, variants, models, games)
    for number, exercise in lessons.EXERCISES.items()
}
