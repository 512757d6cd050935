"""A file of trials as the blocks that the models and the report take."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import cast

from alienminds.bayes import World
from alienminds.bayes.graphs.candidates import MOST_NODES
from alienminds.bayes.inference.schedule import Schedule, trials_before_a_test
from alienminds.bayes.mechanisms.interventions import has_free_tests
from alienminds.engine.run import Json
from alienminds.errors import Refusal
from alienminds.lookalikes import Spellings, comparable
from alienminds.spreadsheet import SheetRow, listed
from alienminds.studies.files import with_changes
from alienminds.studies.settings import parse_settings
from alienminds.typed_numbers import decimal_mark_of

from ..blocks import Block, ImpossibleBlock
from ..common import NetworkTask
from ..mechanism import Mechanism
from ..prior_settings import PRIOR_SETTINGS
from ..task import Zapper
from .trials import FileBlock, TrialFile, read_trial_file

MOST_BELIEFS = 6_000_000
"""In a block: its trials times its candidates."""
MOST_OPTIONS = 60_000
"""In a block: its choices times the tests on offer."""
_MODEL_SETTINGS = {"networks", "zap", "tests", *PRIOR_SETTINGS}
_ABOUT_PEOPLE = ("condition", "rt_ms")


@dataclass(frozen=True)
class StudyFile:
    blocks: list[Block]
    """Each participant's are together, and participants keep the file's order."""
    source: TrialFile
    about: str
    """The mechanism and the candidates, as words to follow a comma."""
    notes: list[str]
    """What the user should know of how the file was read."""
    conditions: dict[str, str] = field(default_factory=dict)
    response_times: dict[str, list[float]] = field(default_factory=dict)

    @property
    def nodes(self) -> int:
        """The most in any block."""
        return self.source.nodes

    def refusal(self, error: ImpossibleBlock) -> Refusal:
        """Names the line that no candidate can follow."""
        key = (error.block.participant, error.block.number)
        at_fault = next(found for found in self.source.blocks if (found.label, found.number) == key)
        return at_fault.fault(error.trial, f"{error.reason}. Check the trials and the settings")


def read_study_file(name: str, content: bytes, sheet: str | None, changes: Mapping[str, str]) -> StudyFile:
    """`changes` are settings as `--set` gives them."""
    source = read_trial_file(name, content, sheet, changes, _ABOUT_PEOPLE)
    study = study_of(source, changes, _ABOUT_PEOPLE)
    conditions, notes = _conditions(source)
    return replace(study, conditions=conditions, response_times=_response_times(source), notes=study.notes + notes)


def study_of(source: TrialFile, changes: Mapping[str, str], also_used: Collection[str] = ()) -> StudyFile:
    """The blocks alone. `also_used` names the columns that the caller reads."""
    source.check(changes)
    if source.nodes > MOST_NODES:
        raise Refusal(
            f"The ideal observer lists the networks of up to {MOST_NODES} nodes. For {source.nodes}, use --learner "
            "mcmc with the command predict."
        )
    reader = _Reader(source, changes)
    blocks = [reader.block(found) for found in source.blocks]
    used = [*reader.columns, *source.mechanism.model_fields, *also_used]
    notes = [*source.notes, *source.notes_on_columns(used, changes), *reader.notes]
    if unused := _unused_settings(source, blocks, changes):
        notes.append(f"Settings that have no effect on this file: {listed(unused)}.")
    mechanisms = {block.world.mechanism for block in blocks}
    mechanism = f"each block's own {' and '.join(source.mechanism.model_fields)}"
    sizes = " or ".join(f"{size:,}" for size in sorted({len(block.world.candidates) for block in blocks}))
    about = f"with {mechanisms.pop() if len(mechanisms) == 1 else mechanism}, over {sizes} networks"
    about = ", and ".join(filter(None, [about, *reader.priors]))
    return StudyFile(blocks, source, about, notes)


def _unused_settings(source: TrialFile, blocks: list[Block], changes: Mapping[str, str]) -> list[str]:
    """The file gives the design, so only the settings of the models count."""
    used = {"preset", "nodes", "mechanism", *source.mechanism.model_fields, *_MODEL_SETTINGS}
    if any(block.world.tests == "any" for block in blocks):
        used.add("trials")
    if all(found.networks("candidates") for found in source.blocks):
        used.remove("networks")
    return [key for key in changes if key not in used]


class _Reader:
    """Holds what the whole file says about its design, and makes each block by it."""

    def __init__(self, source: TrialFile, changes: Mapping[str, str]) -> None:
        self._source, self._changes = source, changes
        self._tasks: dict[object, Zapper] = {}
        self._worlds: dict[object, World] = {}
        self._known_tests: dict[object, tuple[list[str], dict[int, str]]] = {}
        self._checked = defaultdict[object, dict[int, None]](dict)
        self.notes: dict[str, None] = {}
        """Each one once, in order."""
        self.columns = self._columns_with_networks()
        self._design = {"mechanism": source.mechanism.name} | self._kind_of_tests()
        self._shared_opening: dict[object, int] = {}
        for found in source.blocks:
            key, opening = _settings_of(found), _opening(found.tests, found.length)
            self._shared_opening[key] = min(opening, self._shared_opening.get(key, opening))

    @property
    def priors(self) -> list[str]:
        """In words."""
        return sorted({str(task.priors) for task in self._tasks.values()})

    def _note(self, note: str) -> None:
        self.notes[note] = None

    def _columns_with_networks(self) -> list[str]:
        """Many files have a column `response`, say, for keys or ratings."""
        columns = ["candidates", "first_answer"]
        for column in ("response", "final_answer", "true_network"):
            texts = {row[column] for row in self._source.rows.distinct(column) if row.has(column)}
            if any(re.search("[<>→←]", text) for text in texts) or {*map(comparable, texts)} == {"NONE"}:
                columns.append(column)
        if "true_network" in columns:
            unknown = next((found for found in self._source.blocks if not found.networks("true_network")), None)
            if unknown:
                columns.remove("true_network")
                self._note(f"The true networks are left out, as the block on line {unknown.rows[0].line} has none.")
        return columns

    def _kind_of_tests(self) -> Json:
        found, by_block = {}, [{*tests} - {""} for tests in {block.tests for block in self._source.blocks}]
        if "zap" not in self._changes and any(len(tests) > 1 for tests in by_block):
            found["zap"] = "each_trial"
            self._note("The test changes within blocks, so each trial with one counts as a choice (see zap=once).")
        if any(map(has_free_tests, by_block)):
            if self._changes.get("tests", "any") != "any":
                raise Refusal("Some trials fix several nodes or switch one off, so tests must be any.")
            found["tests"] = "any"
            self._note("Some trials fix several nodes or switch one off, so the choice models weigh every such test.")
        return found

    def _task(self, found: FileBlock) -> Zapper:
        if (key := _settings_of(found)) not in self._tasks:
            preset = _preset(self._changes.get("preset", "exp2"), len(found.columns), found.mechanism)
            values = with_changes(preset | self._design, self._changes) | found.settings
            values |= {"preset": None, "nodes": len(found.columns), "problem_nodes": "all"}
            self._tasks[key] = cast(Zapper, parse_settings(values).base.task)
        return self._tasks[key]

    def _world(self, found: FileBlock, task: Zapper) -> World:
        own = found.networks("candidates")
        if "|" not in own and (own or task.candidates == "problem"):
            raise found.fault_in("candidates", "give the block's two or more different networks, joined by |")
        if (key := (_settings_of(found), own)) not in self._worlds:
            self._worlds[key] = task.world_with(own.split("|") if own else None)
        return self._worlds[key]

    def _observed(self, found: FileBlock, task: Zapper) -> int:
        """With free tests, a trial with nothing fixed may have been chosen.

        A design gives like blocks the same number of observed trials, so any beyond the fewest are such choices.
        """
        opening = _opening(found.tests, found.length)
        if task.tests == "one":
            return opening
        if "trials" in task.model_fields_set:
            return min(opening, task.trials)
        if (shared := self._shared_opening[_settings_of(found)]) < opening:
            self._note("Opening trials with nothing fixed count as tests where a like block has fewer (see trials).")
        return min(opening, shared)

    def _answers(self, found: FileBlock, observed: int) -> dict[int, str]:
        responses = found.responses() if "response" in self.columns else []
        answers = {seen: answer for seen, answer in enumerate(responses, 1) if answer}
        for column, seen in (("first_answer", observed), ("final_answer", len(found.rows))):
            if column in self.columns and (answer := found.networks(column)):
                if answers.get(seen, answer) != answer:
                    self._note(f"Where {column} differs from another answer after the same trial, {column} counts.")
                answers[seen] = answer
        if answers.pop(found.length + 1, None):
            self._note("An answer is left out where the outcome that it followed is not given.")
        return answers

    def _truth(self, found: FileBlock, world: World) -> str:
        truth = found.networks("true_network") if "true_network" in self.columns else ""
        try:
            if truth:
                world.candidates.index(truth)
        except ValueError:
            remedy = "" if found.networks("candidates") else ". To weigh every network, set networks=all"
            raise found.fault_in("true_network", f"{truth} is not one of the block's candidates{remedy}") from None
        return truth

    def _check_trials(self, found: FileBlock, mechanism: Mechanism) -> None:
        def check(row: SheetRow) -> None:
            mechanism.check_trial(mechanism.read_trial(row, found.columns))

        if type(mechanism).check_trial is not Mechanism.check_trial:
            found.seen.read(found.trial_columns, check, self._checked[_settings_of(found)])

    def _tests(self, found: FileBlock, task: Zapper, observed: int) -> tuple[list[str], dict[int, str]]:
        """The test of each trial that was seen, and the choices. Like blocks share them, which saves memory."""
        length = found.length
        if length < len(found.tests) and not (found.tests[-1] or comparable(found.rows[-1]["zapped"]) == "NONE"):
            raise found.fault(len(found.tests), "it has neither a test nor an outcome")
        if (key := (found.tests, length, observed, task.tests, task.zap)) not in self._known_tests:
            unfixed = "none" if task.tests == "any" else ""
            tests = [""] * observed + [test or unfixed for test in found.tests[observed:]]
            choices = {
                seen: test
                for seen, test in enumerate(tests)
                if test and (task.zap == "each_trial" or not seen or test != tests[seen - 1])
            }
            self._known_tests[key] = tests[:length], choices
        return self._known_tests[key]

    def block(self, found: FileBlock) -> Block:
        task = self._task(found)
        self._check_trials(found, task.mechanism_in_use)
        world, observed = self._world(found, task), self._observed(found, task)
        if found.length > (most := MOST_BELIEFS // world.hypotheses):
            reason = f"with these candidates a block can have {most:,}. Use --learner mcmc with the command predict"
            raise found.rows[most].fault("trial", reason)
        tests, choices = self._tests(found, task, observed)
        if len(choices) > (most := MOST_OPTIONS // len(world.zaps)):
            reason = f"a block can have {most:,} such choices. Use --learner mcmc with the command predict"
            raise found.rows[[*choices][most]].fault("zapped", reason)
        answers = self._answers(found, observed)
        several = any("|" in answer for answer in answers.values())
        schedule = _schedule(observed, found.length, tuple(choices), tuple(sorted(answers)), several)
        truth = self._truth(found, world)
        return Block(found.label, found.number, world, truth, schedule, found.shown(), tests, choices, answers)


@lru_cache(maxsize=256)
def _schedule(
    observed: int, length: int, choices: tuple[int, ...], answers: tuple[int, ...], several: bool
) -> Schedule:
    """A file shows a block's schedule only by what was done in it."""
    tests = {start: stop - start for start, stop in pairwise([*choices, length])}
    names = {observed: "first", length: "final"}
    asked = {seen: names.get(seen, "step") for seen in answers}
    return Schedule(observed, length, tests, asked, several=several)


