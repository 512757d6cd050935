"""Answers against the true network. Each measure has a row for each block, and is summed for each person."""

from math import inf

import numpy as np

from alienminds import bayes
from alienminds.bayes import statistics
from alienminds.bayes.graphs.features import LINK_KINDS, link_kinds, pair_agreement
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import FORGETTING
from alienminds.bayes.models.learners import Learner
from alienminds.bayes.numerics import TIE
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures
from alienminds.reporting.analysis.numbers import with_intervals

from ..model_tables import LEADERS
from ..scores import best_shares, score_answers

SCORED = ("first", "final", "chance", "ideal_first", "ideal_final", "ideal_zapped_only", "forgetful_final")
OBSERVERS = ("people", "ideal", "forgetful")
MASSES = ("true_network", "best_network", "leading", "remaining")
BEST_TESTS = Learner.of("rational_identification", {"beta": inf})
_BEST_ZAP_BELIEFS = 300_000
_MOST_REPLAYS = 100


def scored_answers(blocks: Batch) -> Floats:
    """Each network's share of each of `SCORED`: (blocks, scored, networks). What the design lacks is all 0."""
    schedule, history = blocks.schedule, blocks.history
    before, observed, final = history.belief([0, schedule.observed, schedule.length]).swapaxes(0, 1)
    found = {name: blocks.shares[:, column] for column, name in enumerate(schedule.answers.values())}
    found["chance"], found["ideal_final"] = np.full_like(before, 1 / before.shape[1]), best_shares(final)
    found["forgetful_final"] = best_shares(history.belief([schedule.length], FORGETTING.default)[:, 0])
    if schedule.design.answers.get(schedule.length) == "first":  # They stopped before any test.
        found["first"], found["ideal_first"] = found["final"], found["ideal_final"]
    if 0 < schedule.observed < schedule.length:
        tested = blocks.world.posterior(history.words[:, schedule.observed :], history.zapped[:, schedule.observed :])
        found["ideal_first"], found["ideal_zapped_only"] = best_shares(observed), best_shares(tested)
    return np.stack([found.get(name, 0 * before) for name in SCORED], 1)


def measure_scores(blocks: Batch, truth: Ints, shares: Floats) -> Measures:
    """`exact` and `link_score` are by `SCORED`, and `scored` counts what they sum."""
    scored = np.asarray(shares.any(-1))
    exact, links = score_answers(blocks.world.candidates, shares, truth)
    return {"exact": exact, "link_score": links * scored, "scored": scored}


def measure_accuracy(blocks: Batch, truth: Ints, shares: Floats, most_blocks: int) -> Measures:
    """The scores, and `by_block` for the final answers."""
    found, column = measure_scores(blocks, truth, shares), [SCORED.index("final")]
    final = np.eye(most_blocks)[blocks.order] * found["scored"][:, column]
    return found | {"by_block": final * found["exact"][:, column], "by_block_count": final}


def replayed_accuracy(blocks: Batch, truth: Ints, learner: Learner, replays: int, rng: np.random.Generator) -> Floats:
    """The ideal observer's score, had the learner chosen the tests after each block's observed trials."""
    schedule, truths = blocks.schedule.tests_alone(), truth.repeat(replays)
    learner.play(history := blocks.history.resumed(blocks.schedule.observed, replays), schedule, truths, rng)
    scores = bayes.score(bayes.best_networks(history.belief([schedule.length])[:, 0]), truths)
    return np.asarray(scores.reshape(-1, replays).mean(1))


