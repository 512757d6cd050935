"""What only the paper's design has: the roles of zapped aliens, and the Markov classes of the 18 networks."""

import numpy as np

from alienminds import bayes
from alienminds.bayes import statistics
from alienminds.bayes.graphs import features
from alienminds.bayes.inference.schedule import Schedule
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import CHOICE, FORGETTING, THETA
from alienminds.bayes.resampling import FEWEST_PEOPLE, Bootstrap, divide, interval, r_squared
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures
from alienminds.reporting.analysis.contrasts import adjusted

from ..scores import best_shares
from .accuracy import SCORED

_MEMBERS, _CLASSES = features.class_table(bayes.PAPER_NETWORKS)
_CLASS_NAMES = [bayes.format_answer(members) for members in _MEMBERS]
_CELL_NAMES, _CELLS = features.role_cells(bayes.PAPER_NETWORKS)
_SAME_TYPE = np.array([[kind == other for other, _ in _CELL_NAMES] for kind, _ in _CELL_NAMES], dtype=float)
_IS_EFFECT = np.array([network.type == "common_effect" for network in bayes.PAPER_NETWORKS])


def is_paper_design(world: bayes.World, schedule: Schedule) -> bool:
    """Single zaps among the 18 networks, with an answer before and after them."""
    is_laid_out = schedule.observed and schedule.choices and [*schedule.answers.values()] == ["first", "final"]
    has_networks = len(world.candidates) == len(bayes.PAPER_NETWORKS) and world.networks == bayes.PAPER_NETWORKS
    has_zaps = world.tests == "one" and world.visible == world.nodes
    return bool(is_laid_out and has_networks and has_zaps and not schedule.longest)


def _answered_several(blocks: Batch) -> Floats:
    """Marks one or several networks in the first answer: (blocks, 2)."""
    return np.asarray(np.eye(2)[(blocks.shares[:, 0].max(-1) < 1).astype(int)])


def _cells_of(shares: Floats) -> Floats:
    """From each network's share of an answer to each alien's share of each cell of Fig. 8: (..., aliens, cells)."""
    return np.tensordot(shares, _CELLS, 1)


def answered_roles(blocks: Batch) -> Floats | None:
    """Each alien's cell of Fig. 8, by the first answer: (blocks, aliens, one or several networks, cells)."""
    if not is_paper_design(blocks.world, blocks.schedule):
        return None
    roles: Floats = np.einsum("bac,bs->basc", _cells_of(blocks.shares[:, 0]), _answered_several(blocks))
    return roles


def measure_paper(blocks: Batch, chances: Floats) -> Measures:
    """`chances` are the models', at fixed parameters."""
    return {"paper_blocks": np.ones(len(blocks)), "targets": _targets(blocks, chances), **_classes(blocks)}


def measure_true_classes(truth: Ints, shares: Floats) -> Measures:
    """`class_scores` is by `SCORED` and true Markov class. `shares` is from `scored_answers`."""
    exact, true_class = shares[np.arange(len(shares)), :, truth], _CLASSES[truth]
    return {
        "class_credit": (shares @ _CLASSES * true_class[:, None]).sum(-1),
        "class_scores": exact[:, :, None] * true_class[:, None],
        "class_blocks": true_class,
    }


def _choosers() -> tuple[str, ...]:
    return ("people", *CHOICE.rivals)


def _targets(blocks: Batch, chances: Floats) -> Floats:
    """By `_choosers`, one or several networks answered, and cell of Fig. 8."""
    made = np.concatenate([blocks.made[:, None], chances], 1)
    found = np.einsum("bmca->bma", made) @ _cells_of(blocks.shares[:, 0])
    # Note 1: a model that ignores the person's answer is grouped by its own best networks.
    by_forgetting: dict[float, list[int]] = {}
    for index, model in enumerate(map(CHOICE.__getitem__, CHOICE.rivals), 1):
        if not model.is_guessing and THETA not in model.parameters:
            by_forgetting.setdefault(model.defaults.get(FORGETTING.name, 0), []).append(index)
    for forgetting, own in by_forgetting.items():
        cells = _cells_of(best_shares(blocks.situation.recall(forgetting)))
        found[:, own] = made[:, own].reshape(len(blocks), len(own), -1) @ cells.reshape(
            len(blocks), -1, len(_CELL_NAMES)
        )
    targets: Floats = found[:, :, None] * _answered_several(blocks)[:, None, :, None]
    return targets


