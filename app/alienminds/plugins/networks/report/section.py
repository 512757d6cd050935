"""The words and tables of the results of a study with tests."""

from collections.abc import Iterator

from alienminds.bayes.models.choice import BETA, TAU, THETA
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Grid, Item
from alienminds.reporting.analysis.numbers import (
    estimate_of,
    in_points,
    label,
    p_value,
    t_test,
    with_ends,
    written,
)
from alienminds.reporting.analysis.verdicts import in_brief

from . import learning_section, models_section, stopping
from .figures import accuracy_chart, matrix_chart, targets_chart
from .published import NO_COMPARISON

ACCURACY = {
    "first": "Participants, first answer",
    "final": "Participants, final answer",
    "chance": "Chance",
    "ideal_first": "Ideal, observed trials",
    "ideal_final": "Ideal, all trials",
    "ideal_zapped_only": "Ideal, tested trials alone",
    "ideal_best_zap": "Ideal, with the best tests",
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
    found = {}
    if results["partial_credit"]:
        found = {
            "First answer": with_ends(estimate_of(results, "accuracy", "first")),
            "Final answer": with_ends(estimate_of(results, "accuracy", "final")),
            "Links": with_ends(results["partial_credit"]["link"]["final"]),
        }
    return found | {
        "Model of tests": in_brief(results["zap_verdict"]),
        "Model of answers": in_brief(results["answer_verdict"]),
    }


def present(results: Json) -> list[Item]:
    items = list(_accuracy(results)) if results["partial_credit"] else []
    if "yoked_pairs" in results:
        items.append(learning_section.yoked_pairs(results["yoked_pairs"]))
    if "stopping" in results:
        items += stopping.present(results["stopping"])
    if "confidence" in results:
        items.append(learning_section.confidence(results))
    if results["choices"]:
        items += models_section.choice_models(results)
        items += _targets(results) if results["zap_targets"] else ()
        items += [*learning_section.kinds_of_test(results), *learning_section.mixture(results)]
    if results["answers"]:
        items += models_section.answer_models(results)
    items += models_section.strategies(results)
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
    header = ["Answers", "Exact network", *_papers(results, "accuracy"), *grains]
    yield Grid("Accuracy of participants and of observers on the same trials, with 95% intervals", header, rows)
    sentences = [
        "Links is the share of pairs of nodes that an answer has right. The observers see each person's own trials. "
        "With the best tests, the ideal one chooses its own, and their outcomes are simulated."
    ]
    if is_paper := "by_true_class" in results:
        sentences.append("Markov class gives credit for any network that observation cannot tell from the true one.")
    if is_paper and not results["paper"]:
        sentences.append(NO_COMPARISON)
    yield " ".join(sentences)
    yield from [accuracy_chart(results)] if is_paper else learning_section.learning(results)
    if (learning := results["learning"])["p"] is not None:
        change = in_points(learning["estimate"])
        yield f"From one block to the next, final accuracy changed by {change} percentage points: {t_test(learning)}."
    if not results["changes"]:
        return
    yield f"The tests changed accuracy by {in_points(estimate_of(results, 'accuracy', 'gain'))} percentage points."
    yield Grid(
        "How each participant's accuracy changed from the first answer to the final one",
        ["Change", "Participants", *_papers(results, "changes")],
        [[label(k), f"{n:,}", *_published(results, "changes", k, ".0f")] for k, n in results["changes"].items()],
    )


def _targets(results: Json) -> Iterator[Item]:
    yield targets_chart(results)
    yield Grid(
        "The node that was tested against chance, by its role in the network answered before. p values are adjusted "
        "by Holm's method",
        ["Network answered", "Role", "Share of tests", "Chance", "Difference", "Adjusted p"],
        [
            [
                label(row["type"]),
                label(row["role"]),
                *(written(row[key], ".1%") for key in ("share", "chance")),
                with_ends(row["difference"]),
                p_value(row["p"]),
            ]
            for row in results["zap_targets_against_chance"]
        ],
    )
    yield Grid(
        f"The models of choosing a test at fixed parameters (β = {BETA.default:g}, θ = {THETA.default:g}, "
        f"τ = {TAU.default:g}), as in Steyvers et al. (2003)",
        ["Model", "Log-likelihood", "r²", *_papers(results, "r_squared", "'s r²")],
        [
            [
                fit["title"],
                written(fit["fixed_log_likelihood"], ",.1f"),
                with_ends([fit["r_squared"], *fit["r_squared_interval"]], ".2f"),
                *_published(results, "r_squared", model, ".2f"),
            ]
            for model, fit in results["zap_models"].items()
        ],
    )
    yield (
        "The verdict does not use these figures, which are for comparison with the paper. r² is unweighted over the "
        "shares of tests by type of network and role, whereas the paper's is over trials."
    )


def _classes(results: Json) -> Iterator[Item]:
    if not (several := results["several"]):
        yield "There is no matrix of Markov classes, as nobody answered with several networks before a test."
        return
    yield matrix_chart(results["markov_matrix"])
    paper = next((found["several"] for found in results["paper"].values() if "several" in found), None)
    yield Grid(
        "Answering with several networks before the test",
        ["Among", "Share", *(["Paper"] if paper else [])],
        [[name, with_ends(several[k]), *([f"{paper[k]:.0%}"] if paper else [])] for k, name in _SEVERAL.items()],
    )
    if test := several["paired_test"]:
        yield (
            "Within participants, the share for other types less the share for common effect was "
            f"{written(100 * test['difference'], '.1f')} percentage points: {t_test(test)}, two-tailed."
            + (" The paper reports p < 0.01." if paper else "")
        )
    else:
        yield "Common effect is not tested against the other types: too few answered both, or all differ alike."
