"""What a participant is told and asked before the first block, given the settings."""

from collections.abc import Mapping

from ...bayes.networks import LETTERS
from ..steps import Pick, Quiz, picked
from .common import BASICS, NetworkAnswer
from .text import ZAPPER_TEXT
from .zapper_settings import ZapperSettings


def text(task: ZapperSettings) -> Mapping[str, str]:
    return ZAPPER_TEXT


def guide(task: ZapperSettings) -> list[str]:
    zapper = "zapper" if task.zap == "once" else "zapper_each"
    return ["meet", "reading", "slips", "arrows", task.answer, zapper, "plan"]


def pretest(task: ZapperSettings) -> list[Quiz]:
    asks = NetworkAnswer(task.answer, task.nodes, task.listed_networks, several=task.answer == "grid")
    return [
        *BASICS,
        Quiz(task.answer, {"control": task.answer}, asks, "A>B|C>A" if task.answer == "grid" else "C>A"),
        Quiz("zap", {"control": "zap"}, Pick("zap", tuple(LETTERS[: task.nodes])), "C"),
        picked("zapped", ("copy", "zzz"), "zzz", network="A>B"),
    ]
