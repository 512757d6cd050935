"""The words and tables of Experiment 1's results."""

from collections.abc import Iterator

from alienminds.bayes.two_choice.fitting import RULES
from alienminds.engine.run import Json
from alienminds.plugins.networks.report.published import NO_COMPARISON
from alienminds.reporting.analysis.document import Data, Grid, Item, Note
from alienminds.reporting.analysis.numbers import (
    UNDEFINED,
    counted,
    estimate_of,
    in_points,
    label,
    parameter,
    t_test,
    with_ends,
    written,
)

from .figures import RULE_NAMES, clusters_chart, fits_chart, individuals_chart

_PARAMETERS = RULES["bayesian"]
_LISTED_PEOPLE = 30


def headline(results: Json) -> dict[str, str]:
    return {
        "Accuracy": with_ends(estimate_of(results, "accuracy", "overall")),
        "Ideal observer": with_ends(estimate_of(results, "accuracy", "ideal")),
        "Best fitted by the Bayesian model": with_ends(results["rules"]["bayesian"]["share"], ".0%"),
    }


def present(results: Json) -> list[Item]:
    return [*_accuracy(results), *_individuals(results), *_clusters(results), *_published_clusters(results["paper"])]


def _accuracy(results: Json) -> Iterator[Item]:
    figures, trials = headline(results), results["by_trial"]
    yield (
        f"Accuracy was {figures['Accuracy']}, against 50% by chance and {figures['Ideal observer']} for the ideal "
        f"observer on the same trials. It was {with_ends(trials[0])} on a block's first trial, and "
        f"{with_ends(trials[-1])} on its last."
    )
    yield _learning(results["learning"])
    for source, paper in results["paper"].items():
        modes = " and ".join(f"{mode:.0%}" for mode in paper.get("modes", ()))
        yield (
            f"The paper's {source} sample had {paper['participants']} participants"
            + (f", whose accuracy had modes near {modes}." if modes else ", analysed on their first 20 blocks.")
        )
    if results["paper_on_first_blocks"]:
        yield "The paper analysed the first 20 blocks of this design. Its numbers are in the section on those blocks."
    elif not results["paper"]:
        yield NO_COMPARISON
    yield fits_chart(results)


def _learning(test: Json) -> str:
    slope, low, high = test["estimate"]
    if slope is None:
        return "With one block, there is no learning across blocks to test."
    change = in_points(test["estimate"], ".2f")
    if low is None:
        return f"Accuracy changed by {change} percentage points a block. A test needs participants who differ."
    finding = "rose" if low > 0 else "fell" if high < 0 else "showed no reliable trend"
    return f"Across blocks, accuracy {finding}: {change} percentage points a block, {t_test(test)}."


def _estimate(found: Json, name: str) -> str:
    if not found.get(f"{name}_identified", True):
        return "not identified"
    ends = found.get(f"{name}_interval")
    return parameter(found[name]) + (f" [{parameter(ends[0])}, {parameter(ends[1])}]" if ends else "")


def _clusters(results: Json) -> Iterator[Item]:
    solutions = results["clusterings"]
    if len(results["clusters"]) < results["clusters_asked"]:
        yield Note(
            f"These data give only {counted(len(results['clusters']), 'distinct cluster')}, and not "
            f"{results['clusters_asked']}."
        )
    yield clusters_chart(results)
    yield Grid(
        "Clusters of participants, by the method of Steyvers et al. (2003), with the lapse rate fixed at 0",
        ["Cluster", "Strategy", "Size", "γ", "δ", "R²", "Accuracy"],
        [
            [
                f"{number} of {solution['count']}",
                label(found["name"]) if found["name"] else UNDEFINED,
                f"{found['size']:,}",
                _estimate(found, "gamma"),
                _estimate(found, "delta"),
                written(found["r_squared"]),
                with_ends(found["accuracy"]),
            ]
            for solution in solutions
            for number, found in enumerate(solution["clusters"], 1)
        ],
    )
    yield (
        "Each solution divides the participants into a set number of clusters. δ is not identified for guessers, who "
        "use no evidence. R² is over single answers."
    )
    yield Grid(
        "How well the restarts of the clustering agree",
        ["Clusters", "Squared error", "Reached the best fit", "Adjusted Rand index"],
        [
            [
                solution["count"],
                written(solution["squared_error"], ",.1f"),
                f"{solution['found_best']} of {solution['restarts']}",
                written(solution["agreement"]),
            ]
            for solution in solutions
        ],
    )


def _published_clusters(papers: Json) -> Iterator[Item]:
    if rows := [[f"{n}, {source}", text] for source, paper in papers.items() for n, text in paper["clusters"].items()]:
        yield Grid("The clusters that Steyvers et al. (2003) describe", ["Clusters", "Parameters"], rows)


def _individuals(results: Json) -> Iterator[Item]:
    people = results["individuals"]
    yield Grid(
        "The rule that fits each participant best, by BIC",
        ["Rule", "Participants", "Share", "Summed BIC"],
        [
            [
                RULE_NAMES[rule],
                f"{found['best_for']:,}",
                with_ends(found["share"], ".0%"),
                written(found["bic"], ",.1f"),
            ]
            for rule, found in results["rules"].items()
        ],
    )
    vague = ", ".join(f"{p.symbol} for {sum(not one[f'{p.name}_identified'] for one in people):,}" for p in _PARAMETERS)
    close = sum(second - first < 2 for first, second, _ in (sorted(person["bic"].values()) for person in people))
    yield (
        "In the Bayesian model, γ is sensitivity to the evidence, δ is how many trials it lasts, and the lapse rate ε "
        f"is the chance of guessing. Participants whose two best rules are within 2 points of BIC: {close:,}. A "
        "parameter is not identified when its 95% interval covers its whole range, as all do for someone who may be "
        f"guessing. Not identified here: {vague}."
    )
    if results["by"] not in ("all", "first_blocks"):
        return
    yield individuals_chart(results)
    yield Grid(
        "Each participant's fit, with 95% intervals"
        + (f" (the first {_LISTED_PEOPLE})" if len(people) > _LISTED_PEOPLE else ""),
        ["Participant", "Accuracy", *(p.symbol for p in _PARAMETERS), "Best rule"],
        [
            [
                one["participant"],
                f"{one['accuracy']:.1%}",
                *(_estimate(one, p.name) for p in _PARAMETERS),
                RULE_NAMES[one["best"]],
            ]
            for one in people[:_LISTED_PEOPLE]
        ],
    )
    rows = list(map(_flat, people))
    yield Data("participants", "Every participant's fit", [list(rows[0]), *(list(row.values()) for row in rows)])


def _flat(person: Json) -> Json:
    row = {key: person[key] for key in ("participant", "accuracy", "cluster", "best", "counting_lapse")}
    for name in (p.name for p in _PARAMETERS):
        values = ["Inf" if value is None else value for value in (person[name], *person[f"{name}_interval"])]
        row |= {name: values[0] if person[f"{name}_identified"] else None}
        row |= {f"{name}_low": values[1], f"{name}_high": values[2]}
    return row | {f"bic_{rule}": value for rule, value in person["bic"].items()}
