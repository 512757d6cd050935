"""Blocks with tests: the ideal observer's accuracy, and how many people it takes to tell the choice models apart."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...bayes.choice import CHOICE_MODELS, TEST_MODELS
from ...bayes.history import History, in_parts
from ...bayes.resampling import FEWEST_PEOPLE, divide
from ...bayes.trials import Bools, Floats, Ints
from ...bayes.zapping import play
from ...progress import counting
from ...reports.analysis.aliens.zapper import DECISIVE
from ...reports.analysis.aliens.zapper_blocks import Blocks
from ...reports.analysis.aliens.zapper_measures import (
    SCORED,
    measure,
    measure_accuracy,
    measure_choices,
    scored_answers,
)
from ...reports.analysis.analysis import Measures
from ...reports.analysis.document import Chart, Data, Grid, Item, Note
from ...reports.analysis.drawing import COLOURS, GREY, MARKERS, panels
from ...reports.analysis.numbers import UNDEFINED, counted, label, written
from ...tasks.aliens.zapper import Zapper
from ...tasks.aliens.zapper_plan import draw_networks
from ...tasks.run import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (5, 7, 10, 15, 20, 30, 40, 50, 60, 80, 100, 125, 150, 175, 200, 250, 300, 400, 500, 600, 800, 1000, 1500, 2000)
POWERS = (0.8, 0.95)
_BELIEFS_FOR_A_MODEL = 2_000_000
_FEWEST_LEARNERS, _ENOUGH_LEARNERS, _MOST_LEARNERS = 4, 50, 1000
_STUDIES = 1000
_IDEALS = {"ideal_first": "Observed trials", "ideal_final": "All trials", "ideal_zapped_only": "Zapped trials alone"}


def _play(task: Zapper, model: str, plans: list[Json], rng: np.random.Generator) -> Iterator[Blocks]:
    """Learners who zap as the model, and answer as the ideal observer or, for `forgetful`, as that one."""
    truths = [name for plan in plans for name in plan["networks"]]
    worlds = [task.world_with(own) for plan in plans for own in plan.get("candidates", [None] * task.blocks)]
    for world in dict.fromkeys(worlds):
        places = np.flatnonzero([own is world for own in worlds])
        for part in in_parts(world, len(places), task.length):
            truth = np.array([world.candidates.place(truths[place]) for place in places[part]])
            prior = np.full((len(truth), len(world.candidates)), 1 / len(world.candidates))
            done = play(
                world, model, truth, prior, range(task.length), task.spells, rng, task.asked, task.answer == "grid"
            )
            history, answers = History(world, done.words, done.zapped), np.column_stack(list(done.answers.values()))
            yield Blocks(task, places[part], truth, history, answers, np.full(len(truth), np.nan))


def simulate(task: Zapper, participants: int, rng: np.random.Generator) -> Json:
    if task.yoked_to:
        return {"yoked_to": task.yoked_to}
    cost = task.blocks * (task.length + len(task.spells) * len(task.world.zaps)) * max(len(task.world.candidates), 18)
    pool = int(np.clip(_BELIEFS_FOR_A_MODEL // cost, _FEWEST_LEARNERS, _MOST_LEARNERS))
    tested = bool(task.spells) and min(task.asked) <= max(task.spells)
    names = [m for m in CHOICE_MODELS if tested or m not in TEST_MODELS] if task.chooses else ["random"]
    kept, plans = [CHOICE_MODELS.index(name) for name in names], [draw_networks(task, rng) for _ in range(pool)]

    def measures(blocks: Blocks) -> Measures:
        found = measure_accuracy(blocks, scored_answers(blocks), pool * len(names), rng) | measure_choices(blocks)
        if not task.chooses:
            return found | {"expected": found["log_likelihood"][:, None]}
        # By the model that would make the choices, and the model that scores them.
        chances = blocks.chances.reshape(*blocks.chances.shape[:2], -1)
        return found | {"expected": chances @ np.log(chances).swapaxes(1, 2)}

    each = counting("Simulating models", len(names), names)
    found = [measure(task, pool, _play(task, model, plans, rng), measures, fit=False) for model in each]
    # The test models differ by so little that chance in the pool would swamp it. So the pool is centred on the
    # log-likelihood expected over all the tests, rather than that of the tests drawn.
    fits = [
        (m["log_likelihood"] - m["log_likelihood"].mean(0) + m["expected"][:, true].mean(0))[:, kept]
        for true, m in zip(kept, found, strict=True)
    ]
    sizes = np.array(sorted({*SIZES, participants}))
    winners, power = _studies(np.stack(fits, 1), sizes, rng)
    planned, models = sizes.searchsorted(participants), {}
    for i, (model, m) in enumerate(zip(names, found, strict=True)):
        accuracy = divide(m["scores"][..., 0].sum(0), m["scored"].sum(0))
        models[model] = {
            "accuracy": {key: accuracy[SCORED.index(key)] for key in _IDEALS},
            "wins": dict(zip(names, winners[planned, i], strict=True)),
            "power": power[planned, i],
            "power_by_size": power[:, i],
            "participants_needed": {f"{p:g}": next(iter(sizes[power[:, i] >= p]), None) for p in POWERS},
        }
    best_zap = divide(*(sum(m[key].sum() for m in found) for key in ("best_zap", "zap_blocks")))
    return {"simulated_people": pool, "ideal_best_zap": best_zap, "sizes": sizes, "models": models}


def _studies(fits: Floats, sizes: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """By size and true model: each model's share of first place, and how often the true one is told apart.

    `fits` is by learner, true model and scoring model. This is the report's rule, with a normal interval for its
    resampled one.
    """
    pool, models = fits.shape[:2]
    leads = (np.diagonal(fits, 0, 1, 2)[..., None] - fits).reshape(pool, -1)
    counts, winners, power = np.zeros((_STUDIES, pool)), [], []
    for size, more in zip(sizes, np.diff(sizes, prepend=0), strict=True):
        drawn = rng.integers(pool, size=(_STUDIES, more)) + pool * np.arange(_STUDIES)[:, None]
        counts += np.bincount(drawn.ravel(), minlength=counts.size).reshape(counts.shape)
        lead, squares = ((counts @ values).reshape(_STUDIES, models, models) for values in (leads, leads**2))
        spread = np.sqrt((squares - lead**2 / size).clip(0))
        clear: Bools = (lead >= DECISIVE) & (lead > 1.96 * spread) & (size >= FEWEST_PEOPLE)
        first = lead <= lead.min(-1, keepdims=True) + 1e-6
        winners.append((first / first.sum(-1, keepdims=True)).mean(0))
        power.append((clear | np.eye(models, dtype=bool)).all(-1).mean(0))
    return np.array(winners), np.array(power)


def present(results: Json) -> Iterator[Item]:
    if "yoked_to" in results:
        yield f"They choose no tests, and the ideal observer does as well as in the condition {results['yoked_to']}."
        return
    models = results["models"]
    if results["simulated_people"] < _ENOUGH_LEARNERS:
        yield Note("This design is slow to simulate. With so few learners, the figures are rough.")
    yield Grid(
        "The ideal observer's accuracy",
        ["Tests chosen by", *_IDEALS.values()],
        [
            [label(model), *(written(found["accuracy"][key], ".0%") for key in _IDEALS)]
            for model, found in models.items()
        ],
    ).without_empty_columns()
    if results["ideal_best_zap"] is not None:
        yield f"With the best zap, it is right in {results['ideal_best_zap']:.0%} of blocks."
    if len(models) == 1:
        yield "These participants choose no tests, so there are no choice models to tell apart."
        return
    yield Grid(
        f"How often each model has the highest likelihood, with {counted(results['participants'], 'participant')}",
        ["True model", *map(label, models), "True one told apart"],
        [[label(m), *(f"{share:.0%}" for share in f["wins"].values()), f"{f['power']:.0%}"] for m, f in models.items()],
    )
    yield Grid(
        "Participants needed to tell the true model from all the others",
        ["True model", *(f"In {power:.0%} of studies" for power in POWERS), "Most often taken for"],
        [
            [label(model), *map(_sample_size, found["participants_needed"].values()), _rival(model, found["wins"])]
            for model, found in models.items()
        ],
    ).without_empty_columns()
    yield _power_chart(results)
    yield (
        f"Each model has {_STUDIES:,} studies, drawn from {results['simulated_people']:,} simulated learners who "
        "all zap as that model. As in the report, it is told from another when it is at least 20 times as likely and "
        "the 95% interval of its lead is above 0. Models that predict alike in a design are never told apart."
    )


def _sample_size(needed: int | None) -> str:
    return f"{needed:,}" if needed else f"over {SIZES[-1]:,}"


def _rival(model: str, wins: dict[str, float]) -> str:
    """The wrong model that wins most studies of the planned size, if one wins 1% of them."""
    share, rival = max((share, other) for other, share in wins.items() if other != model)
    return label(rival) if share >= 0.01 else UNDEFINED


def _power_chart(results: Json) -> Chart:
    sizes, curves = results["sizes"], {model: found["power_by_size"] for model, found in results["models"].items()}
    rows = [[model, *point] for model, curve in curves.items() for point in zip(sizes, curve, strict=True)]

    def draw(figure: "Figure") -> None:
        axes = panels(figure, 1, 1, (0.55, 1.6, 0.12, 0.42))[0, 0]
        for model, curve in curves.items():
            lap, place = divmod(CHOICE_MODELS.index(model), len(COLOURS))
            style = {"color": COLOURS[place], "marker": MARKERS[place], "linestyle": ("-", ":")[lap % 2]}
            axes.plot(sizes, curve, fillstyle=("full", "none")[lap % 2], label=label(model), clip_on=False, **style)
        axes.axhline(POWERS[0], color=GREY, linestyle="--", linewidth=0.6)
        axes.set(xscale="log", ylim=(0, 1.02), xlabel="Participants", ylabel="Share of studies (power)")
        axes.set_xticks(ticks := [5, 20, 100, 500, 2000], map(str, ticks))
        axes.legend(title="True model", loc="center left", bbox_to_anchor=(1, 0.5))

    data = Data("power", "Power by sample size", [["true_model", "participants", "power"], *rows])
    caption = "How often a simulated study tells the true model from all the others. The dashed line is 80%."
    return Chart(data, caption, (6.2, 3.2), draw)
