"""Experiment 1: how well gamma, delta and the three strategies can be recovered."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from alienminds import bayes
from alienminds.bayes.models.parameters import with_lapses
from alienminds.bayes.numerics import first_least
from alienminds.bayes.trials import Bools, Floats, Ints
from alienminds.bayes.two_choice import fitting
from alienminds.bayes.two_choice.clustering import cluster
from alienminds.bayes.two_choice.least_squares import squared_errors
from alienminds.engine.learners import read_parameters, varied_lapses
from alienminds.engine.run import Json
from alienminds.progress import counting
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item
from alienminds.reporting.analysis.drawing import COLOURS, DASHED, MARKERS, counting_ticks, panels
from alienminds.reporting.analysis.numbers import counted, parameter, plain
from alienminds.simulation.power.planners import Planner

from .report.analysis import MEASURES, accuracy_of
from .task import CAUSE, TwoChoice

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STRATEGIES = ((0.0, 0.0), (2.0, 0.0), (2.0, np.inf))
"""Guessers, one-trial Bayesians and integrators, as (gamma, delta)."""
_BETWEEN = ((0.5, 2.0), (1.0, 2.0), (2.0, 2.0))
_TRIALS_FOR_A_LEARNER = 64_000
_STUDIES = 20
_SECONDS_FOR_A_TRIAL = 3e-5


def _play(
    task: TwoChoice, lapses: Floats, gamma: float, delta: float, rng: np.random.Generator
) -> tuple[Ints, Bools, Bools]:
    """The words, whether each answer was common cause, and whether it was right. A person has each lapse rate."""
    truths = np.array([task.draw_networks(rng) for _ in lapses])
    words = task.world.sample(truths, [bayes.NO_ZAP] * task.trials, rng)
    chance = bayes.p_common_cause(bayes.log_odds(task.world, words, delta), gamma)
    said_cause = rng.random(chance.shape) < with_lapses(chance, lapses[:, None, None])
    return words, said_cause, said_cause == (truths == CAUSE)[..., None]


def _pool(task: TwoChoice) -> int:
    return int(np.clip(_TRIALS_FOR_A_LEARNER // (task.blocks * task.trials), 20, 400))


def seconds(task: TwoChoice) -> float:
    return _SECONDS_FOR_A_TRIAL * _pool(task) * task.blocks * task.trials


def simulate(task: TwoChoice, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Json:
    """The three strategies are always simulated. Measures are of their mixture, unless `gamma` or `delta` is set."""
    values = read_parameters("of a plan", fitting.RULES["bayesian"], learners)
    own = ((values["gamma"], values["delta"]),) if learners.keys() & {"gamma", "delta"} else ()
    pool = _pool(task)
    ideal = _play(task, np.zeros(5 * pool), np.inf, np.inf, rng)[2].mean((0, 1))
    found, errors, scores = [], [], {}
    kinds_fitted = tuple(dict.fromkeys((*STRATEGIES, *(own or _BETWEEN))))
    for gamma, delta in counting("Fitting simulated learners", len(kinds_fitted), kinds_fitted):
        lapses = varied_lapses(values["lapse"], pool, rng)
        words, said_cause, right = _play(task, lapses, gamma, delta, rng)
        errors.append(squared_errors(task.world, words, said_cause, [task.blocks])[0])
        scores[gamma, delta] = accuracy_of(right, np.ones_like(right))
        about = {"gamma": gamma, "delta": delta, "lapse": values["lapse"], "accuracy_by_trial": right.mean((0, 1))}
        found.append(about | _recovery(fitting.fit_people(task.world, words, said_cause), guessing=not gamma))
    measured = {name: np.concatenate([scores[kind][name] for kind in own or STRATEGIES]) for name in MEASURES}
    who = f"have {_name(plain(values))}" if own else "are guessers, one-trial Bayesians and integrators in equal thirds"
    lapsing = f"They guess on {values['lapse']:.0%} of trials on average, some far more than others."
    table, kinds, matched = np.concatenate(errors[: len(STRATEGIES)]), np.arange(participants) % len(STRATEGIES), []
    for _ in counting("Clustering simulated studies", _STUDIES, range(_STUDIES)):
        members = cluster(table[kinds * pool + rng.integers(pool, size=participants)], len(STRATEGIES), rng).members
        matched.append(_best_match(kinds, members))
    return {
        "ideal_accuracy": ideal.mean(),
        "ideal_by_trial": ideal,
        "simulated_people": pool,
        "learners": found,
        "learners_used": f"The simulated participants {who}. {lapsing if values['lapse'] else 'They never lapse.'}",
        "measures": {
            name: {"title": title, "form": ".1%", "mean": measured[name].mean(), "sd": measured[name].std(ddof=1)}
            for name, title in MEASURES.items()
        },
        "clustering": {"studies": _STUDIES, "mean": np.mean(matched), "worst": min(matched)},
    }


def _recovery(fits: fitting.Fits, guessing: bool) -> Json:
    """The median and the middle 80% of each parameter's estimates, and how often the true rule is the best."""
    true_rule = [*fitting.RULES].index("guessing" if guessing else "bayesian")
    return {
        **{
            f"{name}_estimates": np.quantile(values, [0.5, 0.1, 0.9], method="nearest")
            for name, values in fits.estimates["bayesian"].items()
        },
        "delta_identified": fitting.identified("delta", fits.intervals["delta"]).mean(),
        "right_rule": (first_least(fits.bic) == true_rule).mean(),
    }


