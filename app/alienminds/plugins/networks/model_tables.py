"""The tables of the models' predictions, for a study's blocks or for blocks from a file."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import permutations

import numpy as np
lazy import polars as pl

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.inference.forecasts import entropy
from alienminds.bayes.inference.schedule import Schedule
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.models.mixture import GRID, summarise_mixture
from alienminds.bayes.trials import Ints
from alienminds.engine.fits import FITS
from alienminds.engine.frames import Frame, Tables, Values, joined
from alienminds.engine.record import BLOCK, PARTICIPANT, Column

from .blocks import TRIAL, Block, batches, keys, numbered_people
from .fits_table import Fits
from .scores import best_shares, score_answers

MOST_LISTED = 543
"""With more candidates than four nodes have, `posteriors` gives only the leading ones."""
LEADERS = 20
_OTHER = -1
ON_REQUEST = ("all_posteriors",)
SCORES = {name.format(x) for x in ("first", "final") for name in ("{}_score", "{}_link_score", "ideal_{}_score")}

_Rows = tuple[Ints, Frame]
"""For each row of a table, the index of its block in the batch; and the columns that follow `block`."""
_NO_ROWS: _Rows = np.empty(0, np.intp), {}

_LAST_TRIAL = Column("trial", "integer", "The last trial seen.")
_PROBABILITY = Column("probability", "number", "The ideal observer's probability for that network.")
POSTERIORS = (
    PARTICIPANT,
    BLOCK,
    Column("stage", "string", "observed: after the observed trials. final: after all trials. step: between them."),
    _LAST_TRIAL,
    Column(
        "network",
        "string",
        f"A candidate network. Above {MOST_LISTED} candidates, one of the leading {LEADERS}, or other for the rest.",
    ),
    _PROBABILITY,
)
ALL_POSTERIORS = (PARTICIPANT, BLOCK, _LAST_TRIAL, Column("network", "string", "A candidate network."), _PROBABILITY)
MIXTURES = (
    PARTICIPANT,
    Column("choices", "integer", "How many tests the participant chose."),
    Column("weight", "number", "The posterior mean of their weight on information gain, against positive testing."),
    Column("weight_sd", "number", "Its posterior standard deviation. The prior's is 0.29."),
    Column("tau", "number", "The posterior mean of their temperature. Higher is nearer to guessing."),
    Column("log_evidence", "number", "The natural log probability of their choices, with both priors integrated out."),
    Column("log_evidence_information_gain", "number", "The same with the weight at 1."),
    Column("log_evidence_positive_testing", "number", "The same with the weight at 0."),
)


def zap_columns() -> tuple[Column, ...]:
    """The description lists the models, which plugins add to."""
    return (
        PARTICIPANT,
        BLOCK,
        Column("trial", "integer", "The first trial that the choice governs."),
        Column("model", "string", f"The choice model: {', '.join(CHOICE.rivals)}."),
        Column("alien", "string", "An alien that could be zapped, or a test: A C=0 switches A on and C off."),
        Column(
            "expected_entropy", "number", "Eq. 7, in bits, with theta = 20. Empty for models that do not choose by it."
        ),
        Column(
            "value", "number", "The test's worth, scaled so that single zaps sum to 1, for the models that have one."
        ),
        Column("probability", "number", "The model's chance of making that choice, with beta = 12 or tau = 0.2."),
        Column("chosen", "integer", "1 for the choice that the participant made, else 0."),
    )


def link_columns(nodes: int) -> tuple[Column, ...]:
    return tuple(
        Column(f"link_{a}_{b}".lower(), "number", f"The probability of the link {a}>{b}.")
        for a, b in permutations(LETTERS[:nodes], 2)
    )


def _entropy_columns(nodes: int) -> tuple[Column, ...]:
    return tuple(
        Column(f"expected_entropy_{x.lower()}", "number", f"Eq. 7 for zapping {x} next, in bits.")
        for x in LETTERS[:nodes]
    )


def model_columns(nodes: int) -> dict[str, tuple[Column, ...]]:
    beliefs = (
        PARTICIPANT,
        BLOCK,
        TRIAL,
        Column("entropy", "number", "The ideal observer's uncertainty after the trial, in bits."),
        Column("best_network", "string", "Its most probable network, or the first of those that tie."),
        Column("best_ties", "integer", "How many networks share first place."),
        Column("best_probability", "number", "The probability of each of them."),
        Column("true_probability", "number", "The probability of the true network, where that is known."),
        *_entropy_columns(nodes),
        *link_columns(nodes),
    )
    tables = {"posteriors": POSTERIORS, "beliefs": beliefs, "zaps": zap_columns(), "mixtures": MIXTURES, "fits": FITS}
    return tables | {"all_posteriors": ALL_POSTERIORS}


def model_tables(blocks: Sequence[Block], wanted: Collection[str]) -> Tables:
    """The wanted tables among those of `model_columns`. Give all of a participant's blocks at once.

    It can also give `scores`, which has the columns `SCORES` and a row for each block.
    """
    makers = {"beliefs": _beliefs, "all_posteriors": _all_posteriors, "zaps": _zaps}
    parts: dict[str, list[Frame]] = {name: [] for name in ("posteriors", *makers) if name in wanted}
    scores = {name: np.full(len(blocks), np.nan) for name in SCORES if "scores" in wanted}
    if not (parts or scores or "fits" in wanted or "mixtures" in wanted):
        return {}
    people, block_keys = numbered_people(blocks), pl.DataFrame(keys(blocks))
    grid = np.zeros((len(people) if "mixtures" in wanted else 0, *GRID))
    fitted = Fits(people) if "fits" in wanted else None
    for indices, batch in batches(blocks, people):
        for name, frames in parts.items():
            block, frame = makers[name](batch) if name in makers else _posteriors(batch, blocks[indices[0]].schedule)
            frames.append({**block_keys[indices[block]].to_dict(), "index": indices[block], **frame})
        if "mixtures" in wanted and batch.chosen.size:
            grid += batch.mixture_likelihoods(len(people))
        if fitted:
            fitted.add(batch)
        if scores:
            for name, values in _scores(batch).items():
                scores[name][indices] = values
    tables = {name: joined(frames, "index") for name, frames in parts.items()}
    if "mixtures" in wanted:
        owners = np.array([people[block.participant] for block in blocks for _ in block.choices], np.intp)
        choosers, counts = np.unique(owners, return_counts=True)
        fits = asdict(summarise_mixture(grid[choosers])) if len(choosers) else {}
        tables["mixtures"] = {"participant": np.array(list(people))[choosers], "choices": counts, **fits}
    if fitted:
        tables["fits"] = fitted.table()
    if scores:
        tables["scores"] = {**scores}
    return tables


def _scores(batch: Batch) -> Frame:
    """Of the first and final answers, and of the ideal observer's at the same moments."""
    assert batch.truth is not None
    candidates, found = batch.world.candidates, Frame()
    for column, (seen, name) in enumerate(batch.schedule.answers.items()):
        # For someone who stopped before any test, the first answer is also the final one.
        for which in {name, batch.schedule.design.answers.get(seen, name)} - {"step"}:
            answered, ideal = candidates.shares(batch.answers[:, column]), batch.history.belief([seen])[:, 0]
            exact, links = score_answers(candidates, np.stack([answered, best_shares(ideal)], 1), batch.truth)
            found[f"{which}_score"], found[f"ideal_{which}_score"] = exact.T
            found[f"{which}_link_score"] = links[:, 0]
    return found


