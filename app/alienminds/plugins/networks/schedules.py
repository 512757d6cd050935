"""The schedule of a study's blocks."""

from alienminds.bayes.inference.schedule import Schedule

from .settings import ZapperSettings


def schedule_of(task: ZapperSettings) -> Schedule:
    return Schedule(
        task.observed, task.length, task.intervention_schedule, task.asked, task.is_watched, task.takes_several
    )
