"""Experiment 1 (sections 4.2 to 4.6): accuracy, learning, clusters of people, and each person's own fit."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np

from alienminds import bayes
from alienminds.bayes import statistics
from alienminds.bayes.numerics import first_least
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Bools, Floats, Ints
from alienminds.bayes.two_choice import fitting
from alienminds.bayes.two_choice.clustering import RESTARTS
from alienminds.bayes.two_choice.evidence import accumulate
from alienminds.bayes.two_choice.least_squares import squared_errors_of
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.plugins.networks.report.published import has_design, published
from alienminds.progress import counting
from alienminds.reporting.analysis.analysis import BRIEFED, Analysis, Group, Measure, Measures, Timing, gather, select
from alienminds.reporting.analysis.numbers import counted, with_intervals

from ..options import DEFAULT_CLUSTERS
from ..task import CAUSE, EFFECT, TwoChoice
from . import section
from .answers import read_answers
from .clusters import solution

if TYPE_CHECKING:
    from alienminds.reporting.analysis.dataset import Cohort

COMPARED_BLOCKS = 20
USUAL_CLUSTERS = 4
MEASURES = {"overall": "Accuracy", "final": "Accuracy on a block's last trial"}
_ODDS_EDGES = (-6, -4, -2, 0, 2, 4, 6)
"""Answers are grouped by the ideal observer's log odds, between these."""
_FITTED = ("counting", "bayesian")


class TwoChoiceAnalysis(Analysis):
    empty: ClassVar = {"clusters": []}
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    @cached_property
    def _measures(self) -> Measures:
        """Names start with `all.`, or with `first.` for the first blocks if anyone is compared on those."""
        blocks = max(self.dataset.block_counts)
        trials = max(cast(TwoChoice, task).trials for task in self.dataset.tasks)
        limits = ({"first.": COMPARED_BLOCKS} if self.own_groups() else {}) | {"all.": blocks}
        parts = ((own[0].indices, self._measure(own, limits, trials)) for own in self.dataset.courses())
        return gather(len(self.dataset.people), parts)

    def _measure(self, course: Sequence[Cohort], limits: dict[str, int], most_trials: int) -> Measures:
        """What goes by trial or by block is padded to the longest in the study: means with NaN, and evidence with 0."""
        answers, is_cause = read_answers(self.dataset, course)
        measures: Measures = {}
        lengths = [min(limit, is_cause.shape[1]) for limit in limits.values()]
        errors = squared_errors_of(answers, lengths)
        for (prefix, limit), length, error in zip(limits.items(), lengths, errors, strict=True):
            kept, cause = answers.some(np.s_[:, :length]), is_cause[:, :length]
            evidence, _, said, asked = kept
            fits, odds = fitting.fit_answers(kept), accumulate(evidence, np.inf)
            no_padding, missing_blocks, missing_trials = (0, 0), (0, limit - length), (0, most_trials - said.shape[2])
            found = _own_fits(fits) | {
                "squared_error": error,
                "answers": asked.sum((1, 2)),
                "said_cause": said.sum((1, 2)),
                "evidence": np.pad(np.where(cause, evidence, -evidence), [no_padding, missing_blocks, missing_trials]),
                "asked": np.pad(asked, [no_padding, missing_blocks, missing_trials]),
            }
            chances = {"people": said.astype(float), "ideal": bayes.p_common_cause(odds, np.inf)}
            chances |= {rule: fits.chances[:, [*fitting.RULES].index(rule)] for rule in _FITTED}
            for who, chance in chances.items():
                right = np.where(cause, chance, 1 - chance) * asked
                by_trial, by_block = (divide(right.sum(axis), asked.sum(axis)) for axis in (1, 2))
                found[who] = right.mean((1, 2), where=asked)
                found[f"{who}_by_trial"] = np.pad(by_trial, [no_padding, missing_trials], constant_values=np.nan)
                found[f"{who}_by_block"] = np.pad(by_block, [no_padding, missing_blocks], constant_values=np.nan)
                found[f"{who}_by_odds"] = _by_odds(chance, odds, asked)
            measures |= {prefix + name: values for name, values in found.items()}
        return measures

    def measures(self) -> dict[str, Measure]:
        def measure(course: Sequence[Cohort]) -> tuple[Ints, Measures]:
            answers, is_cause = read_answers(self.dataset, course)
            return course[0].indices, accuracy_of(answers.said_cause == is_cause, answers.asked)

        values = gather(len(self.dataset.people), map(measure, self.dataset.courses()))
        return {name: Measure(title, values[name]) for name, title in MEASURES.items()}

    @staticmethod
    def timings(task: Task) -> Sequence[Timing]:
        return [Timing("response_time", "Response time", "trials", ("rt_ms",))]

    def own_groups(self) -> list[Group]:
        blocks = self.dataset.block_counts
        indices = [
            index
            for index, (person, own) in enumerate(zip(self.dataset.people, self.dataset.stretches, strict=True))
            if (person.venue == "lab" and blocks[index] > COMPARED_BLOCKS)
            or (len(own) == 1 and has_design(own[0].task, "exp1-lab"))
        ]
        title = f"Lab design, first {COMPARED_BLOCKS} blocks"
        return [Group("first_blocks", "lab", title, np.array(indices))] if indices else []

    def results(self, group: Group) -> Json:
        shortened = group.by == "first_blocks"
        prefix = "first." if shortened else "all."
        m = select(
            {k.removeprefix(prefix): v for k, v in self._measures.items() if k.startswith(prefix)}, group.indices
        )
        people, tasks = [self.dataset.people[i] for i in group.indices], self.dataset.tasks_of(group.indices)
        if shortened:
            paper = published([task.model_copy(update={"blocks": COMPARED_BLOCKS}) for task in tasks], ["lab"])
        else:
            paper = published(tasks, {person.venue for person in people})
        accuracy = {"overall": statistics.share(m["people"]), "ideal": statistics.share(m["ideal"])}
        accuracy["chance"] = np.array([0.5, np.nan, np.nan])
        asked = self.choices.options.get("clusters", DEFAULT_CLUSTERS)
        most = min(max(USUAL_CLUSTERS, asked), len(people))
        chosen = min(asked, most)
        counts = counting(f"Finding clusters ({group.title})", most, range(1, most + 1))
        solutions = [solution(m, count, self.choices.rng(1, count)) for count in counts]
        members = [found.pop("members") for found in solutions][chosen - 1]
        best_rule = first_least(m["bic"])
        shares = statistics.share_of_people(best_rule[:, None] == np.arange(len(fitting.RULES)))
        return {
            **with_intervals("accuracy", accuracy),
            **_curves(m, "people"),
            "ideal": _curves(m, "ideal"),
            "fitted": {rule: _curves(m, rule) for rule in _FITTED},
            "odds_edges": _ODDS_EDGES,
            "learning": statistics.within(statistics.slopes(m["people_by_block"])),
            "clusters_asked": asked,
            "clusters": solutions[chosen - 1]["clusters"],
            "clusterings": solutions,
            "rules": {
                rule: {"best_for": (best_rule == i).sum(), "share": shares[i], "bic": m["bic"][:, i].sum()}
                for i, rule in enumerate(fitting.RULES)
            },
            "individuals": _individuals(m, [person.participant for person in people], members, best_rule),
            "paper": paper,
            "paper_on_first_blocks": not shortened and all(has_design(task, "exp1-lab") for task in tasks),
        }

    @staticmethod
    def procedure(task: Task) -> str:
        task = cast(TwoChoice, task)
        return (
            f"{BRIEFED}each participant saw {counted(task.blocks, 'block')} of "
            f"{counted(task.trials, 'trial')}. In a block, the words of three aliens came from a common cause "
            f"({CAUSE}) or a common effect ({EFFECT}), balanced over blocks and shuffled. "
            f"{task.mechanism_in_use.methods} After "
            "each trial the participant chose one of the two networks, with earlier trials hidden and no feedback."
        )

    @staticmethod
    def methods() -> str:
        return (
            "Answers were modelled as in Steyvers et al. (2003), with each participant's own α and n: the chance of "
            "answering common cause is logistic in γ times the log odds, in which a trial's weight falls by the factor "
            f"e in δ trials. Fits searched {len(fitting.GAMMAS)} values of γ and {len(fitting.DELTAS)} of δ, from 0 to "
            "infinity. Each participant was fitted by maximum likelihood, with a lapse rate ε (the chance of "
            f"guessing, at {len(fitting.LAPSES)} values from 0 to 1) and profile-likelihood intervals. That model was "
            "compared by BIC with guessing, and with a heuristic that answers common cause if all three aliens agreed "
            "on most trials so far, given a lapse rate of its own. Participants were also clustered by the method of "
            f"Steyvers et al., by least squares with the lapse rate fixed at 0, keeping the best of {RESTARTS} "
            "restarts. Learning was tested by a t-test of each participant's linear trend in accuracy over blocks."
        )


