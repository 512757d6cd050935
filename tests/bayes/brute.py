"""The models by plain enumeration of words, tries and copies. It shares no code with the library."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import combinations, permutations, product
from math import exp, log2

ALIENS = "ABC"
LETTERS = "ABCDE"


def links(network):
    return [] if network == "none" else network.split()


@cache
def word_chance(word, minds, alpha, vocabulary):
    total = 0.0
    for worked in product([True, False], repeat=len(minds)):
        chance = 1.0
        for success in worked:
            chance *= alpha if success else 1 - alpha
        pool = [mind for mind, success in zip(minds, worked, strict=True) if success] or vocabulary
        total += chance * pool.count(word) / len(pool)
    return total


def trial_chance(words, network, zapped, alpha, vocabulary):
    return _trial_chance(tuple(words), network, zapped, alpha, tuple(vocabulary))


@lru_cache(maxsize=50_000)
def _trial_chance(words, network, zapped, alpha, vocabulary):
    chance = 1.0
    for alien, word in zip(LETTERS, words, strict=False):
        if alien == zapped:
            chance *= word == "ZZZ"
        else:
            minds = tuple(words[LETTERS.index(link[0])] for link in links(network) if link[2] == alien)
            chance *= word_chance(word, minds, alpha, vocabulary)
    return chance


def vocabulary_of(n):
    return [f"W{i}" for i in range(n)]


def outcomes(vocabulary):
    return list(product(sorted({*vocabulary, "ZZZ"}), repeat=3))


def posterior(trials, zaps, networks, alpha, n):
    weights = [1.0] * len(networks)
    for words, zapped in zip(trials, zaps, strict=True):
        weights = [
            weight * trial_chance(words, network, zapped, alpha, vocabulary_of(n))
            for weight, network in zip(weights, networks, strict=True)
        ]
    return [weight / sum(weights) for weight in weights] if sum(weights) else None


def expected_entropy(belief, alpha, vocabulary, sees):
    result = []
    for zapped in ALIENS:
        joint = defaultdict(lambda: defaultdict(float))
        for words in outcomes(vocabulary):
            for network, p in belief.items():
                joint[sees(words)][network] += p * trial_chance(words, network, zapped, alpha, vocabulary)
        result.append(-sum(p * log2(p / sum(cell.values())) for cell in joint.values() for p in cell.values() if p))
    return result


def rational_test_entropy(model, answered, alpha, n, theta):
    rivals = {"none"}
    if model == "rational_test_2":
        for network in answered:
            rivals |= {" ".join(kept) for kept in combinations(links(network), len(links(network)) - 1) if kept}
    rivals -= set(answered)
    belief = dict.fromkeys(answered, theta / (theta + 1) / len(answered))
    belief |= dict.fromkeys(rivals, 1 / (theta + 1) / len(rivals))
    vocabulary = ["ZZZ", *vocabulary_of(n - 1)]
    return expected_entropy(belief, alpha, vocabulary, lambda words: tuple(w == "ZZZ" for w in words))


def choice(entropies, beta):
    weights = [exp(-beta * h) for h in entropies]
    return [weight / sum(weights) for weight in weights]


def renamed(trials):
    """Real words as the ones of `vocabulary_of`. Trials are independent, so each is renamed alone."""
    return [[word if word == "ZZZ" else f"W{words.index(word)}" for word in words] for words in trials]


def all_networks(nodes):
    """Every set of links that some ordering of the nodes has all pointing forward."""
    found = set()
    for order in permutations(LETTERS[:nodes]):
        forward = [f"{a}>{b}" for a, b in combinations(order, 2)]
        for kept in product([False, True], repeat=len(forward)):
            found.add(" ".join(sorted(link for link, keep in zip(forward, kept, strict=True) if keep)) or "none")
    return found


class Words:
    def __init__(self, alpha, n, nodes=3):
        self.alpha, self.vocabulary, self.nodes = alpha, vocabulary_of(n), nodes
        self.tests = list(LETTERS[:nodes])
        self.outcomes = list(product([*self.vocabulary, "ZZZ"], repeat=nodes))

    def chance(self, words, network, test):
        return trial_chance(words, network, test, self.alpha, self.vocabulary)


class Lights:
    def __init__(self, strength, background, nodes=3, tests=None):
        self.strength, self.background, self.nodes = strength, background, nodes
        self.tests = tests or list(LETTERS[:nodes])
        self.outcomes = list(product([0, 1], repeat=nodes))

    def chance(self, states, network, test):
        chance, held = 1.0, held_by(test)
        for node, state in zip(LETTERS, states, strict=False):
            if node in held:
                chance *= state == held[node]
                continue
            tries = [self.strength for link in links(network) if link[2] == node and states[LETTERS.index(link[0])]]
            dark = 1.0
            for works in [self.background, *tries]:
                dark *= 1 - works
            chance *= 1 - dark if state else dark
        return chance


def held_by(test):
    return {part[0]: int(not part.endswith("=0")) for part in test.split() if part != "none"}


def forgetful(trials, tests, networks, process, forgetting):
    belief = dict.fromkeys(networks, 1 / len(networks))
    for shown, test in zip(trials, tests, strict=True):
        faded = {name: (1 - forgetting) * p + forgetting / len(networks) for name, p in belief.items()}
        weights = {name: p * process.chance(shown, name, test) for name, p in faded.items()}
        total = sum(weights.values())
        belief = {name: weight / total for name, weight in weights.items()}
    return belief


def entropy(weights):
    return -sum(w / sum(weights) * log2(w / sum(weights)) for w in weights if w)


def downstream_share(network, test):
    held = held_by(test)
    reached, tested = {node for node, state in held.items() if state}, set()
    for _ in LETTERS:
        tested |= {link for link in links(network) if link[0] in reached and link[2] not in held}
        reached |= {link[2] for link in tested}
    return len(tested) / max(len(links(network)), 1)


def worth(model, belief, process, test):
    if model == "positive_testing":
        return max(downstream_share(name, test) for name, p in belief.items() if p >= max(belief.values()) / 20)
    joint = [[p * process.chance(shown, name, test) for name, p in belief.items()] for shown in process.outcomes]
    if model == "probability_gain":
        return sum(map(max, joint)) - max(belief.values())
    return entropy(list(belief.values())) - sum(sum(row) * entropy(row) for row in joint if sum(row))


def values(model, belief, process):
    if model == "mixture":
        both = [values(part, belief, process) for part in ("information_gain", "positive_testing")]
        return [(a + b) / 2 for a, b in zip(*both, strict=True)]
    raw = [worth(model, belief, process, test) for test in process.tests]
    mean = sum(raw) / len(raw)
    return [(value / mean if mean > 1e-9 else 1) / process.nodes for value in raw]
