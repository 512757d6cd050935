"""What a participant did in a study with tests, in words for the methods."""

from collections.abc import Iterator

from alienminds.bayes.graphs.networks import LETTERS
from alienminds.reporting.analysis.analysis import BRIEFED
from alienminds.reporting.analysis.numbers import counted, joined

from ..story import Variable
from ..task import Zapper


def procedure(task: Zapper) -> str:
    shown = task.mechanism_in_use.shown_in_methods.format(nodes=joined(map(str, task.node_counts), "or"))
    if task.story:
        named = zip(LETTERS, task.story[: task.nodes], strict=False)
        shown = f"the states of {task.nodes} variables ({'; '.join(_variable(*each) for each in named)})"
    return " ".join(
        [
            f"{BRIEFED}each participant saw {counted(task.blocks, 'block')}.",
            f"In a block, {shown} came from {_networks(task)}.",
            _in_the_story(task, task.mechanism_in_use.methods),
            f"The participant {_in_the_story(task, _trials(task))}.",
            _answers(task),
            *_further_rules(task),
            "The block's trials stayed in view." if task.history else "Only the current trial was in view.",
            "Feedback followed each block." if task.feedback else "There was no feedback.",
        ]
    )


def _variable(letter: str, variable: Variable) -> str:
    return f"{letter}, {variable.name}, on as {variable.on} and off as {variable.off}"


def _in_the_story(task: Zapper, words: str) -> str:
    return words.replace(task.mechanism_in_use.node_in_methods, "variable") if task.story else words


def _further_rules(task: Zapper) -> Iterator[str]:
    if task.may_stop:
        yield f"They could stop testing after {counted(task.fewest_tests, 'test')} or more."
    if task.has_own_points:
        which = "One of a block's answers, drawn at random," if task.pays_a_random_answer else "The final answer"
        yield f"{which} earned a point {'for each right pair of nodes' if task.payoff.per_pair else 'if it was right'}."
    if task.payoff.test_cost:
        yield f"Each further test took {task.test_cost:g} off the points for a right answer, down to none."
    if priors := str(task.priors):
        yield f"The models assumed {priors}."
    if task.letters == "dealt":
        yield "The nodes were dealt at random to their places on the screen in each block."


def _networks(task: Zapper) -> str:
    if task.script_draws_the_truth:
        return "one of the candidate networks, drawn by its posterior probability given the script"
    if len(task.listed_problems) == 1:
        listed = joined(task.listed_problems[0], "or")
        among = f"one of {len(task.world.candidates):,} candidates"
        return f"{listed}, drawn at random" if task.candidates == "problem" else f"the network {listed}, {among}"
    order = "fixed" if task.problem_order == "listed" else "shuffled"
    problems = f"a {order} list of {counted(len(task.listed_problems), 'problem')}"
    if task.candidates == "problem":
        return f"one of that block's own candidate networks, drawn at random. The blocks were dealt from {problems}"
    count = f"{len(task.world.candidates):,}"
    among = f"one of all {count} acyclic networks" if task.candidates == "all" else f"one of {count} networks"
    if task.problems:
        return f"{among}, dealt from {problems}"
    if task.candidates == "paper":
        return f"{among}, whose four types were balanced over blocks and shuffled"
    return f"{among}, dealt at random so that none came again before all had come"


def _trials(task: Zapper) -> str:
    if task.script:
        return f"watched a fixed script of {counted(task.length, 'trial')}, with any interventions that it held"
    parts = [f"watched {counted(task.trials, 'trial')}"] if task.trials else []
    trials = ("up to " if task.ends_early else "") + counted(task.zapped_trials, "trial")
    mechanism = task.mechanism_in_use
    any_test = f"which {mechanism.node_in_methods}s, if any, to fix on or off"
    test = any_test if task.tests == "any" else mechanism.test_in_methods
    if task.yoked_to:
        parts.append(f"watched {trials} with the tests and outcomes of someone in the condition {task.yoked_to}")
    elif task.zapped_trials:
        parts.append(f"chose {test} {'for' if task.zap == 'once' else 'before each of'} {trials}")
    return ", and then ".join(parts)


def _answers(task: Zapper) -> str:
    how = {"draw": "drew one network", "grid": "ticked one or more networks in a grid", "pick": "picked one network"}
    twice = "before and after the zapped trials" if len(task.asked) > 1 else "at the end of the block"
    rating = ", and rated their confidence from 0 to 100 each time" if task.confidence else ""
    return f"They {how[task.answer]} {'after each trial' if task.answers == 'after_each' else twice}{rating}."
