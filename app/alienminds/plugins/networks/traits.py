"""What the texts of the network tasks depend on: the traits that choose among variants, and the facts to fill in."""

from collections.abc import Sequence

from alienminds.bayes.graphs.networks import LETTERS

from .mechanism import LETTERED, NodeWords, other_node, source_node
from .settings import ZapperSettings
from .story import story_facts


def node_facts(nodes: int) -> dict[str, object]:
    letters = ", ".join(LETTERS[:nodes])
    return {"nodes": nodes, "letters": letters, "other": other_node(nodes), "source": source_node(nodes)}


def zapper_facts(task: ZapperSettings) -> dict[str, object]:
    counted = {"network_count": len(task.listed_networks)} if task.listed_networks else {}
    costs = {"fewest_tests": task.fewest_tests, "test_cost": f"{task.test_cost:g}"} if task.may_stop else {}
    named = story_facts(task.story[: task.nodes], task.visible_nodes) if task.story else {}
    words = {
        letter: NodeWords(x.name, f"“{x.on}”", f"“{x.off}”") for letter, x in zip(LETTERS, task.story, strict=False)
    }
    own = {"other": other_node(task.visible_nodes), **task.mechanism_in_use.facts(LETTERED | words)}
    return node_facts(task.nodes) | counted | costs | named | own


def _mechanism_traits(task: ZapperSettings) -> set[str]:
    mechanism = task.mechanism_in_use
    if not task.story:
        return mechanism.traits()
    return mechanism.traits() - {mechanism.story} | {mechanism.named_story()}


def zapper_traits(task: ZapperSettings) -> set[str]:
    networks = task.listed_networks or ()
    own_list = task.networks.splitlines() if task.candidates == "list" else []
    after_each = task.answers == "after_each" and task.length > 1
    may_hold = {
        "several": task.nodes > 2,
        "not_paper": task.candidates != "paper",
        "listed": bool(networks),
        "empty": task.candidates == "all"
        or any("none" in names for names in (networks, *task.listed_problems, own_list)),
        "one_trial": task.observed == 1,
        "many_trials": task.observed > 1,
        "one_test": task.tested == 1 and not task.ends_early,
        "many_tests": task.tested > 1 and not task.ends_early,
        "stops": task.ends_early,
        "minimum": task.may_stop and task.fewest_tests > 0,
        "cost": task.payoff.test_cost > 0,
        "grid": task.answer == "grid",
        "first": "first" in task.asked.values() and not after_each,
        "confidence": task.confidence,
    }
    return {trait for trait, holds in may_hold.items() if holds} | {
        *_mechanism_traits(task),
        task.candidates_shown,
        f"{task.points_for}_points",
        "random_paid" if task.pays_a_random_answer else "final_paid",
        task.zap,
        "one_size" if len(task.node_counts) == 1 else "mixed_sizes",
        f"fix_{task.kind_of_tests}",
        task.source_of_tests,
        "after_each" if after_each else "final",
        "history" if task.history else "no_history",
    }


def told_among(task: ZapperSettings, problems: Sequence[ZapperSettings]) -> tuple[set[str], dict[str, object]]:
    """Problems that differ in their numbers of nodes, trials or tests are explained once, in words true of them all."""
    alike = [other for other in problems if (other.mechanism, other.story) == (task.mechanism, task.story)]
    traits, facts = zapper_traits(task), zapper_facts(task)
    if len({other.nodes for other in alike}) > 1:
        largest = zapper_facts(max(alike, key=lambda other: other.nodes))
        facts |= {key: largest[key] for key in ("nodes", "letters", "variables") if key in largest}
        traits = traits - ({"one_size", "listed"} if task.candidates == "all" else {"one_size"}) | {"mixed_sizes"}
    counts = {"trial": {other.observed for other in alike}, "test": {other.tested for other in alike}}
    for noun, numbers in counts.items():
        if len(numbers - {0}) > 1 and traits & (counted := {f"one_{noun}", f"many_{noun}s"}):
            traits = traits - counted | {f"varied_{noun}s"}
    return traits, facts
