"""What a participant is told and asked before the first block, given the settings."""

from collections.abc import Mapping

from alienminds.engine.pretest import Quiz, picked
from alienminds.engine.steps import Pick

from .common import NetworkAnswer
from .mechanism import MECHANISMS, other_node
from .mechanism_settings import texts_of
from .settings import ZapperSettings
from .text import ZAPPER


def text(task: ZapperSettings) -> Mapping[str, str]:
    """Conditions can differ in their mechanism, so a study has the texts of all the common ones."""
    common = [mechanism for mechanism in MECHANISMS.values() if mechanism.is_in_every_study()]
    return texts_of(common) | ZAPPER | task.mechanism_in_use.story_texts()


def guide(task: ZapperSettings) -> list[str]:
    chosen = "zapper" if task.zap == "once" else "zapper_each"
    tests = task.source_of_tests if task.is_watched else chosen
    optional = {tests: task.tested, "stopping": task.may_stop, "points": task.has_own_points}
    return ["meet", "reading", "slips", "arrows", task.answer, *filter(optional.get, optional), "plan"]


def _answering(task: ZapperSettings) -> Quiz:
    """Other candidates than the paper's may lack the network asked for, so the question brings its own."""
    other = other_node(task.visible_nodes)
    candidates: tuple[str, ...] | None = ("A>B", "A>C", "B>A", "C>A") if task.nodes > 2 else ("A>B", "B>A", "none")
    if task.candidates == "paper":
        candidates = task.listed_networks
    elif task.answer == "draw":
        candidates = None
    several = task.takes_several
    asks = NetworkAnswer(task.answer, task.nodes, candidates, several)
    solution = f"A>B|{other}>A" if several else f"{other}>A"
    return Quiz(task.answer, {"control": "network", "candidates": candidates}, asks, solution)


def _testing(task: ZapperSettings) -> Quiz:
    other = other_node(task.visible_nodes)
    return Quiz(
        "zap", {"control": "zap"}, Pick("zap", task.world.zaps), f"A {other}=0" if task.tests == "any" else other
    )


def pretest(task: ZapperSettings) -> list[Quiz]:
    quizzes = [*task.mechanism_in_use.pretest(task.nodes), _answering(task)]
    if task.chooses:
        quizzes.append(_testing(task))
    if task.tested:
        quizzes.append(picked("zapped", ("copy", "zzz"), "zzz", network="A>B"))
    return quizzes
