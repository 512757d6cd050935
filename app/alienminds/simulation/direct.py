"""Bots that write straight to the database, through the same checks as a browser."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..collection.deletion import delete_unplayed_bots
from ..collection.enrol import Arrival, enrol_all
from ..collection.messages import Submitted
from ..collection.runs import find_seat, find_seats, save, save_visits
from ..engine.phase import Player
from ..engine.record import Record, Response
from ..engine.run import Json, Run, Script, Status
from ..store.database import Database
from ..studies.condition import Condition

END = "The end"
_SECONDS_FOR_A_STEP = 6e-5
_SHARE_OF_MODELLING = 0.2
"""A bot follows one model, where an analysis fits them all."""


class Bot(NamedTuple):
    condition: str
    stimuli_seed: int
    player: Player


def seconds_to_play(condition: Condition, learner: str) -> float:
    """Roughly, for one bot."""
    modelling = 0 if learner == "random" else sum(segment.task.modelling_seconds() for segment in condition.segments)
    return _SECONDS_FOR_A_STEP * condition.screens + _SHARE_OF_MODELLING * modelling


def respond(player: Player, script: Script, view: Json) -> Submitted:
    """A bot has no response time, so it reports none."""
    answer = player(view)
    if answer is None:
        answer = script[view["step"]].plain_answer()
    return Submitted(seq=view["seq"], step=view["step"], answer=answer, rt_ms=None, input="bot")


def _has_reached(run: Run, point: str) -> bool:
    """`point` is one of a condition's `starting_points`."""
    phase = run.script.phase_of(run.step)
    return phase == point or phase.startswith(f"{point}: ")


def _play(run: Run, player: Player, until: str = END) -> list[Submitted]:
    """Answer every step before the phase `until`, in memory."""
    submitted = []
    while run.status == Status.ACTIVE and not _has_reached(run, until):
        submitted.append(respond(player, run.script, run.ahead(most=1)[0]))
        run.answer(submitted[-1].answer)
    return submitted


def simulated_record(condition: Condition, participant: int, player: Player, rng: np.random.Generator) -> Record:
    """One bot's whole visit, with new stimuli. Nothing is stored."""
    run = condition.start(condition.draw_stimuli(rng))
    responses = (Response(given.step, given.answer, given.rt_ms, given.input) for given in _play(run, player))
    return Record(participant, run.stimuli, {response.step: response for response in responses})


def play_directly(database: Database, slug: str, bots: Sequence[Bot]) -> None:
    """The bots share one commit to enrol and one to save, and hold no lock while they play."""
    arrivals = [Arrival(data="simulated", condition=bot.condition, seed=bot.stimuli_seed) for bot in bots]
    seats = []
    try:
        with database.write() as connection:
            seats = find_seats(connection, enrol_all(connection, slug, arrivals))
        visits = {seat.row.token: _play(seat.run, bot.player) for seat, bot in zip(seats, bots, strict=True)}
        save_visits(database, visits)
    except BaseException:  # Ctrl+C, or a model that fails, would leave them as people who never finish.
        delete_unplayed_bots(database, [seat.row.id for seat in seats])
        raise


def jump(database: Database, token: str, phase: str) -> None:
    """Bring a new preview to a phase, with a guessing bot's answers before it."""
    seat = find_seat(database, token)
    if seat.run.seq == 0:
        player = seat.condition.learner("random", {})(np.random.default_rng())
        save(database, token, _play(seat.run, player, phase))
