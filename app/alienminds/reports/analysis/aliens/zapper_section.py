"""The words and tables of the results of a study with tests."""

from collections.abc import Iterator

from ....tasks.run import Json
from ..document import Grid, Item, Note
from ..numbers import UNDEFINED, counted, estimate_of, label, with_ends, written
from . import learning_section
from .published import NO_COMPARISON
from .zapper_figures import accuracy_chart, matrix_chart, targets_chart

ACCURACY = {
    "first": "Participants, first answer",
    "final": "Participants, final answer",
    "chance": "Chance",
    "ideal_first": "Ideal, observed trials",
    "ideal_final": "Ideal, all trials",
    "ideal_zapped_only": "Ideal, zapped trials alone",
    "ideal_best_zap": "Ideal, with the best zap",
    "forgetful_final": "Forgetful, all trials",
}
_GRAINS = {"markov_class": "Markov class", "link": "Links"}
_SEVERAL = {
    "people": "Participants who ever did",
    "blocks": "Their blocks",
    "common_effect": "Answers with a common effect",
    "other_types": "Answers with another type",
}


def headline(results: Json) -> dict[str, str]:
    best = "Undecided" if results["not_told_apart"] else label(results["best_zap_model"] or UNDEFINED)
    return {
        "First answer": with_ends(estimate_of(results, "accuracy", "first")),
        "Final answer": with_ends(estimate_of(results, "accuracy", "final")),
        "Links": with_ends(results["partial_credit"]["link"]["final"]),
        "Choice model": best,
    }


def present(results: Json) -> list[Item]:
    items = list(_accuracy(results))
    if "yoked_pairs" in results:
        items.append(learning_section.yoked_pairs(results["yoked_pairs"]))
    if "confidence" in results:
        items.append(learning_section.confidence(results))
    if results["choices"]:
        items += [*_zaps(results), *learning_section.kinds_of_test(results), *learning_section.mixture(results)]
    return [*items, *_classes(results)] if results["zap_targets"] else items


def _papers(results: Json, part: str, what: str = "") -> list[str]:
    """The headings of the paper's samples for which it gives this part."""
    papers = results["paper"].items()
    return [f"Paper{what}, {source} (n\xa0=\xa0{paper['participants']})" for source, paper in papers if part in paper]


def _published(results: Json, part: str, key: str, form: str) -> list[str]:
    return [written(paper[part].get(key), form) for paper in results["paper"].values() if part in paper]


def _accuracy(results: Json) -> Iterator[Item]:
    rows = []
    for key, name in ACCURACY.items():
        if results["accuracy"][key] is None:
            continue
        found = [estimate_of(results, "accuracy", key)]
        found += [credit.get(key, [None] * 3) for credit in results["partial_credit"].values()]
        exact, *partial = (written(each[0], ".1%") if key == "chance" else with_ends(each) for each in found)
        rows.append([name, exact, *_published(results, "accuracy", key, ".1%" if key == "chance" else ".0%"), *partial])
    grains = [_GRAINS[grain] for grain in results["partial_credit"]]
    yield Grid("Accuracy", ["Answers", "Exact network", *_papers(results, "accuracy"), *grains], rows)
    is_paper = bool(results["zap_targets"])
    yield (
        "Markov class gives credit for any network that observation cannot tell from the true one. "
        * is_paper
        + "Links is the share of pairs of nodes that an answer has right. The observers see each person's own trials; "
        "with the best zap, the ideal one chooses its own tests, and their outcomes are simulated."
        + f" {NO_COMPARISON}"
        * (is_paper and not results["paper"])
    )
    yield from [accuracy_chart(results)] if is_paper else learning_section.learning(results)
    if not results["changes"]:
        return
    gain = [None if value is None else 100 * value for value in estimate_of(results, "accuracy", "gain")]
    yield f"The zap changed accuracy by {with_ends(gain, '.1f')} percentage points."
    yield Grid(
        "How each participant's accuracy changed",
        ["Change", "Participants", *_papers(results, "changes")],
        [[label(k), f"{n:,}", *_published(results, "changes", k, ".0f")] for k, n in results["changes"].items()],
    )


def _zaps(results: Json) -> Iterator[Item]:
    if is_paper := bool(results["zap_targets"]):
        yield targets_chart(results)
    yield Grid(
        f"The choice models, on {counted(results['choices'], 'choice')}",
        [
            "Model",
            "Log-likelihood",
            "Behind the best",
            "Weight",
            *["r²"] * is_paper,
            *_papers(results, "r_squared", "'s r²"),
        ],
        [
            [
                label(model),
                written(fit["log_likelihood"], ",.1f"),
                "Best" if model == results["best_zap_model"] else with_ends(fit["behind_best"], ",.1f"),
                written(fit["weight"], ".3f"),
                *[with_ends([fit["r_squared"], *fit["r_squared_interval"]], ".2f")] * is_paper,
                *_published(results, "r_squared", model, ".2f"),
            ]
            for model, fit in results["zap_models"].items()
        ],
    )
    best = label(results["best_zap_model"])
    if rivals := [label(model).lower() for model in results["not_told_apart"]]:
        named = " or ".join(filter(None, [", ".join(rivals[:-1]), rivals[-1]]))
        yield Note(f"{best} has the highest likelihood, but these data cannot tell it from {named}.")
    else:
        yield f"{best} has the highest likelihood, and these data tell it from each of the other models."
    yield (
        "Two models are told apart when one is at least 20 times as likely and the interval of its lead is above 0. "
        "Weights are the models' probabilities if everyone follows the same one. A test model guesses where no "
        "answer with a link precedes the choice."
        + " r² is unweighted over the cells of the figure, so it is only roughly comparable with the paper's."
        * is_paper
    )


def _classes(results: Json) -> Iterator[Item]:
    if not (several := results["several"]):
        yield "There is no matrix of Markov classes, as nobody answered with several networks before a zap."
        return
    yield matrix_chart(results["markov_matrix"])
    paper = next((found["several"] for found in results["paper"].values() if "several" in found), None)
    yield Grid(
        "Answering with several networks before the zap",
        ["Among", "Share", *(["Paper"] if paper else [])],
        [[name, with_ends(several[k]), *([f"{paper[k]:.0%}"] if paper else [])] for k, name in _SEVERAL.items()],
    )
    if test := several["paired_test"]:
        p = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
        yield (
            "Within participants, the share for other types less the share for common effect was "
            f"{written(100 * test['difference'], '.1f')} percentage points: "
            f"t({test['df']}) = {written(test['t'])}, {p}, two-tailed."
            + (" The paper reports p < 0.01." if paper else "")
        )
    else:
        yield "Common effect is not tested against the other types: too few answered both, or all differ alike."