def _classes(blocks: Batch) -> Measures:
    """From the first answers. `pairs` and `holds` are for people, and then for the yoked ideal observer."""
    first = blocks.shares[:, 0] > 0
    ticked, classes = first.sum(-1), len(_CLASS_NAMES)
    several = ticked > 1
    yoked = bayes.top_networks(blocks.history.belief([blocks.schedule.observed])[several, 0], ticked[several])
    pairs, holds = np.zeros((len(ticked), 2, classes, classes)), np.zeros((len(ticked), 2, classes))
    pairs[several], holds[several] = features.class_pairs(np.stack([first[several], yoked], 1), _CLASSES)
    has_type = np.stack([first[:, _IS_EFFECT].any(1), first[:, ~_IS_EFFECT].any(1)], 1)
    return {
        "pairs": pairs,
        "holds": holds,
        "type_blocks": has_type,
        "type_several": has_type & several[:, None],
        "several": several,
    }


def true_classes(m: Measures, partial_credit: Json) -> Json:
    credit = dict(zip(SCORED, statistics.share(m["class_credit"], m["scored"]), strict=True))
    scores = statistics.share(m["class_scores"], m["class_blocks"][:, None])
    by_class = [
        {"class": name, "blocks": int(m["class_blocks"][:, i].sum()), **dict(zip(SCORED, scores[:, i], strict=True))}
        for i, name in enumerate(_CLASS_NAMES)
    ]
    return {"partial_credit": {"markov_class": credit, **partial_credit}, "by_true_class": by_class}


def zap_targets(m: Measures, fitted: str, resamples: Bootstrap) -> tuple[list[Json], Floats]:
    """The cells of Fig. 8, with one model as it was fitted; and each model's r² at fixed parameters."""
    targets, own = m["targets"], m["fitted_targets"][:, CHOICE.rivals.index(fitted)]
    wholes = targets @ _SAME_TYPE
    shares, fitted_shares = statistics.share(targets, wholes), statistics.share(own, own @ _SAME_TYPE)

    def explained(found: Floats) -> Floats:
        flat = found.reshape(*found.shape[:-2], -1)
        return r_squared(flat[..., :1, :], flat[..., 1:, :])

    ends = interval(explained(divide(resamples.sums(targets), resamples.sums(wholes))))
    cells = [
        {"answered": answered, "type": kind, "role": role, "zaps": targets[:, 0, a, c].sum()}
        | dict(zip(_choosers(), shares[:, a, c], strict=True))
        | {"fitted": fitted_shares[a, c]}
        for a, answered in enumerate(("one", "several"))
        if wholes[:, 0, a].any()
        for c, (kind, role) in enumerate(_CELL_NAMES)
    ]
    return cells, np.column_stack([explained(shares[..., 0]), np.where(len(targets) >= FEWEST_PEOPLE, ends, np.nan)])


def against_chance(m: Measures) -> list[Json]:
    """Section 5.3.2. With two roles in a type, the second would only repeat the test of the first."""
    people, chance = (m["targets"][:, _choosers().index(who)].sum(1) for who in ("people", "random"))
    wholes, rows = people @ _SAME_TYPE, list[Json]()
    for cell, (kind, role) in enumerate(_CELL_NAMES):
        if wholes[:, cell].any() and (role == "source" or _SAME_TYPE[cell].sum() > 2):
            test = statistics.within(people[:, cell] - chance[:, cell], wholes[:, cell])
            shares = {"share": people[:, cell].sum(), "chance": chance[:, cell].sum()}
            about = {"type": kind, "role": role, **{key: x / wholes[:, cell].sum() for key, x in shares.items()}}
            rows.append(about | {"difference": test.estimate, "t": test.t, "df": test.df, "p_unadjusted": test.p})
    return adjusted(rows)


def classes_together(m: Measures) -> Json:
    if not (ever := m["several"] > 0).any():
        return {"markov_matrix": None, "several": None}
    people, ideal = statistics.share(m["pairs"], m["holds"][..., None])
    effect, others = statistics.share(m["type_several"], m["type_blocks"])
    gaps = np.diff(divide(m["type_several"], m["type_blocks"]))[:, 0]
    test = statistics.within(gaps)
    is_tested = (~np.isnan(gaps)).sum() >= FEWEST_PEOPLE and not np.isnan(test.p)
    return {
        "markov_matrix": {"classes": _CLASS_NAMES, "blocks": int(m["several"].sum()), "people": people, "ideal": ideal},
        "several": {
            "people": statistics.share_of_people(ever),
            "blocks": statistics.share(m["several"], m["blocks"] * ever),
            "common_effect": effect,
            "other_types": others,
            "paired_test": {"difference": test.estimate[0], "t": test.t, "df": test.df, "p": test.p}
            if is_tested
            else None,
        },
    }
