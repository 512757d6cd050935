"""One participant's stimuli for blocks with tests, and the trials that follow from their choices.

Each block's `trials` holds what is `observed`, and for each node what would follow from zapping it. Free tests are
too many for that, so their blocks hold each trial's noise. Either way, no choice can change what was
drawn. A script's later trials are held as `scripted`. Where problems differ in size, `nodes` holds each
block's number.

Where letters are dealt, `places` holds the node at each place on the screen, and `offered` the study's list of
candidates in the order shown. `paid_answer` holds a number from 0 to 1 that picks the answer which earns the points.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import cast

import numpy as np

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.mechanisms.hidden import UNSEEN, UNSEEN_WORD
from alienminds.bayes.mechanisms.interventions import on_and_off, read_zapped
from alienminds.bayes.trials import Mechanism as Process
from alienminds.engine.problems import balanced_sample
from alienminds.engine.run import Json

from .common import as_lines, draw_by_type
from .mechanism import FreelyTested
from .settings import ZapperSettings

_NOISE = "luck"
"""The key under which released versions stored the noise."""


def draw_networks(task: ZapperSettings, rng: np.random.Generator) -> Json:
    """Each block's true network, with its problem and its own candidates where it has them."""
    stimuli = _draw_from_the_lists(task, rng)
    if task.fixed_trials and task.script_draws_the_truth:
        # The trials came first, so a candidate is true as often as it would be among the blocks that showed them.
        stimuli["networks"] = [
            world.candidates.name(rng.choice(len(world.candidates), p=task.fixed_trials.posterior(world)))
            for world in _worlds(task, stimuli)
        ]
    return stimuli


def _worlds(task: ZapperSettings, stimuli: Json) -> list[bayes.World]:
    """Each block's."""
    return [task.world_with(own) for own in stimuli.get("candidates", [None] * task.blocks)]


def _draw_from_the_lists(task: ZapperSettings, rng: np.random.Generator) -> Json:
    if task.problems:
        order = task.draw_problems(task.blocks, rng)
        own = [rng.permutation(task.listed_problems[i]).tolist() for i in order]
        stimuli = {"networks": [names[rng.integers(len(names))] for names in own], "problems": [i + 1 for i in order]}
        return stimuli | ({"candidates": own} if task.candidates == "problem" else {})
    if task.candidates == "paper":
        return {"networks": draw_by_type(task.world, task.blocks, rng)}
    return {
        "networks": [
            task.world.candidates.name(i) for i in balanced_sample(len(task.world.candidates), task.blocks, rng)
        ]
    }


def draw_stimuli(task: ZapperSettings, rng: np.random.Generator) -> Json:
    stimuli = draw_networks(task, rng)
    worlds = _worlds(task, stimuli)
    if len(task.node_counts) > 1:
        stimuli["nodes"] = [world.nodes for world in worlds]
    if script := task.fixed_trials:
        trials = {"observed": list(script.shown[: task.observed]), "scripted": list(script.shown[task.observed :])}
        stimuli |= {"trials": [trials] * task.blocks, "zaps": [list(script.zaps[task.observed :])] * task.blocks}
    else:
        stimuli |= _draw_outcomes(task, stimuli["networks"], worlds, rng)
    if task.letters == "dealt":
        stimuli["places"] = ["".join(rng.permutation(list(LETTERS[: world.nodes]))) for world in worlds]
    if task.candidates_shown != task.candidates:
        stimuli["offered"] = [rng.permutation(world.names).tolist() for world in worlds]
    if task.paid_answer == "random":
        stimuli["paid_answer"] = rng.random(task.blocks).tolist()
    return stimuli


def _draw_outcomes(
    task: ZapperSettings, networks: list[str], worlds: list[bayes.World], rng: np.random.Generator
) -> Json:
    stimuli: Json = {"trials": _draw_trials(task, networks, worlds, rng)}
    if task.tests == "any":
        for network, world, block in zip(networks, worlds, stimuli["trials"], strict=True):
            parents = np.tile(bayes.Network.parse(network).parent_sets(world.nodes), (task.zapped_trials, 1))
            block[_NOISE] = cast(FreelyTested, task.process).noise(parents, rng).tolist()
    if task.yoked_to:  # For a preview. Anyone else is given an earlier participant's stimuli and tests.
        repeats = list(task.intervention_schedule.values())
        stimuli["zaps"] = [rng.choice(world.zaps, len(repeats)).repeat(repeats).tolist() for world in worlds]
    return stimuli


def _draw_trials(
    task: ZapperSettings, networks: list[str], worlds: list[bayes.World], rng: np.random.Generator
) -> list[Json]:
    """Each block's observed trials, and those that would follow each single test."""
    drawn = []
    for nodes in sorted({world.nodes for world in worlds}):
        indices = [index for index, world in enumerate(worlds) if world.nodes == nodes]
        zaps = LETTERS[: worlds[indices[0]].visible] if task.tests == "one" else ""
        parts = {"observed": task.trials} | dict.fromkeys(zaps, task.zapped_trials)
        zapped = np.repeat(np.arange(bayes.NO_ZAP, len(zaps)), list(parts.values()))
        drawn.append((indices, parts, worlds[indices[0]].sample([networks[index] for index in indices], zapped, rng)))
    spelling = task.mechanism_in_use.draw_spelling(rng)
    trials = {}
    for indices, parts, shown in drawn:
        ends = zip(parts.items(), accumulate(parts.values()), strict=True)
        spans = {part: slice(end - count, end) for (part, count), end in ends}
        for index, block in zip(indices, as_lines(spelling, shown), strict=True):
            trials[index] = {part: block[span] for part, span in spans.items()}
    return [trials[index] for index in range(len(worlds))]


def trials_seen(process: Process, drawn: Json, zaps: Sequence[str], count: int) -> tuple[list[str], list[str]]:
    """The first `count` trials of the block whose stimuli are `drawn`, and their tests.

    `zaps` holds the test that was chosen for each zapped trial.
    """
    parts = drawn["trials"]
    observed = parts["observed"][:count]
    tests = list(drawn.get("zaps", zaps)[: count - len(observed)])
    if "scripted" in parts:
        tested = parts["scripted"][: len(tests)]
    elif tests and _NOISE in parts:
        noise = np.array(parts[_NOISE][: len(tests)])
        nodes = noise.shape[1]
        parents = np.array(bayes.Network.parse(drawn["networks"]).parent_sets(nodes))
        states = cast(FreelyTested, process).states(noise, parents, *on_and_off(read_zapped(tests, nodes), nodes))
        tested = [" ".join(UNSEEN_WORD if x == UNSEEN else str(x) for x in trial) for trial in states.tolist()]
    else:
        tested = [parts[zap][i] for i, zap in enumerate(tests)]
    return observed + tested, [""] * len(observed) + tests