def _texts(texts: Sequence[str], indices: Ints) -> Values:
    """A long column of few texts. Made from Python's strings one by one, it would take longer than the models do."""
    return pl.Series(texts, dtype=pl.String).gather(indices)


def _names(world: bayes.World, indices: Ints) -> Values:
    distinct, numbers = np.unique(indices, return_inverse=True)
    return _texts(["other" if i == _OTHER else world.candidates.name(i) for i in distinct.tolist()], numbers)


def _posteriors(batch: Batch, whole: Schedule) -> _Rows:
    """A stage that was reached counts, even if its answer was not given."""
    world, stages = batch.world, [stage for stage in whole.stages if stage[1] <= batch.history.length]
    if not stages:
        return _NO_ROWS
    block = np.arange(len(batch)).repeat(len(stages))
    stage = np.tile(np.arange(len(stages)), len(batch))
    seen = np.array([count for _, count in stages])[stage]
    beliefs = batch.history.ideal[block, seen]
    if len(world.candidates) <= MOST_LISTED:
        names = _texts(world.names, np.tile(np.arange(len(world.names)), len(beliefs)))
    else:
        leaders = np.sort(np.argpartition(-beliefs, LEADERS)[:, :LEADERS])
        leaders = np.take_along_axis(leaders, np.argsort(-np.take_along_axis(beliefs, leaders, 1), stable=True), 1)
        names = _names(world, np.column_stack([leaders, np.full(len(leaders), _OTHER)]).ravel())
        leading = np.take_along_axis(beliefs, leaders, 1)
        np.put_along_axis(beliefs, leaders, 0, 1)
        beliefs = np.column_stack([leading, beliefs.sum(1)])
    each = beliefs.shape[1]
    about: Frame = {"stage": _texts([name for name, _ in stages], stage.repeat(each)), "trial": seen.repeat(each)}
    return block.repeat(each), about | {"network": names, "probability": beliefs.ravel()}


