"""The fitted models of tests and of answers: verdicts, tables and figures."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.models.model import Models
from alienminds.bayes.models.verdicts import CLEAR
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item, Note, Rows
from alienminds.reporting.analysis.drawing import COLOURS, PANELS_HEADER, WIDTH, floats, letter, panels, points
from alienminds.reporting.analysis.numbers import UNDEFINED, counted, joined, three_digits, with_ends, written
from alienminds.reporting.analysis.verdicts import draw_leads, in_words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINES = ("-", "--", ":")
_LEADS = (
    "Each model's fitted log-likelihood less that of guessing, with 95% intervals. Filled marks are the models that "
    "the verdict lists."
)
_KINDS = {"zap": "choosing tests", "answer": "answering"}


def _parameters(declared: Models, name: str, values: Json) -> str:
    known = [p for p in declared[name].parameters if values[p.name] is not None]
    parts = [f"{p.symbol}\xa0=\xa0{three_digits(values[p.name])}" for p in known]
    return ", ".join(parts) or UNDEFINED


def _table(caption: str, declared: Models, models: Json, more: dict[str, list[str]]) -> Grid:
    rows = [
        [
            fit["title"],
            _parameters(declared, name, fit["parameters"]),
            written(fit["log_likelihood"], ",.1f"),
            with_ends(fit["behind_best"], ",.1f") if fit["behind_best"][0] else "Highest",
            *cells,
        ]
        for (name, fit), *cells in zip(models.items(), *more.values(), strict=True)
    ]
    return Grid(caption, ["Model", "Median parameters", "Log-likelihood", "Behind the highest", *more], rows)


def _not_fitted(verdict: Json) -> Iterator[Item]:
    for title in verdict.get("failed", ()):
        yield Note(f"“{title}” failed on these data, and is left out. The log of the server or command has its error.")
    by_need: dict[str, list[str]] = {}
    for title, needs in verdict["not_fitted"].items():
        by_need.setdefault(needs, []).append(f"“{title}”")
    if parts := [f"{joined(titles)} would need {needs}." for needs, titles in by_need.items()]:
        yield " ".join(["This design does not allow every model.", *parts])


def _lead_rows(models: Json) -> list[list[object]]:
    return [["lead_over_guessing", name, None, *fit["lead_over_guessing"]] for name, fit in models.items()]


def choice_models(results: Json) -> Iterator[Item]:
    models, verdict, ranks = results["zap_models"], results["zap_verdict"], results["zap_ranks"]
    yield from in_words(verdict, "choices of test")
    yield _table(f"Models of choosing a test, fitted to {counted(results['choices'], 'choice')}", CHOICE, models, {})
    yield from _not_fitted(verdict)
    for variant in results["zap_variants"]:
        own, rival = (CHOICE[variant[key]].title for key in ("model", "rival"))
        winner = (
            f"“{CHOICE[variant['winner']].title}” beats the other" if variant["winner"] else "neither beats the other"
        )
        lead = with_ends(variant["lead"], ",.1f")
        yield f"“{own}” is a variant of “{rival}”, and is tested against it alone. Its lead is {lead}, so {winner}."
    rows = _lead_rows(models) + [["rank", "people", rank, *x] for rank, x in enumerate(ranks["people"], 1)]
    rows += [["rank", ranks["model"], rank, x, None, None] for rank, x in enumerate(ranks["fitted"], 1)]
    yield Chart(
        Data("choice-models", "The models of choosing a test", [PANELS_HEADER, *rows]),
        f"Models of choosing a test. {letter(0)} {_LEADS} {letter(1)} The share of choices that went to the test that "
        f"“{models[ranks['model']]['title']}” ranks first, second and so on. The line is that model's prediction, "
        "with the parameters fitted to the participants.",
        (WIDTH, 2.5),
        partial(_draw_choices, models, verdict, ranks),
    )


def _draw_choices(models: Json, verdict: Json, ranks: Json, figure: Figure) -> None:
    leads, shares = panels(figure, 1, 2)[0]
    draw_leads(leads, models, verdict, "choice")
    x = np.arange(len(ranks["fitted"])) + 1
    shares.plot(x, floats(ranks["fitted"]), color=COLOURS[1], label=f"{models[ranks['model']]['title']}, fitted")
    points(shares, x, ranks["people"], 0, color="black", linestyle="", label="Participants")
    shares.set_xticks(x)
    shares.set(xlabel="Rank of the test under the model", ylabel="Share of choices", ylim=(0, 1.02), yticks=[0, 0.5, 1])
    shares.set_xlim(0.6, len(x) + 0.4)
    shares.legend()


def answer_models(results: Json) -> Iterator[Item]:
    models, verdict = results["answer_models"], results["answer_verdict"]
    yield from in_words(verdict, "networks answered")
    more = {
        "BIC": [written(fit["bic"], ",.0f") for fit in models.values()],
        "Participants with the lowest BIC": [written(fit["best_for"], ",.0f") for fit in models.values()],
    }
    yield _table(
        f"Models of the network answered, fitted to {counted(results['answers'], 'answer')}", ANSWER, models, more
    )
    yield from _not_fitted(verdict)
    right = "the true network" if results["partial_credit"] else "the ideal observer's best network"
    about = {
        "right": ("Share with " + right.removeprefix("the "), right),
        "kept": ("Share unchanged", "the previous answer"),
    }
    curves = {probe: curve for probe, curve in results["answer_curves"].items() if curve["trials"]}
    rows = _lead_rows(models)
    for probe, curve in curves.items():
        rows += [[probe, "people", seen, *x] for seen, x in zip(curve["trials"], curve["people"], strict=True)]
        for name, fitted in curve["fitted"].items():
            rows += [[probe, name, seen, x, None, None] for seen, x in zip(curve["trials"], fitted, strict=True)]
    shown = " ".join(f"{letter(i)} The share of answers that were {about[x][1]}." for i, x in enumerate(curves, 1))
    yield Chart(
        Data(
            "answer-models",
            "The models of the network answered",
            [PANELS_HEADER, *rows],
        ),
        f"Models of the network answered. {letter(0)} {_LEADS} {shown} Coloured marks are the leading models' "
        "predictions, given each participant's earlier answers and best-fitting parameters.",
        (WIDTH, 2.6),
        partial(_draw_answers, models, verdict, {about[probe][0]: curve for probe, curve in curves.items()}),
    )


def _draw_answers(models: Json, verdict: Json, curves: Json, figure: Figure) -> None:
    leads, *others = panels(figure, 1, 1 + len(curves))[0]
    draw_leads(leads, models, verdict, "answer")
    leads.set_xlabel("Lead over guessing\n(nats per answer)")
    for axes, (title, curve) in zip(others, curves.items(), strict=True):
        x = curve["trials"]
        points(axes, x, curve["people"], 0, color="black", linestyle="", label="Participants", zorder=3, markersize=2.5)
        for series, ((name, fitted), line) in enumerate(zip(curve["fitted"].items(), _LINES, strict=False)):
            style = {"color": COLOURS[series], "marker": "_", "markersize": 9 if len(x) < 3 else 0}
            axes.plot(x, floats(fitted), linestyle=line, label=models[name]["title"], **style)
        axes.set(xlabel="Trials seen", ylabel=title, ylim=(0, 1.02), yticks=[0, 0.5, 1])
        axes.set(xticks=x[:: -(-len(x) // 6)], xlim=(x[0] - 1, x[-1] + 1))
    figure.legend(*others[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)


def strategies(results: Json) -> Iterator[Item]:
    rows = []
    for kind, found in results["strategies"].items():
        verdict = results[f"{kind}_verdict"]
        if verdict["beats_guessing"] or verdict["kind"] == "people_differ":
            unclear = verdict["participants"] - sum(row["participants"] for row in found)
            rows += [
                [_KINDS[kind].capitalize(), row["strategy"], f"{row['participants']:,}", with_ends(row["accuracy"])]
                for row in sorted(found, key=lambda row: -row["participants"])
                if row["participants"]
            ]
            rows.append([_KINDS[kind].capitalize(), "Not clear", f"{unclear:,}", UNDEFINED])
    if rows:
        caption = f"Participants by the strategy that they follow with a probability of {CLEAR:g} or more"
        yield Grid(caption, ["Way of", "Strategy", "Participants", "Final accuracy"], rows).without_empty_columns()
    if results["by"] == "all":
        people = list(map(_flat, results["individuals"]))
        header = list({key: None for person in people for key in person})
        table: Rows = [header, *([person.get(key) for key in header] for person in people)]
        yield Data("participants", "Each participant's accuracy, strategies and fitted parameters", table)


def _flat(person: Json) -> Json:
    row = {key: value for key, value in person.items() if key != "log_likelihood" and not key.endswith("_fits")}
    for kind in _KINDS:
        for model, fit in person.get(f"{kind}_fits", {}).items():
            row |= {f"{model}_{name}": value and float(f"{value:.6g}") for name, value in fit.items()}
    return row
