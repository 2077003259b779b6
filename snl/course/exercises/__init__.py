"""Every lesson's exercises, by number.

A figure that is solved from a student's answer goes through `snl.words`, as it may be a tie.
"""

from snl.course.exercises import chains, experiments, loops, models, variants, winning

EXERCISES = {
    number: exercise
    for lessons in (experiments, chains, variants, models, winning, loops)
    for number, exercise in lessons.EXERCISES.items()
}
