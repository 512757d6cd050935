"""MCMC and the constraint-based learner, on blocks from a file."""

from collections.abc import Iterator, Mapping

import numpy as np

from alienminds import bayes
from alienminds.bayes.mechanisms.hidden import visible_nodes
from alienminds.bayes.trials import Mechanism
from alienminds.engine.frames import Row, Tables, frame_of
from alienminds.engine.record import BLOCK, PARTICIPANT, Column
from alienminds.errors import Invalid, Refusal, checked
from alienminds.progress import counting, with_estimate
from alienminds.structure_settings import read_method_settings
from alienminds.studies.part_tables import Columns
from alienminds.studies.settings import parse_settings

from ..mechanism import mechanisms_by_setting
from ..model_tables import LEADERS, POSTERIORS
from ..prior_settings import network_prior
from ..task import Zapper
from .cells import Trial
from .trials import FileBlock, TrialFile

_MOST_UNDIRECTED = 10
_SAMPLED: Columns = {
    "posteriors": (
        *POSTERIORS[:4],
        Column("network", "string", f"One of the {LEADERS} networks that MCMC visited most, or other for the rest."),
        Column("probability", "number", "Its share of the visits, which estimates its posterior probability."),
    ),
    "links": (
        PARTICIPANT,
        BLOCK,
        Column("link", "string", "A possible link."),
        Column("probability", "number", "MCMC's estimate of its probability after all of the block's trials."),
        Column("standard_error", "number", "From the spread between four independent groups of chains."),
    ),
}
_DEDUCED: Columns = {
    "classes": (
        PARTICIPANT,
        BLOCK,
        Column("trials", "integer", "The block's observed trials, which are all that this learner uses."),
        Column("markov_class", "string", "A>C points one way in every member. D-E may point either way."),
        Column(
            "networks",
            "string",
            f"The members, joined by |. Empty if conflicts leave none, or above {_MOST_UNDIRECTED} undirected links.",
        ),
        Column("conflicts", "string", "The links, such as D-E, on whose direction the tests contradict each other."),
    )
}
_TAKES = {
    "mcmc": ("sweeps", "link_prior"),
    "mcmc_generic": ("sweeps", "link_prior"),
    "constraints": ("level",),
}


def learn(
    source: TrialFile, changes: Mapping[str, str], learner: str, seed: int
) -> tuple[Columns, Iterator[Tables], str, list[str]]:
    """The tables' columns, their rows, the method in words, and notes, which are whole once the rows are read."""
    source.check(changes)
    given = {key: value for key, value in changes.items() if key != "nodes" and (key, value) != ("networks", "all")}
    takes = [*_TAKES[learner], *(mechanisms_by_setting() if learner == "mcmc" else ())]
    settings = read_method_settings(given, f"The learner {learner}", takes, passed_over=["mechanism"])
    parse_settings({"task": Zapper.name, "mechanism": given.get("mechanism", source.mechanism.name)})
    prior = _link_prior(given.get("link_prior", ""), source.nodes)

    blocks = source.blocks
    if listed := next((block for block in blocks if block.networks("candidates")), None):
        raise listed.fault_in("candidates", f"the learner {learner} weighs all networks. Remove the column")
    used = [*source.mechanism.model_fields] if learner == "mcmc" else []
    notes = [*source.notes, *source.notes_on_columns(used, changes)]
    # Every row is read before the long work starts, so that a bad one is named at once.
    trials = [block.trials if learner == "mcmc" else block.labelled_trials() for block in blocks]

    seconds = sum(_seconds(learner, len(block.columns), settings.sweeps) for block in blocks)
    each = counting(with_estimate("Modelling blocks", seconds), len(blocks), zip(blocks, trials, strict=True))

    if learner == "constraints":
        rows = [_key(block) | _deduced(own, settings.level) for block, own in each]
        if tested := sum(bool(trial.zap) for own in trials for trial in own):
            notes.append(f"Trials with a node fixed, which this learner leaves out: {tested:,}.")
        if torn := [row["conflicts"] for row in rows if row.get("conflicts")]:
            notes.append(f"Blocks where the tests conflict, the first over {torn[0]} (see conflicts): {len(torn):,}.")
        return _DEDUCED, iter([{"classes": frame_of(rows)}]), f"by χ² tests at {settings.level:g}", notes

    processes = [_process(block, given, source.nodes) if learner == "mcmc" else None for block in blocks]
    mechanisms = set(processes)
    mechanism = f"each block's own {' and '.join(used)}" if len(mechanisms) > 1 else mechanisms.pop()
    method = f"by MCMC over all networks with {mechanism or 'generic tables integrated out'}, and the seed {seed}"
    if "link_prior" in given:
        method += f", from {prior}"

    def batches() -> Iterator[Tables]:
        unsettled = 0
        for (block, own), process in zip(each, processes, strict=True):
            tables, chains_agree = _sampled(block, own, process, prior, settings.sweeps, seed)
            unsettled += not chains_agree
            yield tables
        disagree = f"Blocks whose chains do not agree, and that need more sweeps (see standard_error): {unsettled:,}."
        notes.append(disagree if unsettled else "The chains agree in every block.")

    return _SAMPLED, batches(), method, notes


