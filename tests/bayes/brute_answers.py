"""The models of answers, one drawing at a time, straight from their definitions. Networks are sets of links."""

from itertools import combinations
from math import exp, factorial, prod

from tests.bayes import brute


def linked(name):
    return frozenset(name.split()) - {"none"}


def named(links):
    return " ".join(sorted(links)) or "none"


def normalised(weights):
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def chances(model, v, process, networks, trials, tests, drawn):
    """Of each network being drawn after the last trial. `drawn` has one drawing for each earlier trial."""
    previous = drawn[-1] if drawn else "none"
    belief = brute.forgetful(trials, tests, networks, process, v.get("forgetting", 0))
    latest = {name: process.chance(trials[-1], name, tests[-1]) for name in networks}
    pairs = [(f"{a}>{b}", f"{b}>{a}") for a, b in combinations("ABCD"[: process.nodes], 2)]
    if model == "guessing":
        found = dict.fromkeys(networks, 1)
    elif model == "ideal":
        found = {name: exp(v["theta"] * p) for name, p in belief.items()}
    elif model == "conservative_forgetful":
        copy = normalised({name: p * (v["eta"] if name == previous else 1) for name, p in belief.items()})
        found = {name: exp(v["theta"] * p) for name, p in copy.items()}
    elif model == "endorsement":
        endorsed = _endorsed(previous, trials[-1], tests[-1])
        found = dict.fromkeys(networks, 0) | {previous: 1 - v["rho"]}
        found[endorsed if endorsed in networks else previous] += v["rho"]
    elif model == "win_stay":
        found = {name: (1 - latest[previous]) * p + latest[previous] * (name == previous) for name, p in belief.items()}
    elif model == "edit_cost":
        changed = {name: sum(bool({*pair} & (linked(name) ^ linked(previous))) for pair in pairs) for name in networks}
        found = {name: exp(v["kappa"] * latest[name] - v["gamma"] * changed[name]) for name in networks}
    else:
        since = max((n + 1 for n, name in enumerate(drawn) if name != ["none", *drawn][n]), default=0)
        recent = {
            x: prod(process.chance(trial, x, test) for trial, test in zip(trials[since:], tests[since:], strict=True))
            for x in networks
        }
        found = _sailed(previous, recent, pairs, v["lambda"], v.get("omega", 0))
    lapse = v.get("lapse", 0)
    return {name: (1 - lapse) * p + lapse / len(networks) for name, p in normalised(found).items()}


def _endorsed(previous, states, test):
    links, held = set(linked(previous)), brute.held_by(test)
    for source in (node for node, state in held.items() if state):
        for node, state in zip("ABCD", states, strict=False):
            if node not in held and state:
                links = links - {f"{node}>{source}"} | {f"{source}>{node}"}
            elif node not in held:
                links -= {f"{source}>{node}"}
    return named(links)


def _sailed(start, recent, pairs, rate, omega):
    moves = {name: dict.fromkeys(recent, 0) for name in recent}
    for name in recent:
        for pair in pairs:
            options = [named(linked(name) - {*pair} | extra) for extra in (set(), {pair[0]}, {pair[1]})]
            weights = {option: recent[option] ** omega for option in options if option in recent}
            for option, chance in normalised(weights if any(weights.values()) else dict.fromkeys(weights, 1)).items():
                moves[name][option] += chance / len(pairs)
    where, found = {name: float(name == start) for name in recent}, dict.fromkeys(recent, 0)
    for steps in range(26):
        found = {name: found[name] + rate**steps / factorial(steps) * where[name] for name in recent}
        where = {name: sum(where[before] * moves[before][name] for before in recent) for name in recent}
    return found
