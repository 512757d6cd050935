"""One participant's stimuli for blocks with tests, and the trials that follow from their choices.

Each block's `trials` holds what is `observed`, and for each node what would follow from zapping it. Free tests are
too many for that, so their blocks hold each trial's `luck`. Either way, no choice can change what was drawn.
"""

from collections.abc import Sequence

import numpy as np

from ... import bayes
from ...bayes.networks import LETTERS
from ...bayes.noisy_or import light_up
from ...bayes.zaps import on_and_off, read_zapped
from ..run import Json
from .common import as_lines, dealt, draw_by_type
from .zapper_settings import ZapperSettings


def draw_networks(task: ZapperSettings, rng: np.random.Generator) -> Json:
    """Each block's true network, with its problem and its own candidates where it has them."""
    if task.problems:
        order = dealt(len(task.listed_problems), task.blocks, rng)
        own = [rng.permutation(task.listed_problems[i]).tolist() for i in order]
        plan = {"networks": [names[rng.integers(len(names))] for names in own], "problems": [i + 1 for i in order]}
        return plan | ({"candidates": own} if task.candidates == "problem" else {})
    if task.candidates == "paper":
        return {"networks": draw_by_type(task.world, task.blocks, rng)}
    return {"networks": [task.world.candidates.name(i) for i in dealt(len(task.world.candidates), task.blocks, rng)]}


def draw_plan(task: ZapperSettings, rng: np.random.Generator) -> Json:
    plan = draw_networks(task, rng)
    zaps = LETTERS[: task.nodes] if task.tests == "one" else ""
    parts = {"observed": task.trials} | dict.fromkeys(zaps, task.zapped_trials)
    counts = list(parts.values())
    shown = task.world.sample(plan["networks"], np.repeat(np.arange(bayes.NO_ZAP, len(zaps)), counts), rng)
    ends = np.cumsum(counts).tolist()
    plan["trials"] = [
        {part: block[end - count : end] for (part, count), end in zip(parts.items(), ends, strict=True)}
        for block in as_lines(np.array(["0", "1"]) if task.is_device else task.draw_words(rng), shown)
    ]
    if isinstance(task.process, bayes.NoisyOr) and task.tests == "any":
        for network, block in zip(plan["networks"], plan["trials"], strict=True):
            parents = np.tile(bayes.Network.parse(network).parent_sets(task.nodes), (task.zapped_trials, 1))
            block["luck"] = task.process.luck(parents, rng).tolist()
    if task.yoked_to:  # For a preview. Anyone else is given an earlier participant's plan and tests.
        spells = list(task.spells.values())
        plan["zaps"] = rng.choice(task.world.zaps, (task.blocks, len(spells))).repeat(spells, 1).tolist()
    return plan


def trials_seen(plan: Json, block: int, zaps: Sequence[str], count: int) -> tuple[list[str], list[str]]:
    """A block's first `count` trials and their tests. `zaps` holds the test that was chosen for each zapped trial."""
    parts = plan["trials"][block - 1]
    observed = parts["observed"][:count]
    tests = list((plan["zaps"][block - 1] if "zaps" in plan else zaps)[: count - len(observed)])
    if tests and "luck" in parts:
        luck = np.array(parts["luck"][: len(tests)])
        states = light_up(luck, *on_and_off(read_zapped(tests, luck.shape[1]), luck.shape[1]))
        tested = [" ".join(map(str, trial)) for trial in states.tolist()]
    else:
        tested = [parts[zap][i] for i, zap in enumerate(tests)]
    return observed + tested, [""] * len(observed) + tests
