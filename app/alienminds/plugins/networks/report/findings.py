"""The results for blocks with tests and networks, whether they come from a study or from a file."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, starmap
from typing import NamedTuple

import numpy as np

from alienminds import bayes
from alienminds.bayes import statistics
from alienminds.bayes.inference.schedule import Schedule
from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.models.fits import AnswerFitter, ChoiceFitter
from alienminds.bayes.models.mixture import GRID, summarise_mixture
from alienminds.bayes.models.model import Models
from alienminds.bayes.resampling import Bootstrap
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Choices, Group, Measure, Measures, gather, select
from alienminds.reporting.analysis.contrasts import pair_differences, yoked_pairs
from alienminds.reporting.analysis.sample import Person
from alienminds.reporting.analysis.verdicts import named_model

from ..blocks import Block, batches
from . import accuracy, answer_curves, choices, paper_measures
from .measures import add_by_person, main_measures
from .model_fits import GroupFit, fit_measures

_RESPONSES_IN_A_CHUNK, _PEOPLE_IN_A_CHUNK = 4000, 125
_MODELS_DRAWN = 3
_NO_ACCURACY: Json = {"accuracy": dict.fromkeys(accuracy.SCORED), "partial_credit": None, "changes": None}
_NO_CHOICES: Json = {
    "choices": 0,
    "zap_models": {},
    "not_told_apart": [],
    **dict.fromkeys(["zap_verdict", "best_zap_model", "mixture", "zap_targets"]),
}
_NO_ANSWERS: Json = {"answers": 0, "answer_models": {}, "answer_verdict": None}


class Chunk(NamedTuple):
    """Some people, by index, and all of their blocks."""

    people: Ints
    read_blocks: Callable[[], Sequence[Block]]


def people_in_a_chunk(responses: int) -> int:
    """For people with so many responses each. The fits of a chunk's responses are held until its end."""
    return int(np.clip(_RESPONSES_IN_A_CHUNK // max(responses, 1), 1, _PEOPLE_IN_A_CHUNK))


class NetworkFindings:
    """`labels` are what the results call the people. `designs` holds the world and schedule of every kind of block.

    `seconds` is roughly how long all the chunks take.
    """

    def __init__(
        self,
        people: Sequence[Person],
        labels: Sequence[int | str],
        chunks: Sequence[Chunk],
        designs: Sequence[tuple[bayes.World, Schedule]],
        most_blocks: int,
        options: Choices,
        seconds: float,
    ) -> None:
        self._seconds = seconds
        self._people, self._labels, self._chunks, self._options = people, labels, chunks, options
        self._most_blocks, self._longest = most_blocks, max(schedule.length for _, schedule in designs)
        self._only_paper = all(paper_measures.is_paper_design(*design) for design in designs)

    def _measure_blocks(self, blocks: Batch, rng: np.random.Generator) -> Measures:
        found: Measures = {"blocks": np.ones(len(blocks))}
        is_paper = paper_measures.is_paper_design(blocks.world, blocks.schedule)
        if blocks.chosen.size:
            chances = choices.fixed_chances(blocks)
            found |= choices.measure_choices(blocks, chances)
            found |= paper_measures.measure_paper(blocks, chances) if is_paper else {}
        if (truth := blocks.truth) is None:
            return found
        shares = accuracy.scored_answers(blocks)
        found |= accuracy.measure_accuracy(blocks, truth, shares, self._most_blocks)
        found |= accuracy.measure_best_zap(blocks, truth, len(self._people) * self._most_blocks, rng)
        if is_paper:
            found |= paper_measures.measure_true_classes(truth, shares)
        if not self._only_paper:
            found |= accuracy.measure_trials(blocks, truth, self._longest)
        if blocks.confidence is not None:
            found |= accuracy.measure_confidence(blocks, truth, blocks.confidence)
        return found

    def _batches(self, chunk: Chunk) -> Iterator[Batch]:
        """In these, `person` counts through the chunk's people alone."""
        people = {self._labels[index]: number for number, index in enumerate(chunk.people.tolist())}
        return (batch for _, batch in batches(chunk.read_blocks(), people))

    def _measure_chunk(self, number: int, chunk: Chunk) -> Iterator[tuple[Ints, Measures]]:
        people, rng = len(chunk.people), self._options.rng(1, number)
        tests, answers, mixture = ChoiceFitter(people), AnswerFitter(people), np.zeros((people, *GRID))
        sums: Measures = {}
        add, chosen, answered = partial(add_by_person, sums, people), [], []
        for blocks in self._batches(chunk):
            yield chunk.people[: blocks.person[0]], {}
            add(blocks.person, self._measure_blocks(blocks, rng))
            tests.add(blocks)
            answers.add(blocks)
            if blocks.chosen.size:
                mixture += blocks.mixture_likelihoods(people)
                chosen.append(choices.Chosen(blocks.person, blocks.chosen, paper_measures.answered_roles(blocks)))
            if blocks.has_answers_to_fit:
                answered.append(answer_curves.Answered.of(blocks))
        for made, predicted in zip(chosen, tests.predictions(), strict=True):
            add(made.person, choices.measure_fitted_choices(made, predicted))
        for given, predicted in zip(answered, answers.predictions(), strict=True):
            add(given.person, answer_curves.measure_curves(given, predicted, self._longest))
        sums |= {f"mixture_{name}": values for name, values in vars(summarise_mixture(mixture)).items()}
        yield chunk.people, sums | fit_measures("zap", tests) | fit_measures("answer", answers)

    @cached_property
    def _everyone(self) -> Measures:
        """A measure is 0 for those whose design lacks it, and absent if everyone's does."""
        parts = chain.from_iterable(starmap(self._measure_chunk, enumerate(self._chunks)))
        return gather(len(self._people), parts, self._seconds)

    def own_groups(self) -> list[Group]:
        return []

    def measures(self) -> dict[str, Measure]:
        return main_measures(self._everyone)

    def results(self, group: Group) -> Json:
        m = select(self._everyone, group.indices)
        is_paper = "paper_blocks" in m and np.array_equal(m["paper_blocks"], m["blocks"])
        own = {name: measure.values for name, measure in main_measures(m).items()}
        final = own.get("final", np.full(len(group.indices), np.nan))
        found: Json = _NO_ACCURACY | _NO_CHOICES | _NO_ANSWERS | {"paper": {}}
        if "exact" in m:
            found |= accuracy.accuracy(m)
            found |= paper_measures.true_classes(m, found["partial_credit"]) if is_paper else accuracy.by_trial(m)
        if "confidence" in own:
            found["confidence"] = accuracy.confidence(m)
        if is_paper:
            found |= paper_measures.classes_together(m)
        fits = {"zap": GroupFit.of("zap", CHOICE, m), "answer": GroupFit.of("answer", ANSWER, m)}
        if fit := fits["zap"]:
            found |= self._choices(select(m, fit.members), fit, is_paper)
        if fit := fits["answer"]:
            found |= _answers(m, fit)
        found["strategies"] = {kind: fit.strategies(final) for kind, fit in fits.items() if fit}
        if pairs := self._yoked_pairs(group):
            found["yoked_pairs"] = pairs
        return found | {"individuals": self._individuals(group, m, own, fits)}

    def _choices(self, m: Measures, fit: GroupFit, is_paper: bool) -> Json:
        """For those who chose tests."""
        models, verdict = fit.models(), fit.verdict
        shown = _leaders(models, verdict, CHOICE)[0]
        found = choices.fixed_results(m, list(models)) | {"zap_ranks": choices.by_rank(m, shown)}
        explained = np.full((len(CHOICE.rivals), 3), np.nan)
        if is_paper:
            resamples = Bootstrap(len(fit.members), self._options.rng(0))
            cells, explained = paper_measures.zap_targets(m, shown, resamples)
            found["zap_targets"] = [{key: x for key, x in cell.items() if key not in fit.failed} for cell in cells]
            found["zap_targets_against_chance"] = paper_measures.against_chance(m)
        for name, own in models.items():
            index = CHOICE.rivals.index(name)
            own["log_likelihood_per_choice"] = own.pop("log_likelihood_per_response")
            own["fixed_log_likelihood"] = m["fixed_log_likelihood"][:, index].sum()
            own["r_squared"], *own["r_squared_interval"] = explained[index]
        unbeaten = [] if verdict["kind"] == "people_differ" else verdict["models"]
        return found | {
            "zap_models": models,
            "zap_verdict": verdict,
            "best_zap_model": named_model(verdict),
            "not_told_apart": [name for name in unbeaten if name != verdict["highest"]],
            "zap_variants": fit.variants(),
        }

    def _individuals(
        self, group: Group, m: Measures, own: dict[str, Floats], fits: dict[str, GroupFit | None]
    ) -> list[Json]:
        chose = m["zap.responses"] > 0
        columns = {name: own.get(name, np.full(len(chose), np.nan)) for name in ("first", "final", "final_links")}
        columns |= {key: np.where(chose, m[f"mixture_{key}"], np.nan) for key in ("weight", "weight_sd", "tau")}
        rows = zip(group.indices.tolist(), *(values.tolist() for values in columns.values()), strict=True)
        people = [{"participant": self._labels[i], **dict(zip(columns, row, strict=True))} for i, *row in rows]
        failed = tests.failed if (tests := fits["zap"]) else ()
        for index, person in enumerate(people):
            logs = m["fixed_log_likelihood"][index].tolist() if chose[index] else None
            person["log_likelihood"] = logs and {
                name: log for name, log in zip(CHOICE.rivals, logs, strict=True) if name not in failed
            }
        for kind, fit in fits.items():
            for index, more in (fit.individuals(kind, group.by == "all") if fit else {}).items():
                people[index] |= more
        return people

    def _yoked_pairs(self, group: Group) -> list[Json]:
        """For each yoked condition."""
        conditions = np.array([str(self._people[index].condition) for index in group.indices])
        found = []
        for condition in np.unique(conditions).tolist():
            if pairs := yoked_pairs(self._people, group.indices, group.indices[conditions == condition]):
                own = self.measures()
                exact, links = (
                    statistics.mean(pair_differences(pairs, own[x].values)) for x in ("final", "final_links")
                )
                found.append({"condition": condition, "pairs": len(pairs), "exact": exact, "links": links})
        return found


def _leaders(models: Json, verdict: Json, declared: Models) -> list[str]:
    """The models to draw over the data: those of the verdict first, and then by score."""
    fitted = [name for name in models if not declared[name].is_guessing]
    return sorted(fitted, key=lambda name: (name not in verdict["models"], -models[name]["log_likelihood"]))


def _answers(m: Measures, fit: GroupFit) -> Json:
    models = fit.models()
    return {
        "answers": int(fit.responses.sum()),
        "answer_models": models,
        "answer_verdict": fit.verdict,
        "answer_curves": answer_curves.curves(m, _leaders(models, fit.verdict, ANSWER)[:_MODELS_DRAWN]),
    }
