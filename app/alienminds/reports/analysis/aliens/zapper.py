"""Blocks with tests: accuracy, learning and the choice of test, with sections 5.3 and 6.2 for the paper's design."""

from functools import cached_property, partial
from typing import ClassVar, cast

import numpy as np

from .... import bayes
from ....bayes.choice import FORGETTING, TEST_MODELS, Situation
from ....bayes.resampling import FEWEST_PEOPLE, Bootstrap, divide, interval
from ....bayes.scoring import TIE
from ....bayes.structure import LINK_KINDS
from ....bayes.trials import Floats, Ints
from ....bayes.world import softmax
from ....bayes.zaps import ZAP_KINDS
from ....tasks.aliens.zapper import Zapper
from ....tasks.run import Json
from ....tasks.task import Task
from ..analysis import Analysis, Group, Measures, gather, select
from ..dataset import Cohort, Person
from ..numbers import with_intervals
from ..two_cores import results_of
from . import paper_measures, zapper_procedure, zapper_section
from .published import published
from .trials import naming_impossible_blocks
from .zapper_blocks import Blocks, read_blocks
from .zapper_measures import (
    MASSES,
    OBSERVERS,
    SCORED,
    best_shares,
    measure,
    measure_accuracy,
    measure_choices,
    measure_learning,
    scored_answers,
)

DECISIVE = np.log(20)
"""The lead in log-likelihood that one model needs over another."""
_PEOPLE_IN_A_JOB = 125
_NO_CHOICES: Json = {"choices": 0, "zap_models": {}, "best_zap_model": None, "not_told_apart": [], "mixture": None}


class ZapperAnalysis(Analysis):
    empty: ClassVar = {"accuracy": dict.fromkeys(SCORED), "zap_models": {}}
    headline = staticmethod(zapper_section.headline)
    present = staticmethod(zapper_section.present)

    @cached_property
    def _tasks(self) -> list[Zapper]:
        return cast(list[Zapper], self.dataset.tasks)

    @cached_property
    def _everyone(self) -> Measures:
        """A measure is 0 for those whose design lacks it."""
        longest = max(task.length for task in self._tasks)
        only_paper = all(map(paper_measures.is_paper_design, self._tasks))

        def of_cohort(number: int, cohort: Cohort) -> tuple[Ints, Measures]:
            task, people, rng = cast(Zapper, cohort.task), len(cohort.places), self.choices.rng(1, number)

            def measures(blocks: Blocks) -> Measures:
                with naming_impossible_blocks(self.dataset, cohort, blocks.places):
                    _ = blocks.history.ideal
                shares = scored_answers(blocks)
                found = measure_accuracy(blocks, shares, len(self._tasks), rng) | measure_choices(blocks)
                if paper_measures.is_paper_design(task):
                    found |= paper_measures.measure_paper(blocks, shares)
                return found if only_paper and not task.confidence else found | measure_learning(blocks, longest)

            return cohort.places, measure(task, people, read_blocks(self.dataset, cohort), measures)

        jobs = [partial(of_cohort, *each) for each in enumerate(self.dataset.cohorts(_PEOPLE_IN_A_JOB))]
        return gather(len(self.dataset.people), results_of(jobs))

    def results(self, group: Group) -> Json:
        m, boot = select(self._everyone, group.places), Bootstrap(len(group.places), self.choices.rng(0))
        people, tasks = [self.dataset.people[i] for i in group.places], [self._tasks[i] for i in group.places]
        is_paper = all(map(paper_measures.is_paper_design, tasks))
        targets, explained = paper_measures.zap_targets(m, boot) if is_paper else (None, None)
        own, chose = divide(m["scores"], m["scored"][..., None]), m["choices"] > 0
        found: Json = _accuracy(m, boot) | {"zap_targets": targets} | _NO_CHOICES
        if chose.any():
            among = boot if chose.all() else Bootstrap(int(chose.sum()), self.choices.rng(3))
            found |= _choices(select(m, np.flatnonzero(chose)), among, explained)
        found["individuals"] = [
            {
                "participant": person.participant,
                "first": own[i, 0, 0],
                "final": own[i, 1, 0],
                "final_links": own[i, 1, 1],
            }
            | {
                "log_likelihood": dict(zip(bayes.CHOICE_MODELS, m["log_likelihood"][i], strict=True))
                if chose[i]
                else None
            }
            | {key: m[f"mixture_{key}"][i] if chose[i] else None for key in ("weight", "weight_sd", "tau")}
            for i, person in enumerate(people)
        ]
        if is_paper:
            credit = dict(zip(SCORED, boot.ratio(m["class_credit"], m["scored"]), strict=True))
            found["partial_credit"] = {"markov_class": credit, **found["partial_credit"]}
            found |= {"by_true_class": paper_measures.accuracy_by_class(m, boot)} | paper_measures.classes_together(
                m, boot
            )
        else:
            found |= _learning(m, boot, max(task.length for task in tasks))
        if any(task.confidence for task in tasks):
            rows = boot.ratio(m["confidence"], m["rated"][:, None])
            found["confidence"] = {
                x: {"rated": rows[0, i], "ideal": rows[1, i]} for i, x in enumerate(("right", "wrong"))
            }
        if pairs := self._yoked_pairs(people, own[:, SCORED.index("final")]):
            found["yoked_pairs"] = pairs
        return found | {"paper": published(tasks, {person.setting for person in people})}

    def _yoked_pairs(self, people: list[Person], scores: Floats) -> list[Json]:
        """For each yoked condition. Someone is watched twice if a dropout came back, and still makes one pair."""
        places = {person.participant: i for i, person in enumerate(people)}
        watchers: dict[str, dict[int, list[int]]] = {}
        for i, person in enumerate(people):
            if person.yoked_to in places:
                watchers.setdefault(str(person.condition), {}).setdefault(places[person.yoked_to], []).append(i)
        found = []
        for condition, pairs in sorted(watchers.items()):
            leads = [scores[watched] - scores[own].mean(0) for watched, own in pairs.items()]
            exact, links = Bootstrap(len(pairs), self.choices.rng(2)).ratio(leads)
            found.append({"condition": condition, "pairs": len(pairs), "exact": exact, "links": links})
        return found

    @staticmethod
    def procedure(task: Task) -> str:
        return zapper_procedure.procedure(cast(Zapper, task))

    @staticmethod
    def methods() -> str:
        return (
            "An answer of m networks scored 1/m if it held the true one. The ideal observer had a uniform prior over "
            "the candidates, and knew each participant's own mechanism. The forgetful one mixed its belief with the "
            f"uniform, by a share of {FORGETTING:g}, before each update. The choice models are those of Steyvers et "
            f"al. (2003), Eq. 6 to 9, in bits, with β = {Situation.beta:g} and θ = {Situation.theta:g}; the same "
            "for the forgetful observer; and information gain, probability gain, positive testing and an even mixture "
            f"of the first and last, with a softmax at τ = {Situation.tau:g}. They had no fitted parameter, and were "
            "compared by the log-likelihood of the single choices; in the paper's design, also by unweighted r² over "
            "the shares of zaps by type of network and role of alien. Each participant's own mixture weight is a "
            "posterior mean, under a uniform prior and Gamma(1, rate 0.1) on τ (Nussenbaum et al., 2020)."
        )


