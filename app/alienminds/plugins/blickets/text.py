"""What participants read. Nothing here says how many blickets the machine needs, since that is theirs to learn."""

from collections.abc import Iterator

from alienminds.api import TextGroup
from alienminds.plugins.ratings.text import RATING_TEXT
from alienminds.plugins.ratings.text_groups import rating_group

TEXT = RATING_TEXT | {
    "guide_machine": """# The blicket machine

Some objects are **blickets**, and some are not. Blickets are what make this machine **light up**. {part_errors}

You cannot tell a blicket by its shape, its colour or its letter. Only the machine can tell you, and an object never \
changes what it is.""",
    "part_errors__errs": "The machine is not perfect, though. Now and then it makes a mistake.",
    "guide_tests": """# Testing objects

{part_tests} {part_history}

{part_blocks}""",
    "part_tests": "You will meet some objects, and judge which are blickets.",
    "part_tests__watches_tests": "You will **watch** as objects are put on the machine, alone or together.",
    "part_tests__chooses": "**You choose** which objects go on the machine, alone or together. You have only a few "
    "tests, so make them count.",
    "part_tests__chooses__watches_tests": "Objects go on the machine alone or together. You will **watch** some tests, "
    "and **choose** others yourself.",
    "part_history__history": "The results stay on the screen, so you need not remember them.",
    "part_blocks__one_block": "There is one set of objects.",
    "part_blocks__many_blocks__same_machine": "There are **{blocks} sets** of objects. The machine stays the same.",
    "part_blocks__many_blocks__new_machines": "There are **{blocks} sets** of objects. Each has a machine of its own, "
    "which may work differently.",
    "guide_ratings": """# Your ratings

At times you will say **how likely** it is that an object is a blicket, from 0 (certainly not) to 100 (certainly). At \
50 it is as likely as not. Try it here.""",
    "check_looks": "How can you tell whether an object is a blicket?",
    "check_looks_colour": "By its colour",
    "check_looks_shape": "By its shape",
    "check_looks_machine": "By what the machine does",
    "check_looks_why": "Blickets look like any other object. Only the machine can tell you.",
    "check_lasting": "Can an object be a blicket in one test, and not in the next?",
    "check_lasting_stays": "No, it stays what it is",
    "check_lasting_changes": "Yes, it can change",
    "check_lasting_why": "An object never changes what it is.",
    "block_count": "Set {block} of {blocks}",
    "block_title": "New objects",
    "block_note__same_machine": "The objects are new, and the machine is the same.",
    "block_note__new_machines": "The objects are new, and so is the machine.",
    "test_count": "Test {trial} of {total}",
    "choice_title": "Choose what to test",
    "choice_hint": "Press an object to put it on or take it off.",
    "choice_empty": "Put at least one object on first.",
    "choice_submit": "Test",
    "result_title": "Watch the machine",
    "result_on": "It lit up!",
    "result_off": "It stayed dark.",
    "object_name": "Object {letter}",
    "history_title": "Tests so far",
    "question_rating": "How likely is each to be a blicket?",
    "low_rating": "Certainly not",
    "high_rating": "Certainly",
    "rating_empty": "Choose a point on every line first.",
}


def text_groups(has_choices: bool, history: bool, has_ratings: bool) -> Iterator[TextGroup]:
    choosing = {
        "choice_title": "Heading",
        "choice_hint": "How to choose",
        "choice_empty": "If nothing is on the machine",
        "choice_submit": "Button to run the test",
    }
    results = {
        "result_title": "Heading",
        "test_count": "Test counter",
        "result_on": "If the machine lights up",
        "result_off": "If it does not",
        "object_name": "An object, for screen readers",
    }
    yield TextGroup("Choosing a test", choosing, has_choices)
    yield TextGroup("A test", results)
    yield TextGroup("A test", {"history_title": "The list of tests, for screen readers"}, history)
    yield rating_group("rating", "rating")._replace(is_shown=has_ratings)
