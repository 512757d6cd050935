"""Ratings at each point of the script, the models' predictions for them, and the verdict among the models."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, cast

import numpy as np

from alienminds.bayes import statistics
from alienminds.bayes.models.priors import fit_prior
from alienminds.bayes.resampling import correlation, divide
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.plugins.ratings.report.rated import MEAN_RATING, against_guessing, verdict_and_evidence
from alienminds.reporting.analysis.analysis import Analysis, Group, Measure, Timing, own_means
from alienminds.reporting.analysis.numbers import counted
from alienminds.reporting.analysis.verdicts import RULE

from ..models import RATE, TITLES
from ..task import Blickets
from . import evidence, section
from .reading import BITS, Reading


class _Modelled(NamedTuple):
    """By model, with a row for each person of the reading."""

    reading: Reading
    predictions: dict[str, Floats]
    evidence: dict[str, Floats]


def _modelled(reading: Reading) -> _Modelled:
    found = _Modelled(reading, {}, {"guessing": evidence.of_guessing(reading.ratings)})
    for model in TITLES:
        rates = RATE.grid if model == "associative" else [RATE.default]
        by_rate = {rate: reading.predictions(model, rate) for rate in rates}
        found.predictions[model] = by_rate[RATE.default]
        found.evidence[model] = np.hstack([evidence.of_model(own, reading.ratings) for own in by_rate.values()])
    return found


class BlicketsAnalysis(Analysis):
    empty: ClassVar[Json] = {"designs": [], "verdict": None, "best_model": None}
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    @cached_property
    def _readings(self) -> list[Reading]:
        return [Reading(self.dataset, cohort) for cohort in self.dataset.cohorts()]

    @cached_property
    def _rated(self) -> list[_Modelled]:
        return [_modelled(reading) for reading in self._readings if reading.items]

    def _mean(self, parts: Iterable[tuple[Reading, Floats]]) -> Floats:
        return own_means(len(self.dataset.people), ((reading.cohort.indices, values) for reading, values in parts))

    def measures(self) -> dict[str, Measure]:
        rated, found = [own for own in self._readings if own.items], {}
        lasts = [{letter: item for item, (_, _, letter) in enumerate(own.items)} for own in rated]
        for letter in dict.fromkeys("".join(own.task.focus for own in rated)):
            # The same letter is another object in another part's script.
            scripts = {own.task.problems for own in rated if letter in own.task.focus}
            parts = (
                (own, own.ratings[:, [last[letter]]])
                for own, last in zip(rated, lasts, strict=True)
                if letter in last and own.task.problems in scripts
            )
            found[f"rating_{letter.lower()}"] = Measure(f"Last rating of {letter}", self._mean(parts), ".1f")
        found["accuracy"] = Measure("Accuracy of the last ratings", self._mean((own, own.accuracy) for own in rated))
        chose = [own for own in self._readings if own.task.has_choices]
        expected, best = (self._mean((own, own.bits(column)) for own in chose) for column in BITS)
        share = divide(expected, best)
        found["information"] = Measure("Information from the chosen tests, as a share of the best", share)
        found["rating"] = Measure(MEAN_RATING, self._mean((own, own.ratings) for own in rated), ".1f")
        return {name: measure for name, measure in found.items() if not np.isnan(measure.values).all()}

    @cached_property
    def _measures(self) -> dict[str, Measure]:
        return self.measures()

    @staticmethod
    def timings(task: Task) -> Sequence[Timing]:
        return [Timing("response_time", "Time for a screen of ratings", "ratings", ("rt_ms",))]

    def results(self, group: Group) -> Json:
        designs: dict[str, list[tuple[_Modelled, Ints]]] = {}
        for own in self._rated:
            if len(mine := np.flatnonzero(np.isin(own.reading.cohort.indices, group.indices))):
                designs.setdefault(own.reading.task.problems, []).append((own, mine))
        found = [self._design(parts) for parts in designs.values()]
        items = [item for design in found for item in design["items"]]
        means = np.array([item["rating"][0] for item in items])
        return {
            "designs": found,
            "means": {
                name: {
                    "title": title,
                    "form": form,
                    "mean": statistics.mean(values[group.indices]).clip(0, 1 if "%" in form else 100),
                }
                for name, (title, values, form) in self._measures.items()
            },
            "r": {
                model: correlation(np.array([x["predictions"][model] for x in items]), means)
                for model in TITLES
                if items
            },
            **_verdict([part for parts in designs.values() for part in parts]),
        }

    def _design(self, parts: Sequence[tuple[_Modelled, Ints]]) -> Json:
        """People who had the same problems. Someone who had them twice counts once, with their mean."""
        reading = parts[0][0].reading
        people, which = _people_of(parts)
        ratings = (
            _sums(np.vstack([own.reading.ratings[mine] for own, mine in parts]), which) / np.bincount(which)[:, None]
        )
        predicted = {
            model: np.vstack([own.predictions[model][mine] for own, mine in parts]).mean(0) for model in TITLES
        }
        items = []
        earlier: dict[tuple[int, str], Floats] = {}
        for item, (block, after, letter) in enumerate(reading.items):
            before, earlier[block, letter] = earlier.get((block, letter)), ratings[:, item]
            items.append(
                {
                    "block": block + 1,
                    "after_trial": after,
                    "object": letter,
                    "rating": statistics.mean(ratings[:, item]).clip(0, 100),
                    "change": None if before is None else statistics.mean(ratings[:, item] - before),
                    "predictions": {model: values[item] for model, values in predicted.items()},
                }
            )
        return {
            "problems": reading.task.problems.splitlines(),
            "conditions": sorted({self.dataset.people[index].condition or "" for index in people}),
            "participants": len(people),
            "items": items,
        }

    @staticmethod
    def procedure(task: Task) -> str:
        own = cast(Blickets, task)
        machine = "the same machine" if own.same_machine else "a new machine for each"
        chosen = (
            f" In a chosen test the machine needed {counted(own.blickets_needed, 'blicket')}, with an error rate of "
            f"{own.error:g}."
        )
        return (
            f"Participants met {counted(own.block_count, 'set')} of objects, with {machine}. The scripts were "
            f"{'; '.join(f'“{line}”' for line in own.problems.splitlines())}, where + marks objects that lit the "
            "machine, - objects that did not, * tests that participants chose, and ? ratings of how likely each object "
            f"was to be a blicket, on sliders from 0 to 100 that started with no value."
            f"{chosen if own.has_choices else ''} "
            f"Earlier results {'stayed' if own.history else 'did not stay'} on the screen. The models' base rate was "
            f"{own.base_rate:.3g}."
        )

    @staticmethod
    def methods() -> str:
        return (
            "One model took a single blicket to be enough (Griffiths et al., 2011). The hierarchical model (Lucas & "
            "Griffiths, 2010) had the machine light with probability 1/(1 + exp(−g(n − b))) under n blickets, with "
            "exponential priors of rates 4.329 for b and 0.299 for g, and carried its belief about these from one set "
            "of objects to the next. Its rivals were the same model without that transfer, Rescorla and Wagner's rule, "
            "and the share of an object's tests that lit the machine. For the verdict, a rating was a power (0.6, 1 or "
            "1.6) of the model's prediction, scaled to run from 0, 12 or 30 to 70, 88 or 100, with normal noise (SD 3, "
            "7, 14 or 28) that was cut off at the ends of the scale, and 5% of ratings at random. The log likelihood "
            "was halved, to allow for other ways of using the scale. The distribution of "
            f"these values and of the learning rate over participants was fitted by EM. {RULE}"
        )


def _people_of(parts: Sequence[tuple[_Modelled, Ints]]) -> tuple[Ints, Ints]:
    """The different people, and which of them each row of the parts belongs to."""
    return np.unique(np.concatenate([own.reading.cohort.indices[mine] for own, mine in parts]), return_inverse=True)


def _sums(rows: Floats, owners: Ints) -> Floats:
    totals = np.zeros((owners.max() + 1, *rows.shape[1:]))
    np.add.at(totals, owners, rows)
    return totals


def _verdict(parts: Sequence[tuple[_Modelled, Ints]]) -> Json:
    """The evidence from a person's parts adds up."""
    if not parts:
        return verdict_and_evidence(None, ())
    _, which = _people_of(parts)
    sums = {
        name: _sums(np.vstack([own.evidence[name][mine] for own, mine in parts]), which)
        for name in ("guessing", *TITLES)
    }
    guessing = fit_prior(sums.pop("guessing")).scores[:, None]
    if np.allclose(sums["hierarchical"], sums["no_transfer"]):  # Nothing was there to carry over.
        del sums["no_transfer"]
    counts = _sums(np.concatenate([np.full(len(mine), float(len(own.reading.items))) for own, mine in parts]), which)
    leads = {model: logs - guessing for model, logs in sums.items()}
    return verdict_and_evidence(against_guessing(leads, TITLES), counts)