def _settings_of(found: FileBlock) -> tuple[object, ...]:
    return (len(found.columns), *found.settings.items())


@lru_cache(maxsize=256)
def _opening(tests: tuple[str, ...], length: int) -> int:
    """A last row that lacks its outcome is no trial that was seen."""
    return trials_before_a_test(tests[:length])


def _preset(name: str, nodes: int, mechanism: type[Mechanism]) -> Json:
    """What a preset says about the models. The paper's 18 networks have three nodes, and fit no other number."""
    task = parse_settings({"preset": name}).base.task
    if not isinstance(task, NetworkTask):
        raise Refusal(f"The preset {name} has no networks. For its models, use the command contingency.")
    values = task.model_dump(include={*_MODEL_SETTINGS, *mechanism.model_fields}) | {"task": Zapper.name}
    if not isinstance(task, Zapper):
        return values | {"networks": task.world.names}
    if task.tests == "any":
        values["trials"] = task.trials
    if task.candidates == "problem":
        values["problems"] = "A>B | B>A"  # The file must give its own.
    if task.networks == "paper":
        values["networks"] = mechanism.networks_of_three if nodes == 3 else "all"
    return values


def _conditions(source: TrialFile) -> tuple[dict[str, str], list[str]]:
    """Each participant's, from any or all of their rows, and notes."""
    spelling = Spellings()
    first: dict[str, tuple[str, int]] = {}
    for found, row in source.cells_in("condition"):
        name, line = first.setdefault(found.label, (spelling(row["condition"]), row.line))
        if name != spelling(row["condition"]):
            return {}, [f"Conditions are not compared, as lines {line} and {row.line} put one person in two."]
    if first and (lacking := next((found for found in source.blocks if found.label not in first), None)):
        raise lacking.fault_in("condition", "it is empty. Give every participant's condition, or nobody's")
    return {label: str(name) for label, (name, _) in first.items()}, spelling.notes("condition")


def _response_times(source: TrialFile) -> dict[str, list[float]]:
    """Timers often give three decimals, so `523.125` is read if another time shows that the mark is a decimal one."""
    mark = decimal_mark_of({row["rt_ms"] for row in source.rows.distinct("rt_ms") if row.has("rt_ms")})
    times: dict[str, list[float]] = {}
    for found, row in source.cells_in("rt_ms"):
        times.setdefault(found.label, []).append(row.duration("rt_ms", mark))
    return times
