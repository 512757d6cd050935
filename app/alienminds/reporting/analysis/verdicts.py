"""A comparison of models as JSON, and that JSON in words, tables and a panel of a figure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...bayes import statistics
from ...bayes.models.verdicts import BLEND_RATIO, DECISIVE_RATIO, STRICT_LEVEL, Comparison
from ...bayes.resampling import FEWEST_PEOPLE
from ...bayes.trials import Floats
from ...engine.run import Json
from .document import Item, Note
from .drawing import COLOURS, DASHED, GREY, floats
from .numbers import UNDEFINED, joined

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NOTABLE_SHARE = 0.1
_MANY_GUESSERS = 0.25
RULE = (
    f"One model beats another if it is at least {DECISIVE_RATIO} times as likely and the 95% t interval of its lead "
    "over participants is above 0. If a prior pooled over all models beats the best one, participants differ. "
    "Otherwise a family is named if its best model beats guessing and every model outside it."
)
RULE_FOR_BLENDS_AND_LAPSES = (
    f"A model that mixes two others within each person must also be {BLEND_RATIO} times as likely as a population "
    "split between those. Models with no lapse rate of their own were given one, fitted over participants, if that "
    f"made the best model at least {DECISIVE_RATIO} times as likely; the pooled prior's lead then needed a "
    f"{1 - STRICT_LEVEL:.0%} interval above 0."
)


def verdict_of(comparison: Comparison) -> Json:
    """`kind` is `named`, `people_differ` or `not_told_apart`. `models` are those named, in use, or unbeaten."""
    rivals, scores = comparison.models, comparison.scores
    found = comparison.verdicts(np.ones((1, len(scores))))
    best, order = rivals[found.best[0]], np.argsort(-scores.sum(0), stable=True)
    listed = [rivals[i] for i in order if found.unbeaten[0, i]]
    kind = "people_differ" if found.people_differ[0] else "named" if found.named[0] else "not_told_apart"
    shares = None
    if kind == "people_differ":
        families, posterior, *_ = comparison.strategies
        shares = dict(sorted(zip(families, posterior.mean(0).tolist(), strict=True), key=lambda pair: -pair[1]))
        in_use = [family for family, share in shares.items() if share >= NOTABLE_SHARE]
        listed = [rivals[i] for family in in_use for i in order if rivals[i].family == family]
    return {
        "kind": kind,
        "models": [rival.name for rival in listed],
        "titles": [rival.title for rival in listed],
        "family": best.family if kind == "named" else None,
        "highest": best.name,
        "beats_other_families": all(rival.family == best.family for rival in listed) and not best.is_guessing,
        "with_lapses": comparison.with_lapses,
        "beats_guessing": bool(found.beats_guessing[0]),
        "shares": shares,
        "guessing_share": comparison.strategies.guessing_share,
        "participants": len(scores),
    }


def scores_of(comparison: Comparison, responses: Floats) -> dict[str, Json]:
    """By model: its summed score, how far that is behind the highest, and its lead over guessing for each response."""
    scores = comparison.scores
    behind = len(scores) * statistics.mean(scores[:, [scores.sum(0).argmax()]] - scores)
    ahead = scores - scores[:, [comparison.guessing]]
    each, lead = (statistics.mean(values, responses[:, None]) for values in (scores, ahead))
    each[each[:, 2] - each[:, 1] < 1e-6, 1:] = np.nan  # Scores are summed in single precision, so that is rounding.
    return {
        rival.name: {
            "title": rival.title,
            "log_likelihood": scores[:, i].sum(),
            "log_likelihood_per_response": each[i],
            "behind_best": behind[i],
            "lead_over_guessing": lead[i],
        }
        for i, rival in enumerate(comparison.models)
    }


def named_model(verdict: Json | None) -> str | None:
    """The one model that a verdict names, if it does."""
    return verdict["models"][0] if verdict and verdict["kind"] == "named" and len(verdict["models"]) == 1 else None


def in_brief(verdict: Json | None) -> str:
    if not verdict:
        return UNDEFINED
    if verdict["kind"] == "named":
        return str(verdict["titles"][0] if named_model(verdict) else verdict["family"])
    return "People differ" if verdict["kind"] == "people_differ" else "Not told apart"


def no_verdict(responses: str, reason: str) -> Note:
    return Note(f"There is no verdict on the {responses}, as {reason}.")


def in_words(verdict: Json, responses: str) -> Iterator[Item]:
    """`responses` names what was fitted, as in "choices of test"."""
    titles = [f"“{title}”" for title in verdict["titles"]]
    if verdict["kind"] == "people_differ":
        shares = [f"about {share:.0%} “{name}”" for name, share in verdict["shares"].items() if share >= NOTABLE_SHARE]
        yield (
            f"Verdict on the {responses}: people differ. No single model explains them as well as a mix of kinds of "
            f"participant does, with {joined(shares or ['no kind in the lead'])}."
        )
    elif named_model(verdict):
        yield f"Verdict on the {responses}: {titles[0]}. It beats guessing and each of the other models."
    elif verdict["kind"] == "named":
        yield (
            f"Verdict on the {responses}: the family “{verdict['family']}”. It beats guessing and each model outside "
            f"it. These data cannot tell {joined(titles, 'from')}."
        )
    elif verdict["participants"] < FEWEST_PEOPLE:
        yield no_verdict(responses, f"that takes at least {FEWEST_PEOPLE} participants")
    elif verdict["beats_other_families"]:
        yield Note(
            f"Verdict on the {responses}: the data cannot tell whether everyone follows {joined(titles, 'or')}, which "
            "fits best, or whether people differ."
        )
    elif verdict["beats_guessing"]:
        yield Note(f"Verdict on the {responses}: the data beat guessing, but cannot tell {joined(titles)} apart.")
    else:
        yield Note(f"Verdict on the {responses}: the data cannot tell any of the models from guessing.")
    if verdict["kind"] == "named" and verdict["guessing_share"] >= _MANY_GUESSERS:
        yield f"About {verdict['guessing_share']:.0%} of participants are so noisy that they are close to guessing."


def draw_leads(axes: Axes, models: Json, verdict: Json, response: str) -> None:
    """Each model's lead over guessing. Those of the verdict are filled in."""
    value, low, high = floats([fit["lead_over_guessing"] for fit in models.values()]).T
    order, y = np.argsort(value), np.arange(len(models))
    marked = np.array([name in verdict["models"] for name in models])[order]
    axes.hlines(y, low[order], high[order], color=[COLOURS[0] if own else GREY for own in marked], linewidth=0.7)
    axes.plot(value[order][marked], y[marked], "o", color=COLOURS[0])
    axes.plot(value[order][~marked], y[~marked], "o", color=GREY, markerfacecolor="white")
    axes.axvline(0, **DASHED)
    axes.set_yticks(y, [[fit["title"] for fit in models.values()][i] for i in order])
    axes.set(xlabel=f"Lead over guessing (nats per {response})", ylim=(-0.6, len(y) - 0.4))
    axes.locator_params(axis="x", nbins=4)
