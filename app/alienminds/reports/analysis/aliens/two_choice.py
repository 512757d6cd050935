"""Experiment 1 (sections 4.2 to 4.5): accuracy, clusters of people, and each person's own fit."""

from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from .... import bayes
from ....bayes import fitting
from ....bayes.clustering import RESTARTS, cluster, refit
from ....bayes.resampling import FEWEST_PEOPLE, Bootstrap, divide, interval
from ....bayes.trials import Bools, Floats, Ints
from ....progress import counting
from ....tasks.aliens.two_choice import CAUSE, EFFECT, TwoChoice
from ....tasks.run import Json
from ....tasks.task import Task
from ..analysis import Analysis, Group, Measures, gather, select
from ..dataset import Cohort
from ..numbers import counted, with_intervals
from . import two_choice_section
from .published import has_design, published
from .trials import mechanism, naming_impossible_blocks, read_truth, read_words

COMPARED_BLOCKS = 20
USUAL_CLUSTERS = 4
GUESSING_GAIN = 0.02
"""A cluster guesses if its model removes less than this share of a coin's squared error."""
SENSITIVE_GAMMA, ONE_TRIAL_DELTA, INTEGRATING_DELTA = 0.5, 0.5, 2.0


def strategy(gamma: float, delta: float, gain: float) -> str | None:
    if gain < GUESSING_GAIN:
        return "guessers"
    if gamma < SENSITIVE_GAMMA or ONE_TRIAL_DELTA < delta < INTEGRATING_DELTA:
        return None
    return "one-trial Bayesians" if delta <= ONE_TRIAL_DELTA else "integrators"


class TwoChoiceAnalysis(Analysis):
    empty: ClassVar = {"clusters": []}
    headline = staticmethod(two_choice_section.headline)
    present = staticmethod(two_choice_section.present)

    @cached_property
    def _measures(self) -> Measures:
        """Names start with `all.`, or with `first.` for the first blocks if anyone is compared on those."""
        blocks = max(task.block_count for task in self.dataset.tasks)
        trials = max(cast(TwoChoice, task).trials for task in self.dataset.tasks)
        limits = ({"first.": COMPARED_BLOCKS} if self.own_groups() else {}) | {"all.": blocks}

        parts = ((cohort.places, self._measure(cohort, limits, trials)) for cohort in self.dataset.cohorts())
        return gather(len(self.dataset.people), parts)

    def _measure(self, cohort: Cohort, limits: dict[str, int], most_trials: int) -> Measures:
        """Sums by trial and by block are padded to the longest in the study."""
        task = cast(TwoChoice, cohort.task)
        rows = self.dataset.rows(cohort, "trials", block=task.blocks, trial=task.trials)
        said = self.dataset.tables["trials"].read("response", {CAUSE: True, EFFECT: False}.__getitem__, bool, rows)
        truth = read_truth(self.dataset, task, self.dataset.rows(cohort, "blocks", block=task.blocks))
        words, cause = read_words(self.dataset, rows), truth[..., None] == task.world.names.index(CAUSE)
        with naming_impossible_blocks(self.dataset, cohort):
            odds = bayes.log_odds(task.world, words.reshape(-1, *words.shape[2:])).reshape(said.shape)
        scores = {
            "answered": np.ones(said.shape),
            "correct": (said == cause) * 1.0,
            "ideal": bayes.p_common_cause(np.where(cause, odds, -odds), np.inf),
        }
        measures: Measures = {}
        lengths = [min(limit, task.blocks) for limit in limits.values()]
        all_fits = fitting.fit_first_blocks(task.world, words, said, lengths)
        for (prefix, limit), length, fits in zip(limits.items(), lengths, all_fits, strict=True):
            found = vars(fits) | {"said_cause": said[:, :length].sum((1, 2))}
            for name, values in scores.items():
                found[name] = values[:, :length].sum((1, 2))
                found[f"{name}_by_trial"] = np.pad(values[:, :length].sum(1), [(0, 0), (0, most_trials - task.trials)])
                found[f"{name}_by_block"] = np.pad(values[:, :length].sum(2), [(0, 0), (0, limit - length)])
            measures |= {prefix + name: values for name, values in found.items()}
        return measures

    def own_groups(self) -> list[Group]:
        places = [
            place
            for place, (person, task) in enumerate(zip(self.dataset.people, self.dataset.tasks, strict=True))
            if (person.setting == "lab" and task.block_count > COMPARED_BLOCKS) or has_design(task, "exp1-lab")
        ]
        title = f"Lab design, first {COMPARED_BLOCKS} blocks"
        return [Group("first_blocks", "lab", title, np.array(places))] if places else []

    def results(self, group: Group) -> Json:
        shortened = group.by == "first_blocks"
        prefix = "first." if shortened else "all."
        m = select({k.removeprefix(prefix): v for k, v in self._measures.items() if k.startswith(prefix)}, group.places)
        people, tasks = ([found[i] for i in group.places] for found in (self.dataset.people, self.dataset.tasks))
        if shortened:
            paper = published([task.model_copy(update={"blocks": COMPARED_BLOCKS}) for task in tasks], ["lab"])
        else:
            paper = published(tasks, {person.setting for person in people})
        boot = Bootstrap(len(people), self.choices.rng(0))
        own = m["correct"] / m["answered"]
        accuracy = {"overall": boot.ratio(own), "ideal": boot.ratio(m["ideal"] / m["answered"])}
        accuracy["chance"] = np.array([0.5, np.nan, np.nan])
        most = min(max(USUAL_CLUSTERS, self.choices.clusters), len(people))
        chosen = min(self.choices.clusters, most)
        counts = counting(f"Finding clusters ({group.title})", most, range(1, most + 1))
        solutions = [self._solution(m, own, count, boot, count == chosen) for count in counts]
        members = [solution.pop("members") for solution in solutions][chosen - 1]
        best_rule = fitting.first_least(m["bic"])
        shares = boot.ratio(best_rule[:, None] == np.arange(len(fitting.RULES)))
        return {
            **with_intervals("accuracy", accuracy),
            **_curves(m, "correct", np.ones(len(people), bool), boot),
            "ideal": _curves(m, "ideal", np.ones(len(people), bool), boot),
            "clusters_asked": self.choices.clusters,
            "clusters": solutions[chosen - 1]["clusters"],
            "clusterings": solutions,
            "rules": {
                rule: {"best_for": (best_rule == i).sum(), "share": shares[i], "bic": m["bic"][:, i].sum()}
                for i, rule in enumerate(fitting.RULES)
            },
            "individuals": _individuals(m, [person.participant for person in people], own, members, best_rule),
            "paper": paper,
            "paper_on_first_blocks": not shortened and all(has_design(task, "exp1-lab") for task in tasks),
        }

    def _solution(self, m: Measures, accuracy: Floats, count: int, boot: Bootstrap, chosen: bool) -> Json:
        error = m["squared_error"]
        found = cluster(error, count, self.choices.rng(1, count))
        memberships, clusters = found.members == np.arange(len(found.settings))[:, None], []
        for mine, setting, summed in zip(memberships, found.settings, memberships.astype(float) @ error, strict=True):
            gamma, delta = map(float, fitting.grid_point(setting))
            answers, causes, misfit = m["answered"][mine].sum(), m["said_cause"][mine].sum(), error[mine, setting].sum()
            about = {
                "gamma": gamma,
                "delta": delta,
                "size": mine.sum(),
                "name": strategy(gamma, delta, 1 - misfit / (answers / 4)) if count > 1 else None,
                "r_squared": 1 - divide(misfit, causes * (1 - causes / answers)),
                "delta_identified": _delta_matters(summed, setting, answers),
                "accuracy": boot.ratio(accuracy * mine, mine),
                "histogram": np.bincount((accuracy[mine] * 20 + 0.5 + 1e-9).astype(int), minlength=21),
            }
            if chosen and mine.sum() >= FEWEST_PEOPLE:
                counts = boot.counts[:, mine]
                counts = counts[counts.any(1)]
                refits = fitting.grid_point(refit(error[mine], counts))
                about |= {"gamma_interval": interval(refits[0]), "delta_interval": interval(refits[1])}
            clusters.append(about | _curves(m, "correct", mine, boot))
        return {
            "count": count,
            "squared_error": found.error,
            "restarts": found.restarts,
            "found_best": found.found_best,
            "agreement": found.agreement,
            "clusters": clusters,
            "members": found.members,
        }

    @staticmethod
    def procedure(task: Task) -> str:
        task = cast(TwoChoice, task)
        return (
            f"After instructions and a pretest, each participant saw {counted(task.blocks, 'block')} of "
            f"{counted(task.trials, 'trial')}. In a block, the words of three aliens came from a common cause "
            f"({CAUSE}) or a common effect ({EFFECT}), balanced over blocks and shuffled. {mechanism(task)} After "
            "each trial the participant chose one of the two networks, with earlier trials hidden and no feedback."
        )

    @staticmethod
    def methods() -> str:
        return (
            "Answers were modelled by Eq. 4 and 5 of Steyvers et al. (2003), with each participant's own α and n, on "
            f"a grid of {len(fitting.GAMMAS)} values of γ and {len(fitting.DELTAS)} of δ from 0 to infinity. "
            f"Participants were clustered by least squares as in their section 4.4, keeping the best of {RESTARTS} "
            "restarts. Each participant was also fitted by maximum likelihood, and compared by BIC with guessing and "
            "with the counting heuristic of their section 7.5, given a lapse rate."
        )


