"""What participants read in the reasoning task. A study can replace all of it with a story of its own."""

from collections.abc import Iterator

from alienminds.engine.text_groups import TextGroup
from alienminds.plugins.ratings.text import RATING_TEXT
from alienminds.plugins.ratings.text_groups import rating_group

TEXT = RATING_TEXT | {
    "guide_network": """# What affects what

{part_story} Each box below is one of them.

An arrow goes **from a cause to something that it affects**. These are all the links that there are: {links}.""",
    "part_story": "You will reason about a few things, each of which is in one of two states.",
    "guide_known": """# What you are told

Each question is about a **new case**, and tells you about some of the boxes.

A box marked **Seen** was found in that state. A box marked **Not known** could be in either state. {part_setting} \
{part_hidden}""",
    "part_setting__setting": "A box marked **Set** was forced into its state from outside, whatever it was before.",
    "part_hidden__hidden": "One with a dashed edge can never be seen.",
    "guide_rating": """# Your rating

{part_blocks} Each asks how likely one state is, from 0 (certainly not) to 100 (certainly). {part_chances} Try the \
scale here.""",
    "part_blocks__one_block": "There is **one question**.",
    "part_blocks__many_blocks": "There are **{blocks} questions**.",
    "part_chances__chances": "You will first see how often each thing happens, and can look that up again under "
    "**Chances**.",
    "check_arrow": "An arrow goes from one box to another. What does it mean?",
    "check_arrow_backwards": "The box that it points at affects the box where it starts",
    "check_arrow_forwards": "The box where it starts affects the box that it points at",
    "check_arrow_why": "An arrow goes from a cause to something that it affects.",
    "check_unknown": "A box is marked “Not known”. What state is it in?",
    "check_unknown_off": "The same as in the last case",
    "check_unknown_either": "It could be in either state",
    "check_unknown_why": "Each question is about a new case, and nobody has looked at that box.",
    "check_set": "A box is marked “Set”. How did it come to be in its state?",
    "check_set_forced": "It was forced into it from outside",
    "check_set_found": "It was found like that",
    "check_set_why": "“Set” means that it was forced from outside. “Seen” means that it was found like that.",
    "block_title": "The network",
    "block_count": "Question {block} of {blocks}",
    "block_note": "The next questions are about this network.",
    "block_first_note": "Well done, you are ready. The questions are about this network.",
    "chances": "Chances",
    "chances_title": "How often each thing happens",
    "chances_of": "{variable}: {state}",
    "chances_caption": "Chance of {variable}: {state}",
    "chances_any": "In all cases",
    "chances_percent": "{percent}%",
    "affects": "{cause} affects {effect}.",
    "level_on": "present",
    "level_off": "absent",
    "box_seen": "Seen: {state}",
    "box_set": "Set: {state}",
    "box_unknown": "Not known",
    "box_asked": "{state}?",
    "question_title": "How likely is this? {variable}: {state}",
    "question_chance": "How likely is it?",
    "low_chance": "Certainly not",
    "high_chance": "Certainly",
}


def text_groups(shows_chances: bool, sets_variables: bool) -> Iterator[TextGroup]:
    boxes = {
        "level_on": "The state on, for a variable with no words of its own",
        "level_off": "The state off, for such a variable",
        "box_seen": "A variable that is seen",
        "box_unknown": "A variable that is not known",
        "box_asked": "The variable that is asked about",
        "affects": "A link, for a screen reader",
    }
    chances = {
        "chances": "Button that opens the chances",
        "chances_title": "Heading",
        "chances_caption": "Above a variable's table",
        "chances_of": "The state of one of its causes",
        "chances_any": "In place of that, where it has no causes",
        "chances_percent": "A chance",
    }
    yield TextGroup("Network", boxes)
    yield TextGroup("Network", {"box_set": "A variable that is set"}, sets_variables)
    yield TextGroup("Chances", chances, shows_chances)
    yield TextGroup("Rating", {"question_title": "Heading", "question_chance": "The scale, for a screen reader"})
    yield rating_group("chance", "chance")
