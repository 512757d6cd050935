"""The analysis of a study with tests: its blocks for `NetworkFindings`, and its methods."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import ClassVar, cast

from alienminds.bayes.models.choice import BETA, FORGETTING, TAU, THETA
from alienminds.bayes.models.costs import seconds_to_model
from alienminds.bayes.models.priors import ROUNDS
from alienminds.bayes.trials import Ints
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.reporting.analysis.analysis import Analysis, Choices, Group, Measure, Measures, Timing, select
from alienminds.reporting.analysis.dataset import Dataset
from alienminds.reporting.analysis.verdicts import RULE, RULE_FOR_BLENDS_AND_LAPSES

from ..blocks import Block, batches
from ..schedules import schedule_of
from ..task import Zapper
from . import procedure as zapper_procedure
from . import section
from .accuracy import SCORED
from .findings import Chunk, NetworkFindings, people_in_a_chunk
from .measures import add_by_person, main_measures, measure_main
from .published import published
from .stopping import read_stopping, stopping
from .study_blocks import read_blocks


def _blocks(dataset: Dataset, indices: Ints) -> list[Block]:
    return [block for cohort in dataset.cohorts_of(indices) for block in read_blocks(dataset, cohort)]


class ZapperAnalysis(Analysis):
    empty: ClassVar = {
        "accuracy": dict.fromkeys(SCORED),
        "zap_models": {},
        "answer_models": {},
        **dict.fromkeys(["zap_verdict", "answer_verdict", "best_zap_model"]),
    }
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    @cached_property
    def _findings(self) -> NetworkFindings:
        dataset = self.dataset
        tasks = cast(list[Zapper], dataset.tasks)
        schedules = {id(task): schedule_of(task) for task in tasks}
        each = {key: len(schedule.tests) + len(schedule.answers) for key, schedule in schedules.items()}
        responses = max(sum(len(x.blocks) * each[id(x.task)] for x in own) for own in dataset.stretches)
        most_blocks = max(dataset.block_counts)
        alike = dataset.like_people(people_in_a_chunk(responses))
        chunks = [Chunk(own, partial(_blocks, dataset, own)) for own in alike]
        designs = [(task.world, schedules[id(task)]) for task in tasks]
        designs += [(task.world, schedules[id(task)].stopped_after(task.observed)) for task in tasks if task.ends_early]
        labels = [person.participant for person in dataset.people]
        costs = {id(task): seconds_to_model(task.world, schedules[id(task)]) for task in tasks}
        seconds = sum(len(x.blocks) * costs[id(x.task)] for own in dataset.stretches for x in own)
        return NetworkFindings(dataset.people, labels, chunks, designs, most_blocks, self.choices, seconds)

    @cached_property
    def _stopping(self) -> Measures:
        return read_stopping(self.dataset)

    def measures(self) -> dict[str, Measure]:
        return self._findings.measures() | main_measures(self._stopping)

    @classmethod
    def measures_alone(cls, dataset: Dataset, choices: Choices) -> dict[str, Measure]:
        sums = read_stopping(dataset)
        people: dict[int | str, int] = {person.participant: index for index, person in enumerate(dataset.people)}
        for indices in dataset.like_people():
            for _, batch in batches(_blocks(dataset, indices), people):
                add_by_person(sums, len(people), batch.person, measure_main(batch))
        return main_measures(sums)

    def results(self, group: Group) -> Json:
        tasks = self.dataset.tasks_of(group.indices)
        sources = {self.dataset.people[index].venue for index in group.indices}
        found = self._findings.results(group) | {"paper": published(tasks, sources)}
        return found | ({"stopping": own} if (own := stopping(select(self._stopping, group.indices))) else {})

    @staticmethod
    def timings(task: Task) -> Sequence[Timing]:
        each = cast(Zapper, task).answers == "after_each"
        answers = ("trials", ("response_rt_ms",)) if each else ("blocks", ("first_rt_ms", "final_rt_ms"))
        return [
            Timing("response_time", "Time to answer", *answers),
            Timing("choice_time", "Time to choose a test", "trials", ("zap_rt_ms",)),
        ]

    @staticmethod
    def procedure(task: Task) -> str:
        return zapper_procedure.procedure(cast(Zapper, task))

    @staticmethod
    def methods() -> str:
        return (
            "An answer of m networks scored 1/m if it held the true one. Unless other priors are stated above, the "
            "ideal observer had a uniform prior over the candidates, and knew each block's mechanism. "
            "The forgetful one mixed its belief with the uniform, by "
            f"a share of {FORGETTING.default:g}, before each update. Learning was tested on each participant's "
            "least-squares slope of accuracy over blocks. The models of choosing a test were those of Steyvers et al. "
            f"(2003) with θ = {THETA.default:g}, information gain, probability gain, positive testing, a mixture of "
            "the first and last, and a forgetful observer. Each chose by a softmax, whose sharpness β = 1/τ was one "
            f"of {len(BETA.grid)} values from {BETA.grid[0]:g} to {BETA.grid[-1]:g}. Its distribution over "
            f"participants, with that of forgetting, was fitted by {ROUNDS} rounds of EM. The models of answers were "
            "those of Bramley et al. (2015, 2017) and a typical-pattern heuristic, as far as the design allowed. The "
            "distributions of their parameters were fitted in the same way, except that f, γ and ω had equal prior "
            "weight on each point of their grids. A participant's score was their log-likelihood, "
            f"averaged over the prior. {RULE} {RULE_FOR_BLENDS_AND_LAPSES} "
            f"Figures labelled as fixed use β = {BETA.default:g} and "
            f"τ = {TAU.default:g}. Each participant's own mixture weight is a posterior mean, under a uniform prior "
            "and Gamma(1, rate 0.1) on τ (Nussenbaum et al., 2020)."
        )
