"""What only the paper's design has: the roles of zapped aliens, and the Markov classes of the 18 networks."""

import numpy as np

from .... import bayes
from ....bayes import structure
from ....bayes.choice import TEST_MODELS
from ....bayes.resampling import FEWEST_PEOPLE, Bootstrap, divide, interval, r_squared
from ....bayes.scoring import TIE
from ....bayes.trials import Floats
from ....tasks.aliens.zapper import Zapper
from ....tasks.run import Json
from ..analysis import Measures
from .zapper_blocks import Blocks
from .zapper_measures import SCORED, best_shares

CHOOSERS = ("people", *bayes.CHOICE_MODELS)
_FORGETFUL = CHOOSERS.index("forgetful")
_BY_POSTERIOR = [i for i, who in enumerate(CHOOSERS) if who not in ("people", "random", "forgetful", *TEST_MODELS)]
_MEMBERS, _CLASSES = structure.class_table(bayes.PAPER_NETWORKS)
_CLASS_NAMES = [bayes.format_answer(members) for members in _MEMBERS]
_CELL_NAMES, _CELLS = structure.role_cells(bayes.PAPER_NETWORKS)
_IS_EFFECT = np.array([network.type == "common_effect" for network in bayes.PAPER_NETWORKS])


def is_paper_design(task: Zapper) -> bool:
    layout = task.candidates, task.tests, task.answers
    return layout == ("paper", "one", "before_and_after") and task.chooses and task.trials > 0


def measure_paper(blocks: Blocks, shares: Floats) -> Measures:
    """`class_scores` is by `SCORED` and true Markov class. `shares` is from `scored_answers`."""
    exact, true_class = shares[np.arange(len(shares)), :, blocks.truth], _CLASSES[blocks.truth]
    return {
        "class_credit": (shares @ _CLASSES * true_class[:, None]).sum(-1),
        "class_scores": exact[:, :, None] * true_class[:, None],
        "class_blocks": true_class,
        "targets": _targets(blocks),
        **_classes(blocks),
    }


def _targets(blocks: Blocks) -> Floats:
    """By `CHOOSERS`, one or several networks answered, and cell of Fig. 8."""
    first, count = blocks.shares[:, 0], len(blocks.truth)
    made = np.concatenate([blocks.made[:, None], blocks.chances], 1)
    found = np.einsum("bmca->bma", made) @ np.tensordot(first, _CELLS, 1)
    # Note 1: a model that ignores the person's answer is grouped by its own best networks.
    for belief, own in ((blocks.situation.belief, _BY_POSTERIOR), (blocks.situation.forgetful, [_FORGETFUL])):
        cells = np.tensordot(best_shares(np.asarray(belief)), _CELLS, 1).reshape(count, -1, len(_CELL_NAMES))
        found[:, own] = made[:, own].reshape(count, len(own), -1) @ cells
    several = np.eye(2)[(first.max(-1) < 1).astype(int)]
    targets: Floats = found[:, :, None] * several[:, None, :, None]
    return targets


def _classes(blocks: Blocks) -> Measures:
    """From the first answers. `pairs` and `holds` are for people, and then for the yoked ideal observer."""
    first = blocks.shares[:, 0] > 0
    ticked, classes = first.sum(-1), len(_CLASS_NAMES)
    several = ticked > 1
    yoked = bayes.top_networks(blocks.history.ideal[several, blocks.task.trials], ticked[several])
    pairs, holds = np.zeros((len(ticked), 2, classes, classes)), np.zeros((len(ticked), 2, classes))
    pairs[several], holds[several] = structure.class_pairs(np.stack([first[several], yoked], 1), _CLASSES)
    has_type = np.stack([first[:, _IS_EFFECT].any(1), first[:, ~_IS_EFFECT].any(1)], 1)
    return {
        "pairs": pairs,
        "holds": holds,
        "type_blocks": has_type,
        "type_several": has_type & several[:, None],
        "several": several,
        "blocks": np.ones(len(ticked)),
    }


def accuracy_by_class(m: Measures, boot: Bootstrap) -> list[Json]:
    scores = boot.ratio(m["class_scores"], m["class_blocks"][:, None])
    return [
        {"class": name, "blocks": int(m["class_blocks"][:, i].sum()), **dict(zip(SCORED, scores[:, i], strict=True))}
        for i, name in enumerate(_CLASS_NAMES)
    ]


def zap_targets(m: Measures, boot: Bootstrap) -> tuple[list[Json], Floats]:
    """The cells of Fig. 8, and each model's r² over them with its interval."""
    targets = m["targets"]
    wholes = targets @ np.array([[kind == other for other, _ in _CELL_NAMES] for kind, _ in _CELL_NAMES], dtype=float)
    shares = boot.ratio(targets, wholes)

    def explained(found: Floats) -> Floats:
        flat = found.reshape(*found.shape[:-2], -1)
        return r_squared(flat[..., :1, :], flat[..., 1:, :])

    ends = interval(explained(divide(boot.sums(targets), boot.sums(wholes))))
    cells = [
        {"answered": answered, "type": kind, "role": role, "zaps": targets[:, 0, a, c].sum()}
        | dict(zip(CHOOSERS, shares[:, a, c], strict=True))
        for a, answered in enumerate(("one", "several"))
        if wholes[:, 0, a].any()
        for c, (kind, role) in enumerate(_CELL_NAMES)
    ]
    return cells, np.column_stack([explained(shares[..., 0]), np.where(len(targets) >= FEWEST_PEOPLE, ends, np.nan)])


def classes_together(m: Measures, boot: Bootstrap) -> Json:
    if not (ever := m["several"] > 0).any():
        return {"markov_matrix": None, "several": None}
    people, ideal = boot.ratio(m["pairs"], m["holds"][..., None])
    effect, others = boot.ratio(m["type_several"], m["type_blocks"])
    gaps = np.diff(divide(m["type_several"], m["type_blocks"]))[:, 0]
    gaps, test = gaps[~np.isnan(gaps)], None
    if len(gaps) >= FEWEST_PEOPLE and np.ptp(gaps) > TIE:
        from scipy.special import stdtr  # Slow to load, and most designs never need it.

        t = gaps.mean() / gaps.std(ddof=1) * np.sqrt(len(gaps))
        test = {"difference": gaps.mean(), "t": t, "df": len(gaps) - 1, "p": 2 * stdtr(len(gaps) - 1, -abs(t))}
    return {
        "markov_matrix": {"classes": _CLASS_NAMES, "blocks": int(m["several"].sum()), "people": people, "ideal": ideal},
        "several": {
            "people": boot.ratio(ever),
            "blocks": boot.ratio(m["several"], m["blocks"] * ever),
            "common_effect": effect,
            "other_types": others,
            "paired_test": test,
        },
    }