def _own_fits(fits: fitting.Fits) -> Measures:
    intervals = {f"{name}_interval": ends for name, ends in fits.intervals.items()}
    return (
        fits.estimates["bayesian"]
        | intervals
        | {"counting_lapse": fits.estimates["counting"]["lapse"], "bic": fits.bic}
    )


def accuracy_of(right: Bools, asked: Bools) -> Measures:
    """Each person's `MEASURES`, from arrays of the shape (people, blocks, trials)."""
    last = asked.sum(2, keepdims=True) - 1
    return {"overall": right.mean((1, 2), where=asked), "final": np.take_along_axis(right, last, 2).mean((1, 2))}


def _by_odds(values: Floats, odds: Floats, asked: Bools) -> Floats:
    """Each person's mean in each band of log odds."""
    people, bands = len(odds), len(_ODDS_EDGES) + 1
    cells = (np.digitize(odds, _ODDS_EDGES) + bands * np.arange(people)[:, None, None])[asked]
    sums, counts = (np.bincount(cells, weights, people * bands) for weights in (values[asked], None))
    return divide(sums, counts).reshape(people, bands)


def _curves(m: Measures, who: str) -> Json:
    """Accuracy by trial and by block, as far as anyone got, and the share of common-cause answers by log odds."""
    curves = {curve: statistics.share(m[f"{who}_{curve}"]) for curve in ("by_trial", "by_block")}
    reached = {curve: estimates[~np.isnan(estimates[:, 0])] for curve, estimates in curves.items()}
    return reached | {"by_odds": statistics.share(m[f"{who}_by_odds"])}


def _individuals(m: Measures, participants: list[int], members: Ints, rules: Ints) -> list[Json]:
    columns: Json = {"participant": participants, "accuracy": m["people"].tolist(), "cluster": (members + 1).tolist()}
    for name in (parameter.name for parameter in fitting.RULES["bayesian"]):
        ends = m[f"{name}_interval"]
        columns[name], columns[f"{name}_interval"] = m[name].tolist(), ends.tolist()
        columns[f"{name}_identified"] = fitting.identified(name, ends).tolist()
    columns["counting_lapse"] = m["counting_lapse"].tolist()
    columns["bic"] = [dict(zip(fitting.RULES, row, strict=True)) for row in m["bic"].tolist()]
    columns["best"] = np.array([*fitting.RULES])[rules].tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
