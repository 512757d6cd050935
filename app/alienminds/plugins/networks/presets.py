"""Published designs. A preset lists only where it differs from its task's defaults."""

import tomllib
from pathlib import Path

from alienminds.api import Demonstration, Preset

_EXP2 = {"task": "zapper"}
_DEVICE = _EXP2 | {"title": "The light machines", "mechanism": "noisy-or", "trials": 0}
_PUZZLES = (
    "A>B B>C C>D | A>B A>C A>D",
    "A>B B>C B>D | B>A B>C B>D",
    "B>A B>C C>D | B>A B>C B>D",
    "A>C B>C C>D | A>C C>B C>D",
    "A>B D>A D>C | A>B B>C D>A",
    "C>A C>B C>D | C>A C>B",
    "A>D C>B D>C | A>D B>C D>C",
    "B>D C>A D>C | B>D D>C",
    "A>B A>C C>D | A>B A>C D>C",
    "B>A C>B D>C | B>A C>D D>B",
    "B>C D>A D>B | A>D B>C D>B",
    "A>D C>A C>B | A>D B>A C>B",
)
_FREE_TESTS = _DEVICE | {
    "strength": 0.85,
    "background": 0.15,
    "networks": "all",
    "problems": ["A>B", "B>A B>C", "A>B C>A", "A>C B>C", "B>A C>A C>B"],
    "blocks": 5,
    "zapped_trials": 12,
    "tests": "any",
    "zap": "each_trial",
    "answers": "after_each",
    "history": False,
}


ALIENS = {
    "exp2": Preset("Experiment 2", "Observe, draw, zap one alien, draw again, get feedback. 8 blocks.", _EXP2),
    "exp2-lab": Preset("Experiment 2, lab", "Experiment 2 with 16 blocks.", _EXP2 | {"blocks": 16}),
    "exp3": Preset(
        "Experiment 3",
        "Tick one or more of the 18 networks, with no feedback. 16 blocks.",
        _EXP2 | {"blocks": 16, "answer": "grid", "feedback": False},
    ),
    "exp2-free10": Preset(
        "Ten free zaps",
        "Experiment 2 with a new choice before each of 10 zapped trials.",
        _EXP2 | {"zap": "each_trial"},
    ),
    "exp2-free25": Preset(
        "25 free zaps",
        "Experiment 2 with a new choice before each of 25 zapped trials.",
        _EXP2 | {"zap": "each_trial", "zapped_trials": 25},
    ),
    "four-aliens": Preset(
        "Four aliens",
        "Any of 543 networks. Observe, draw, choose an alien before each of 10 zapped trials, draw again. 6 blocks.",
        _EXP2 | {"nodes": 4, "networks": "all", "blocks": 6, "zap": "each_trial"},
    ),
}
DEVICES = {
    "puzzles": Preset(
        "Two-candidate puzzles",
        "Switch one light on, pick one of two wirings, and rate confidence. 12 puzzles, like Nussenbaum et al. (2020).",
        _DEVICE
        | {"nodes": 4, "problems": _PUZZLES, "blocks": len(_PUZZLES), "zapped_trials": 1}
        | {"answer": "pick", "answers": "at_end", "confidence": True, "feedback": False},
    ),
    "devices": Preset(
        "Free tests",
        "Fix any lights on or off, and draw after each of 12 tests. 5 devices, like Bramley, Dayan & Lagnado (2015).",
        _FREE_TESTS,
    ),
    "devices-yoked": Preset(
        "Free tests, yoked",
        "Free tests, with a condition that watches an earlier participant's tests.",
        _FREE_TESTS | {"conditions": {"active": {}, "yoked": {"yoked_to": "active"}}},
    ),
}

DEMONSTRATION = Demonstration(
    {"preset": "exp2", "conditions": {"long": {}, "short": {"trials": 2, "zapped_trials": 2}}},
    "rational_test_2",
    {"lapse": "0.2"},
)
"""The first condition is the paper's, so the report shows the published numbers too."""


def study_files() -> dict[str, Preset]:
    """The presets that are study files. Each opens with two comments: its label and its summary."""
    presets = {}
    for path in sorted(Path(__file__).with_name("designs").glob("*.toml")):
        text = path.read_text(encoding="utf-8")
        label, summary = (line.removeprefix("# ") for line in text.splitlines()[:2])
        presets[path.stem] = Preset(label, summary, tomllib.loads(text))
    return presets