def _all_posteriors(batch: Batch) -> _Rows:
    beliefs = batch.history.ideal[:, 1:]
    block, trial, network = np.indices(beliefs.shape).reshape(3, -1)
    return block, {"trial": trial + 1, "network": _texts(batch.world.names, network), "probability": beliefs.ravel()}


def _beliefs(batch: Batch) -> _Rows:
    world, beliefs = batch.world, batch.history.ideal[:, 1:]
    block, trial = np.indices(beliefs.shape[:2]).reshape(2, -1)
    beliefs = beliefs.reshape(-1, len(world.candidates))
    best = bayes.best_networks(beliefs)
    entropies = batch.entropies_after_zaps().reshape(-1, world.visible)
    found: Frame = {
        "trial": trial + 1,
        "entropy": entropy(beliefs),
        "best_network": _names(world, best.argmax(1)),
        "best_ties": best.sum(1),
        "best_probability": beliefs.max(1),
        **{column.name: entropies[:, i] for i, column in enumerate(_entropy_columns(world.visible))},
    }
    links = (beliefs @ world.candidates.links).clip(max=1)
    found |= {column.name: links[:, i] for i, column in enumerate(link_columns(world.nodes))}
    if batch.truth is not None:
        found["true_probability"] = beliefs[np.arange(len(beliefs)), batch.truth[block]]
    return block, found


def _zaps(batch: Batch) -> _Rows:
    """A model has no rows for a choice where it is undefined."""
    if not batch.chosen.size:
        return _NO_ROWS
    predictions = batch.situation.predict_rivals()
    empty = np.full_like(predictions[0].probability, np.nan)
    numbers = {
        name: np.stack([empty if (found := getattr(p, name)) is None else found for p in predictions], 2)
        for name in ("expected_entropy", "value", "probability")
    }
    block, choice, model, zap = defined = np.nonzero(~np.isnan(numbers["probability"]))
    return block, {
        "trial": np.array(batch.schedule.choices)[choice] + 1,
        "model": _texts(CHOICE.rivals, model),
        "alien": _texts(batch.world.zaps, zap),
        **{name: values[defined] for name, values in numbers.items()},
        "chosen": (zap == batch.chosen[block, choice]).astype(int),
    }
