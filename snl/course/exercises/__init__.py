"""Every lesson's exercises, by number."""

from snl.course.exercises import chains, experiments, models, variants

EXERCISES = experiments.EXERCISES | chains.EXERCISES | variants.EXERCISES | models.EXERCISES
