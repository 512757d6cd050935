"""Experiments 2 and 3: the ideal observer's accuracy, and how many people it takes to tell the choice models apart."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ... import bayes
from ...bayes import CHOICE_MODELS
from ...bayes.resampling import FEWEST_PEOPLE
from ...bayes.trials import Bools, Floats, Ints
from ...bayes.zapping import draw, zap_and_watch
from ...progress import counting
from ...reports.analysis.aliens.zapper import DECISIVE
from ...reports.analysis.aliens.zapper_measures import SCORED, Blocks, measure_accuracy, measure_zaps, spelled
from ...reports.analysis.document import Chart, Data, Grid, Item
from ...reports.analysis.drawing import COLOURS, GREY, MARKERS, panels
from ...reports.analysis.numbers import counted, label
from ...tasks.aliens.zapper import Zapper
from ...tasks.run import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (
    5,
    7,
    10,
    15,
    20,
    30,
    40,
    50,
    60,
    80,
    100,
    125,
    150,
    175,
    200,
    250,
    300,
    350,
    400,
    500,
    600,
    800,
    1000,
    1500,
    2000,
)
POWERS = (0.8, 0.95)
_TRIALS_FOR_A_MODEL = 320_000
_STUDIES = 1000
_IDEALS = {"ideal_first": "Observed trials", "ideal_final": "All trials", "ideal_zapped_only": "Zapped trials alone"}


def _play(task: Zapper, model: str, people: int, rng: np.random.Generator) -> Blocks:
    """Learners who answer as the ideal observer, and zap as the model."""
    world = task.world

    def answer(belief: Floats) -> Bools:
        best = bayes.best_networks(belief)
        return best if task.answer == "grid" else np.eye(len(world.names), dtype=bool)[draw(best, rng)]

    def choose(belief: Floats) -> Floats:
        return bayes.predict_zaps(world, model, posterior=belief, answers=answers).probability

    truth = np.array([world.names.index(name) for _ in range(people) for name in task.draw_networks(rng)])
    unzapped = np.full((len(truth), task.trials), bayes.NO_ZAP)
    observed = world.sample_numbered(truth, unzapped, rng)
    first = answer(belief := world.posterior(observed))
    answers = spelled(world, first)
    words, zapped, belief = zap_and_watch(world, truth, belief, choose, task.spells, rng)
    return Blocks(task, truth, np.hstack([observed, words]), np.hstack([unzapped, zapped]), first, answer(belief))


def simulate(task: Zapper, participants: int, rng: np.random.Generator) -> Json:
    pool = int(np.clip(_TRIALS_FOR_A_MODEL // (task.blocks * (task.trials + task.zapped_trials)), 100, 2000))
    sizes, models, best_zap = np.array(sorted({*SIZES, participants})), {}, []
    for true, model in counting("Simulating models", len(CHOICE_MODELS), enumerate(CHOICE_MODELS)):
        blocks = _play(task, model, pool, rng)
        accuracy, zaps = measure_accuracy(blocks, rng), measure_zaps(blocks)
        best_zap.append(accuracy["best_zap"].mean())
        # The test models differ by so little that chance in the pool would swamp it. So the pool is centred on the
        # log-likelihood expected over all three aliens, rather than that of the aliens drawn.
        fits = (
            zaps["log_likelihood"] - zaps["log_likelihood"].mean(0) + zaps["expected_log_likelihood"][:, true].mean(0)
        )
        winners, decided = _studies(fits, true, sizes, rng)
        power, planned = decided.mean(0), sizes.searchsorted(participants)
        models[model] = {
            "accuracy": {key: accuracy["scores"][:, SCORED.index(key), 0].mean() for key in _IDEALS},
            "wins": dict(zip(CHOICE_MODELS, winners[:, planned].mean(0), strict=True)),
            "power": power[planned],
            "power_by_size": power,
            "participants_needed": {f"{p:g}": next(iter(sizes[power >= p]), None) for p in POWERS},
        }
    return {"simulated_people": pool, "ideal_best_zap": np.mean(best_zap), "sizes": sizes, "models": models}


def _studies(fits: Floats, true: int, sizes: Ints, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """For each simulated study and size: each model's share of first place, and whether the true one is told apart.

    This is the report's rule, with a normal interval for its resampled one.
    """
    leads = fits[:, [true]] - fits
    drawn = leads[rng.integers(len(fits), size=(_STUDIES, sizes[-1]))]
    lead, squares = (values.cumsum(1)[:, sizes - 1] for values in (drawn, drawn**2))
    spread = np.sqrt((squares - lead**2 / sizes[:, None]).clip(0))
    clear = (lead >= DECISIVE) & (lead > 1.96 * spread) & (sizes[:, None] >= FEWEST_PEOPLE)
    first = lead <= lead.min(-1, keepdims=True) + 1e-6
    return first / first.sum(-1, keepdims=True), np.delete(clear, true, -1).all(-1)


def present(results: Json) -> Iterator[Item]:
    models = results["models"]
    yield Grid(
        "The ideal observer's accuracy",
        ["Alien chosen by", *_IDEALS.values()],
        [[label(model), *(f"{found['accuracy'][key]:.0%}" for key in _IDEALS)] for model, found in models.items()],
    )
    yield f"With the best zap, it is right in {results['ideal_best_zap']:.0%} of blocks."
    yield Grid(
        f"How often each model has the highest likelihood, with {counted(results['participants'], 'participant')}",
        ["True model", *map(label, models), "True one told apart"],
        [[label(m), *(f"{share:.0%}" for share in f["wins"].values()), f"{f['power']:.0%}"] for m, f in models.items()],
    )
    yield Grid(
        "Participants needed to tell the true model from all the others",
        ["True model", *(f"In {power:.0%} of studies" for power in POWERS)],
        [
            [label(model), *(f"{n:,}" if n else f"over {SIZES[-1]:,}" for n in found["participants_needed"].values())]
            for model, found in models.items()
        ],
    )
    yield _power_chart(results)
    yield (
        f"Each model has {_STUDIES:,} studies, drawn from {results['simulated_people']:,} simulated learners who "
        "answer as the ideal observer and all zap as that model. As in the report, it is told from another when it "
        "is at least 20 times as likely and the 95% interval of its lead is above 0."
    )


def _power_chart(results: Json) -> Chart:
    sizes, curves = results["sizes"], {model: found["power_by_size"] for model, found in results["models"].items()}
    rows = [[model, *point] for model, curve in curves.items() for point in zip(sizes, curve, strict=True)]

    def draw(figure: "Figure") -> None:
        axes = panels(figure, 1, 1, (0.55, 1.6, 0.12, 0.42))[0, 0]
        for series, (model, curve) in enumerate(curves.items()):
            axes.plot(sizes, curve, color=COLOURS[series], marker=MARKERS[series], label=label(model), clip_on=False)
        axes.axhline(POWERS[0], color=GREY, linestyle="--", linewidth=0.6)
        axes.set(xscale="log", ylim=(0, 1.02), xlabel="Participants", ylabel="Share of studies")
        axes.set_xticks(ticks := [5, 20, 100, 500, 2000], map(str, ticks))
        axes.legend(title="True model", loc="center left", bbox_to_anchor=(1, 0.5))

    data = Data("power", "Power by sample size", [["true_model", "participants", "power"], *rows])
    return Chart(data, "How often a simulated study tells the true model from all the others.", (5.2, 2.8), draw)
