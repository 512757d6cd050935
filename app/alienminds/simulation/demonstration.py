"""A study that bots have finished, so that a new user can see the dashboard and the report at once."""

from functools import partial

from ..collection.deletion import delete_study
from ..collection.studies import create_demonstration
from ..errors import Refusal
from ..jobs import LONG_JOBS
from ..store.database import Database, database_of_a_job
from ..store.studies import DEMONSTRATION
from ..studies.presets import DEMONSTRATIONS, Demonstration
from .simulate import simulate


def make_demonstration(database: Database, who: str) -> None:
    """It is a `Conflict` if there is one already. One that could not be filled is not left behind."""
    if not (shown := next(iter(DEMONSTRATIONS.values()), None)):
        raise Refusal("No plugin with a demonstration is loaded. The command `alienminds plugins` says why.")
    create_demonstration(database, who, shown.values)
    try:
        LONG_JOBS.run(partial(_fill, database.url, shown))
    except Exception:
        delete_study(database, who, DEMONSTRATION, DEMONSTRATION)
        raise


def _fill(database_url: str, shown: Demonstration) -> None:
    """Runs in a job, since the bots' models would hold up saves in a web worker."""
    with database_of_a_job(database_url) as database:
        simulate(database, DEMONSTRATION, 40, shown.learner, shown.options, seed=1)
