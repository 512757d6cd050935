"""The words, tables and figure of a plan for blocks with tests."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from alienminds.bayes.models.learners import learner_models
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item, Note
from alienminds.reporting.analysis.drawing import COLOURS, DASHED, MARKERS, WIDTH, letter, panels
from alienminds.reporting.analysis.numbers import UNDEFINED, counted, written
from alienminds.simulation.power.planners import PoolingPlanner
from alienminds.simulation.power.pools import POOL_FOR_A_PARTICIPANT

from .recovery import IDEALS, POWERS, STUDIES, seconds, simulate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ENOUGH_LEARNERS = 50
_KINDS = {"zap": ("models", "choosing a test"), "answer": ("answer_models", "the network answered")}


def present(results: Json) -> Iterator[Item]:
    by_chooser = {found["title"]: found["accuracy"] for found in results["models"].values()}
    yield Grid(
        "The ideal observer's accuracy",
        ["Tests chosen by", "Observed trials", "All trials", "Tested trials alone"],
        [
            [title, *(written(accuracy[key], ".0%") for key in IDEALS)]
            for title, accuracy in (by_chooser or {"Someone else, or nobody": results["ideal_accuracy"]}).items()
        ],
    ).without_empty_columns()
    if results["ideal_best_zap"] is not None:
        planned = results["ideal_planned_zaps"]
        ahead = "" if planned is None else f", and in {planned:.0%} if it plans two tests ahead"
        yield f"Choosing the best tests, it is right in {results['ideal_best_zap']:.0%} of blocks{ahead}."
    drawn = {}
    for kind, (key, what) in _KINDS.items():
        if models := {name: found for name, found in results[key].items() if not learner_models()[name].is_guessing}:
            drawn[what] = models
            yield from _verdicts(models, what, results["participants"], results["simulated_people"][kind])
    rows = [
        [name, *point]
        for models in drawn.values()
        for name, found in models.items()
        for point in zip(found["sizes"], found["family_power_by_size"], found["power_by_size"], strict=True)
    ]
    kinds = " ".join(f"{letter(i)} Models of {what}." for i, what in enumerate(drawn)) if len(drawn) > 1 else ""
    yield Chart(
        Data("power", "Power by sample size", [["true_model", "participants", "family_power", "power"], *rows]),
        f"How often a simulated study names the family of the true model. {kinds} The dashed line is 80%.",
        (WIDTH, 2.3 * len(drawn)),
        partial(_draw, list(drawn.values())),
    )


def _verdicts(models: Json, what: str, participants: int, pool: int) -> Iterator[Item]:
    if pool < _ENOUGH_LEARNERS:
        yield Note(f"This design is slow to simulate. With {pool} learners for each model, the next table is rough.")
    yield Grid(
        f"Verdicts on the models of {what}, by the true model",
        [
            "True model",
            f"Family named, with {counted(participants, 'participant')}",
            "Model named",
            "Another family named",
            *(f"Participants to name the family in {power:.0%}" for power in POWERS),
            "Most often taken for",
        ],
        [
            [
                found["title"],
                *(f"{found[key]:.0%}" for key in ("family_power", "power", "wrong")),
                *(
                    f"{n:,}" if n else f"over {found['sizes'][-1]:,}"
                    for n in found["family_participants_needed"].values()
                ),
                _rival(name, found["wins"]),
            ]
            for name, found in models.items()
        ],
    ).without_empty_columns()
    yield (
        f"Each row has {STUDIES:,} studies, drawn from {pool:,} simulated learners who all follow that model. They are "
        f"fitted and judged as in the report, except that a study of more than {pool // POOL_FOR_A_PARTICIPANT:,} is "
        "not asked whether people differ. Models that predict alike in a design are never told apart."
    )


def _rival(model: str, wins: dict[str, float]) -> str:
    """The wrong model that scores highest in most studies of the planned size, if one does in 1% of them."""
    share, rival = max((share, other) for other, share in wins.items() if other != model)
    return learner_models()[rival].title if share >= 0.01 else UNDEFINED


def _draw(kinds: list[Json], figure: Figure) -> None:
    for axes, models in zip(panels(figure, len(kinds), 1, sharex=True)[:, 0], kinds, strict=True):
        for series, found in enumerate(models.values()):
            lap, index = divmod(series, len(COLOURS))
            style = {"color": COLOURS[index], "marker": MARKERS[index], "linestyle": ("-", ":")[lap % 2]}
            axes.plot(
                found["sizes"],
                found["family_power_by_size"],
                fillstyle=("full", "none")[lap % 2],
                label=found["title"],
                **style,
            )
        axes.axhline(POWERS[0], **DASHED)
        axes.set(xscale="log", ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], ylabel="Share of studies (power)")
        axes.set_xticks(ticks := [5, 20, 100, 500, 2000], map(str, ticks))
        axes.minorticks_off()
        axes.legend(title="True model", loc="center left", bbox_to_anchor=(1, 0.5))
    axes.set_xlabel("Participants")


def preregistered(conditions: Json) -> Iterator[str]:
    for key, what in _KINDS.values():
        for name, found in conditions.items():
            if named := [
                f"{x['title']} {written(x['family_power'], '.0%')}"
                for x in found.get(key, {}).values()
                if x["family_power"]
            ]:
                where = f" of the condition `{name}`" if len(conditions) > 1 else ""
                yield (
                    f"In simulated studies{where} at this size, the true family of models of {what} was named "
                    f"this often: {'; '.join(named)}."
                )


PLANNER = PoolingPlanner(simulate, present, preregistered, seconds)