def _delta_matters(error: Floats, setting: int, answers: int) -> bool:
    """False for guessers, and where every delta fits alike, as with one trial a block."""
    profile = error.reshape(len(fitting.DELTAS), -1).min(1)
    return bool(np.ptp(profile) > 1e-6 and 1 - error[setting] / (answers / 4) >= GUESSING_GAIN)


def _curves(m: Measures, name: str, mine: Bools, boot: Bootstrap) -> Json:
    parts, answered = (np.hstack([m[f"{n}_by_trial"], m[f"{n}_by_block"]]) * mine[:, None] for n in (name, "answered"))
    estimates, reached = boot.ratio(parts, answered), answered.any(0)
    is_trial = np.arange(len(estimates)) < m["answered_by_trial"].shape[1]
    return {"by_trial": estimates[reached & is_trial], "by_block": estimates[reached & ~is_trial]}


def _individuals(m: Measures, participants: list[int], accuracy: Floats, members: Ints, rules: Ints) -> list[Json]:
    columns: Json = {"participant": participants, "accuracy": accuracy.tolist(), "cluster": (members + 1).tolist()}
    for name in ("gamma", "delta"):
        ends = m[f"{name}_interval"]
        columns[name], columns[f"{name}_interval"] = m[name].tolist(), ends.tolist()
        columns[f"{name}_identified"] = fitting.identified(ends).tolist()
    columns["lapse"] = m["lapse"].tolist()
    columns["bic"] = [dict(zip(fitting.RULES, row, strict=True)) for row in m["bic"].tolist()]
    columns["best"] = [fitting.RULES[rule] for rule in rules]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
