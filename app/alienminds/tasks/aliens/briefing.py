"""What a participant is told and asked before the first block, given the settings."""

from collections.abc import Mapping

from ..steps import Pick, Quiz, picked
from . import wording
from .common import BASICS, NetworkAnswer
from .zapper_settings import ZapperSettings


def text(task: ZapperSettings) -> Mapping[str, str]:
    return wording.zapper_text(task)


def guide(task: ZapperSettings) -> list[str]:
    tests = "yoked" if task.yoked_to else "zapper" if task.zap == "once" else "zapper_each"
    return ["meet", "reading", "slips", "arrows", task.answer, *[tests] * bool(task.zapped_trials), "plan"]


def _how_often(task: ZapperSettings) -> Quiz:
    works = wording.reliability(task)
    solution = works if works in ("always", "never") else "usually"
    return picked("copying", ("always", "usually", "never"), solution, network=f"{wording.source_node(task.nodes)}>B")


def _answering(task: ZapperSettings) -> Quiz:
    """Other candidates than the paper's may lack the network asked for, so the question brings its own."""
    other = wording.other_node(task.nodes)
    candidates: tuple[str, ...] | None = ("A>B", "A>C", "B>A", "C>A") if task.nodes > 2 else ("A>B", "B>A", "none")
    if task.candidates == "paper":
        candidates = task.listed_networks
    elif task.answer == "draw":
        candidates = None
    several = task.answer == "grid"
    asks = NetworkAnswer(task.answer, task.nodes, candidates, several)
    return Quiz(task.answer, {"control": "network", "candidates": candidates}, asks, "A>B|" * several + f"{other}>A")


def _testing(task: ZapperSettings) -> Quiz:
    other = wording.other_node(task.nodes)
    return Quiz(
        "zap", {"control": "zap"}, Pick("zap", task.world.zaps), f"A {other}=0" if task.tests == "any" else other
    )


def pretest(task: ZapperSettings) -> list[Quiz]:
    direction, _ = BASICS
    quizzes = [direction, _how_often(task), _answering(task)]
    if task.chooses:
        quizzes.append(_testing(task))
    if task.zapped_trials:
        quizzes.append(picked("zapped", ("copy", "zzz"), "zzz", network="A>B"))
    return quizzes
