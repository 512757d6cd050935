"""What participants read in Experiment 1."""

from alienminds.engine.text_groups import TextGroup
from alienminds.plugins.copying.text import WATCHING
from alienminds.plugins.networks.text import SHARED
from alienminds.plugins.networks.text_groups import PICTURES

_CHOOSING = {
    "guide_choose": """# Which network is it?

Every group has one of these two networks. {part_trials}

You will not be told whether you were right. {part_blocks}""",
    "part_trials__one_trial": "You see **one trial**, and then press the network that you think this group has.",
    "part_trials__many_trials": "It keeps that network for all **{trials} trials**. After each trial, press the "
    "network that you think this group has. You may change your mind from one trial to the next.",
    "check_pair": "Which picture shows the middle alien reading the minds of the two outer aliens?",
    "check_pair_why": "Arrows point at the reader. When the middle alien is the reader, both arrows point at it.",
    "choice_question": "Who reads whose mind?",
    "choice_outer": "The outer aliens read the middle one",
    "choice_middle": "The middle alien reads the outer ones",
    "choice_keys": "You can also press 1 or 2.",
}

TWO_CHOICE_TEXT = WATCHING | SHARED | _CHOOSING

_LABELS = {
    "trial_count": "Trial counter",
    "choice_question": "Heading",
    "choice_outer": "Button for the common cause",
    "choice_middle": "Button for the common effect",
    "choice_keys": "Hint about the keys",
}
TEXT_GROUPS = [TextGroup("Trials", _LABELS), PICTURES]