def _accuracy(m: Measures, boot: Bootstrap) -> Json:
    scores, twice = boot.ratio(m["scores"], m["scored"][..., None]), m["scored"][:, 0] > 0
    gain = (m["scores"][:, 1, 0] - m["scores"][:, 0, 0]) / m["scored"][:, 1] * twice
    exact = dict(zip(SCORED, scores[:, 0], strict=True))
    more = {"ideal_best_zap": boot.ratio(m["best_zap"], m["zap_blocks"]), "gain": boot.ratio(gain, twice)}
    changes = {"improved": gain > TIE, "worsened": gain < -TIE, "level": abs(gain[twice]) <= TIE}
    return {
        **with_intervals("accuracy", exact | more),
        "partial_credit": {"link": dict(zip(SCORED, scores[:, 1], strict=True))},
        "changes": {name: marks.sum() for name, marks in changes.items()} if twice.any() else None,
    }


def _learning(m: Measures, boot: Bootstrap, length: int) -> Json:
    curve = boot.ratio(m["curve"][..., : length + 1], m["curve_blocks"][..., : length + 1])
    links = boot.ratio(m["links"], m["link_counts"][:, None])
    return {
        "link_score_by_trial": dict(zip(OBSERVERS, curve, strict=True)),
        "links": {kind: {"people": links[0, i], "ideal": links[1, i]} for i, kind in enumerate(LINK_KINDS)},
        "ideal_belief": dict(zip(MASSES, boot.ratio(m["masses"], m["all_blocks"][:, None]), strict=True)),
    }


def _choices(m: Measures, boot: Bootstrap, explained: Floats | None) -> Json:
    """For those who chose tests. The test models are left out if no choice followed an answer."""
    kept = np.array([m["tested"].any() or model not in TEST_MODELS for model in bayes.CHOICE_MODELS])
    models, fits = np.array(bayes.CHOICE_MODELS)[kept].tolist(), m["log_likelihood"][:, kept]
    totals, resampled = fits.sum(0), boot.sums(fits)
    best = int(totals.argmax())
    behind_ends = np.where(len(fits) >= FEWEST_PEOPLE, interval(resampled[:, [best]] - resampled), np.nan)
    told_apart = (totals[best] - totals >= DECISIVE) & (behind_ends[:, 0] > 0)
    explained = np.full((len(models), 3), np.nan) if explained is None else explained
    columns = {
        "log_likelihood": totals,
        "log_likelihood_per_choice": boot.ratio(fits, m["choices"][:, None]),
        "behind_best": np.column_stack([totals[best] - totals, behind_ends]),
        "weight": softmax(totals),
        "r_squared": explained[:, 0],
        "r_squared_interval": explained[:, 1:],
    }
    kinds = boot.ratio(m["kinds"][:, np.append(True, kept)], m["choices"][:, None, None])
    evidence = {"random": fits[:, 0], "mixture": m["mixture_log_evidence"]}
    evidence |= {name: m[f"mixture_log_evidence_{name}"] for name in ("information_gain", "positive_testing")}
    winners = best_shares(softmax(np.column_stack(list(evidence.values())))).sum(0)
    return {
        "choices": int(m["choices"].sum()),
        "zap_models": {model: {key: values[i] for key, values in columns.items()} for i, model in enumerate(models)},
        "best_zap_model": models[best],
        "not_told_apart": [model for i, model in enumerate(models) if i != best and not told_apart[i]],
        "test_kinds": {
            who: dict(zip(ZAP_KINDS, row, strict=True)) for who, row in zip(["people", *models], kinds, strict=True)
        },
        "mixture": {
            "weight": boot.ratio(m["mixture_weight"]),
            "weight_sd": m["mixture_weight_sd"].mean(),
            "log_evidence": {name: values.sum() for name, values in evidence.items()},
            "best_for": dict(zip(evidence, winners, strict=True)),
        },
    }