def measure_best_zap(blocks: Batch, truth: Ints, all_blocks: int, rng: np.random.Generator) -> Measures:
    """A small study's blocks are replayed many times, so that chance in the simulated trials averages out."""
    if not blocks.schedule.tests:
        return {}
    cost = all_blocks * len(blocks.schedule.tests) ** 0.5 * len(blocks.world.candidates) * len(blocks.world.zaps) / 3
    replays = int(np.clip(_BEST_ZAP_BELIEFS // cost, 1, _MOST_REPLAYS))
    return {"best_zap": replayed_accuracy(blocks, truth, BEST_TESTS, replays, rng), "zap_blocks": np.ones(len(truth))}


def measure_trials(blocks: Batch, truth: Ints, longest: int) -> Measures:
    """`curve` is the link score by `OBSERVERS` and trials seen. `links` is by people and ideal, and `LINK_KINDS`."""
    schedule, history, candidates = blocks.schedule, blocks.history, blocks.world.candidates
    curve, counted = np.zeros((2, len(truth), len(OBSERVERS), longest + 1))
    every, drawn = range(schedule.length + 1), blocks.shares @ candidates.links
    beliefs = history.ideal, history.belief(every, FORGETTING.default)
    guesses = [drawn, *(best_shares(belief) @ candidates.links for belief in beliefs)]
    for observer, (links, seen) in enumerate(zip(guesses, (schedule.answers, every, every), strict=True)):
        curve[:, observer, list(seen)] = pair_agreement(candidates, links, truth[:, None])
        counted[:, observer, list(seen)] = 1
    final, kinds = history.ideal[:, -1], np.eye(len(LINK_KINDS))[link_kinds(candidates, truth)]
    ordered = np.sort(final)[:, ::-1]
    leading, remaining = ordered[:, :LEADERS].sum(1), ordered[:, LEADERS:].sum(1)
    found = {
        "curve": curve,
        "curve_blocks": counted,
        "masses": np.column_stack([final[np.arange(len(truth)), truth], ordered[:, 0], leading, remaining]),
    }
    if schedule.length in schedule.answers:
        found |= {"links": np.stack([drawn[:, -1], final @ candidates.links], 1) @ kinds, "link_counts": kinds.sum(1)}
    return found


def measure_confidence(blocks: Batch, truth: Ints, confidence: Floats) -> Measures:
    """By the rating and the ideal observer's belief in the answer, and then for right and for wrong answers."""
    answered = blocks.shares[:, -1] > 0
    is_right = answered[np.arange(len(truth)), truth]
    rated = np.column_stack([is_right, ~is_right])
    warranted = (answered * blocks.history.belief([blocks.schedule.length])[:, 0]).sum(1)
    return {"confidence": np.column_stack([confidence / 100, warranted])[..., None] * rated[:, None], "rated": rated}


def own_scores(m: Measures, grain: str = "exact") -> dict[str, Floats]:
    """Each person's mean, by `SCORED`. `grain` is `exact` or `link_score`."""
    return dict(zip(SCORED, divide(m[grain], m["scored"]).T, strict=True))


def accuracy(m: Measures) -> Json:
    exact, links = (
        dict(zip(SCORED, statistics.share(m[x], m["scored"]), strict=True)) for x in ("exact", "link_score")
    )
    own = own_scores(m)
    gain = own["final"] - own["first"]
    exact["ideal_best_zap"] = (
        statistics.share(m["best_zap"], m["zap_blocks"]) if "best_zap" in m else np.full(3, np.nan)
    )
    changes = {"improved": gain > TIE, "worsened": gain < -TIE, "level": abs(gain) <= TIE}
    by_block = divide(m["by_block"], m["by_block_count"])
    return {
        **with_intervals("accuracy", exact | {"gain": statistics.mean(gain)}),
        "partial_credit": {"link": links},
        "changes": None if np.isnan(gain).all() else {name: marks.sum() for name, marks in changes.items()},
        "by_block": statistics.share(by_block)[m["by_block_count"].any(0)],
        "learning": statistics.within(statistics.slopes(by_block)),
    }


def by_trial(m: Measures) -> Json:
    length = np.flatnonzero(m["curve_blocks"].any((0, 1))).max() + 1
    curve = statistics.share(m["curve"][..., :length], m["curve_blocks"][..., :length])
    links = statistics.share(m["links"], m["link_counts"][:, None]) if "links" in m else np.full((2, 4, 3), np.nan)
    return {
        "link_score_by_trial": dict(zip(OBSERVERS, curve, strict=True)),
        "links": {kind: {"people": links[0, i], "ideal": links[1, i]} for i, kind in enumerate(LINK_KINDS)},
        "ideal_belief": dict(zip(MASSES, statistics.share(m["masses"], m["blocks"][:, None]), strict=True)),
    }


def confidence(m: Measures) -> Json:
    rated, ideal = statistics.share(m["confidence"], m["rated"][:, None])
    return {answer: {"rated": rated[i], "ideal": ideal[i]} for i, answer in enumerate(("right", "wrong"))}
