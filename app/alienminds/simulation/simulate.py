"""Run many bots through a study."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from statistics import fmean

import numpy as np

from ..collection.signed_links import SignedLink
from ..progress import Progress, stage, with_estimate
from ..reporting.quotas import slots_held
from ..store.database import Database
from ..store.home import secret_key
from ..store.studies import Study, find_study
from .direct import Bot, play_directly, seconds_to_play
from .remote import Server

RESPONSES_IN_A_COMMIT = 2000
"""Real participants' saves may be waiting behind it."""
_SECONDS_IN_A_COMMIT = 2
"""So that slow bots still show progress, and an interruption loses few."""


def simulate(
    database: Database,
    slug: str,
    participants: int,
    learner: str,
    options: Mapping[str, str],
    *,
    seed: int | None = None,
    url: str | None = None,
    concurrency: int = 1,
) -> None:
    """One seed gives the same bots, with the same stimuli and answers, directly or through a server."""
    with database.read() as connection:
        study = find_study(connection, slug)
        held = slots_held(connection, study, "simulated")
    conditions = study.settings.conditions
    makers = {name: condition.learner(learner, options) for name, condition in conditions.items()}

    # Yoked bots go last, once those that they watch have finished.
    waves: list[list[tuple[str, np.random.Generator]]] = [[], []]
    for rng in np.random.default_rng(seed).spawn(participants):
        condition_name = min(held, key=lambda name: (held[name], bool(conditions[name].watches)))
        held[condition_name] += 1
        waves[bool(conditions[condition_name].watches)].append((condition_name, rng))
    seconds = fmean(seconds_to_play(condition, learner) for condition in conditions.values())
    # How quickly a server answers is not known until it does.
    with stage(with_estimate("Simulating", 0 if url else participants * seconds), participants) as progress:
        for wave in waves:
            bots = (Bot(name, int(rng.integers(2**53)), makers[name](rng)) for name, rng in wave)
            if url:
                _through_server(Server(url, concurrency), study, bots, concurrency, progress)
            else:
                _directly(database, study, bots, seconds, progress)


def _directly(database: Database, study: Study, bots: Iterator[Bot], seconds_each: float, progress: Progress) -> None:
    steps = max(len(condition.script.steps) for condition in study.settings.conditions.values())
    at_once = max(1, min(RESPONSES_IN_A_COMMIT // steps, int(_SECONDS_IN_A_COMMIT / seconds_each)))
    for group in batched(bots, at_once, strict=False):
        play_directly(database, study.slug, group)
        progress(len(group))


def _through_server(server: Server, study: Study, bots: Iterator[Bot], concurrency: int, progress: Progress) -> None:
    secret = secret_key()

    def play(bot: Bot) -> None:
        link = SignedLink(study=study.id, kind="simulated", condition=bot.condition, seed=bot.stimuli_seed)
        server.play(study.slug, link.sign(secret), study.settings.conditions[bot.condition].script, bot.player)

    pool = ThreadPoolExecutor(concurrency)
    try:
        for _ in pool.map(play, bots):
            progress(1)
    finally:
        pool.shutdown(cancel_futures=True)