def _best_match(kinds: Ints, members: Ints) -> float:
    """The share of people in their own kind's cluster, under the pairing of kinds and clusters that makes it most."""
    return max(float(np.mean(np.array(order)[members] == kinds)) for order in permutations(range(len(STRATEGIES))))


def _name(learner: Json) -> str:
    return f"γ = {parameter(learner['gamma'])}, δ = {parameter(learner['delta'])}"


def present(results: Json) -> Iterator[Item]:
    def spread(estimates: list[float | None]) -> str:
        return "{} [{}, {}]".format(*map(parameter, estimates))

    yield (
        f"The ideal observer is right on {results['ideal_accuracy']:.0%} of trials, and on "
        f"{results['ideal_by_trial'][-1]:.0%} of a block's last."
    )
    yield _accuracy_chart(results)
    yield Grid(
        f"One participant's fit: the median estimate, and the middle 80% of {results['simulated_people']} simulated",
        [
            "True values",
            "Estimated γ",
            "Estimated δ",
            "Estimated lapse rate",
            "δ is identified",
            "BIC picks the true rule",
        ],
        [
            [
                _name(learner),
                *(
                    spread(learner[f"{p.name}_estimates"]) if learner["gamma"] != 0 else "not identified"
                    for p in fitting.RULES["bayesian"]
                ),
                f"{learner['delta_identified']:.0%}",
                f"{learner['right_rule']:.0%}",
            ]
            for learner in results["learners"]
        ],
    )
    found = results["clustering"]
    yield (
        f"With {counted(results['participants'], 'participant')} in equal thirds of the first three kinds (guessers, "
        f"one-trial Bayesians and integrators), three clusters put {found['mean']:.0%} with their own kind, on "
        f"average over {found['studies']} simulated studies. The worst study had {found['worst']:.0%}."
    )


def _accuracy_chart(results: Json) -> Chart:
    curves = {_name(learner): learner["accuracy_by_trial"] for learner in results["learners"]}
    ideal = results["ideal_by_trial"]
    rows = [[name, t, value] for name, curve in (curves | {"ideal": ideal}).items() for t, value in enumerate(curve, 1)]

    def draw(figure: Figure) -> None:
        axes, x = panels(figure, 1, 1)[0, 0], np.arange(len(ideal)) + 1
        axes.plot(x, ideal, color="black", linestyle=":", marker=".", label="Ideal observer")
        for series, (name, curve) in enumerate(curves.items()):
            axes.plot(x, curve, color=COLOURS[series], marker=MARKERS[series], label=name)
        axes.axhline(0.5, **DASHED)
        axes.set(ylim=(0.4, 1.02), xlabel="Trial", ylabel="Accuracy")
        counting_ticks(axes, len(ideal))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    data = Data("accuracy", "Simulated accuracy by trial", [["learner", "trial", "accuracy"], *rows])
    caption = (
        "Accuracy by trial within a block, for simulated learners who differ in their sensitivity to evidence (γ) and "
        "in the number of trials that it lasts (δ). The dashed line is chance."
    )
    return Chart(data, caption, (5.2, 2.8), draw)


PLANNER = Planner(simulate, present, seconds=seconds)