def _seconds(learner: str, nodes: int, sweeps: int) -> float:
    """Roughly, for one block, as measured on one core of a server. Its number of trials matters little."""
    return 0.001 if learner == "constraints" else 0.0009 * sweeps * 1.35**nodes


def _link_prior(given: str, nodes: int) -> bayes.NetworkPrior:
    try:
        prior = network_prior("", given)
        prior.require_nodes(nodes)
    except ValueError as error:
        raise Invalid({"link_prior": str(error)}) from None
    return prior


def _process(block: FileBlock, given: Mapping[str, str], nodes: int) -> Mechanism:
    """A study has at most five nodes, so the mechanism is checked apart from one."""
    mechanism = checked(block.mechanism, {**given, **block.settings})
    try:
        mechanism.check_nodes(nodes)
    except ValueError as error:
        raise Invalid({"nodes": str(error)}) from None
    if visible_nodes(mechanism.process, nodes) < nodes:
        raise Refusal("MCMC cannot allow for hidden nodes. The learner ideal can, with up to five nodes in all.")
    for trial in block.trials:
        mechanism.check_trial(trial)
    return mechanism.process


def _key(block: FileBlock) -> Row:
    return {"participant": block.label, "block": block.number}


def _deduced(trials: list[Trial], level: float) -> Row:
    if not (observed := [trial.words for trial in trials if not trial.zap]):
        return {"trials": 0}
    found = bayes.learn_class(observed, level)
    members = found.networks() if len(found.undirected) <= _MOST_UNDIRECTED else []
    conflicts = str(bayes.MarkovClass(frozenset(), found.conflicts)) if found.conflicts else ""
    row = {"markov_class": str(found), "networks": bayes.format_answer(members), "conflicts": conflicts}
    return {"trials": len(observed), **row}


def _sampled(
    block: FileBlock,
    trials: list[Trial],
    mechanism: Mechanism | None,
    prior: bayes.NetworkPrior,
    sweeps: int,
    seed: int,
) -> tuple[Tables, bool]:
    """The block's rows, and whether its chains agree."""
    if not trials:
        return {name: {} for name in _SAMPLED}, True
    words, zaps = [trial.words for trial in trials], [trial.zap for trial in trials]
    rng, chances = np.random.default_rng(seed), prior.link_chances(len(block.columns))
    try:
        found = bayes.sample_networks(words, zaps, mechanism, rng, sweeps, LEADERS, link_chances=chances)
    except bayes.ImpossibleDataError as error:
        raise block.fault(
            None, f"this block is impossible: {error.reason}. Check the trials and the settings"
        ) from None
    shares = found.leaders | {"other": max(0.0, round(1 - sum(found.leaders.values()), 12))}
    rows = {
        "posteriors": [
            {"stage": "final", "trial": len(words), "network": n, "probability": p} for n, p in shares.items()
        ],
        "links": [
            {"link": x, "probability": p, "standard_error": found.link_errors[x]} for x, p in found.links.items()
        ],
    }
    return {name: frame_of([_key(block) | row for row in own]) for name, own in rows.items()}, found.chains_agree
