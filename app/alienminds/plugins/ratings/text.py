"""What participants read in the rating tasks. The cover story is all here, so a study can replace it."""

from alienminds.engine.scale import SCALE_TEXT

RATING_TEXT = SCALE_TEXT | {
    "rating_submit": "Submit",
    "block_first_note": "Well done, you are ready. Here is the first one.",
}

_EFFECTS = {
    "generate": "make the moss glow",
    "prevent": "stop the moss from glowing",
    "difference": "make a difference to whether the moss glows",
}
_SCALES = {
    "structure": ("Does this chemical {}?", "Certainly not", "It certainly does"),
    "strength": ("How strongly does this chemical {}?", "Not at all", "Every time"),
}


def _questions() -> dict[str, str]:
    texts: dict[str, str] = {}
    for question, (asking, low, high) in _SCALES.items():
        texts |= {f"low_{question}": low, f"high_{question}": high}
        for framing, effect in _EFFECTS.items():
            texts[f"question_{framing}_{question}"] = asking.format(effect)
            texts[f"guide_{framing}_{question}"] = (
                f"# Your rating\n\n{{part_blocks}} You will be asked: **{asking.format(effect)}**"
                f"\n\nAnswer from 0 ({low.lower()}) to 100 ({high.lower()}). Try the scale here."
            )
    return texts


CONTINGENCY_TEXT = {
    **RATING_TEXT,
    **_questions(),
    "part_blocks__one_block": "You will rate **one chemical**.",
    "part_blocks__many_blocks": "You will rate **{blocks} chemicals**, one after another.",
    "guide_story": """# The glowing moss

A laboratory is testing chemicals on a rare moss that sometimes glows.

In each test, some samples **get the chemical** and others **do not**. A sample can glow by itself, and each test \
uses a new batch of moss.""",
    "guide_one_at_a_time": """# One sample at a time

You will see each test's samples one by one: whether it got the chemical, and whether it glowed.""",
    "guide_summary": """# All the samples at once

You will see each test's samples in two groups: those that got the chemical, and those that did not.""",
    "check_sample": "What happened to this sample?",
    "check_sample_both": "It got the chemical, and glowed",
    "check_sample_cause": "It got the chemical, and did not glow",
    "check_sample_effect": "It did not get the chemical, and glowed",
    "check_sample_why": "The left side shows whether it got the chemical. The right side shows whether it glowed.",
    "check_groups": "Can a sample glow without the chemical?",
    "check_groups_compare": "Yes, it can glow by itself",
    "check_groups_ignore": "No, never",
    "check_groups_why": "Some samples glow by themselves, whether or not they got the chemical.",
    "block_title": "A new chemical",
    "block_count": "Chemical {block} of {blocks}",
    "block_note": "It is tested on a new batch of moss. The last test tells you nothing about it.",
    "case_title": "Watch the samples",
    "case_count": "Sample {trial} of {total}",
    "cause_present": "Got the chemical",
    "cause_absent": "No chemical",
    "effect_present": "Glowed",
    "effect_absent": "Did not glow",
    "group_count": "{count} of {total} glowed",
}

RATES_TEXT = {
    **RATING_TEXT,
    "guide_story": """# Minerals in an electric field

Some minerals give off particles at random moments. A laboratory wants to know, for each mineral, whether an \
**electric field** makes it give off particles.""",
    "guide_counts": """# Two counts

The particles from each mineral are counted with the field **on**, and with the field **off**. Each dot is one \
particle. A mineral can give off particles with no field at all.""",
    "guide_rating": """# Your rating

{part_blocks} Say whether the field makes the mineral give off particles, from 0 (certainly not) to 100 (it \
certainly does). Try the scale here.""",
    "part_blocks__one_block": "You will rate **one mineral**.",
    "part_blocks__many_blocks": "You will rate **{blocks} minerals**, one after another.",
    "check_particles": "When did this mineral give off more particles?",
    "check_particles_on": "With the field on",
    "check_particles_off": "With the field off",
    "check_particles_why": "Each dot is a particle. The heading above each picture says whether the field was on.",
    "check_groups": "Can a mineral give off particles when the field is off?",
    "check_groups_compare": "Yes, it can do so by itself",
    "check_groups_ignore": "No, never",
    "check_groups_why": "Minerals give off some particles by themselves, with or without the field.",
    "block_title": "A new mineral",
    "block_count": "Mineral {block} of {blocks}",
    "block_note": "The last mineral tells you nothing about this one.",
    "cause_present": "Field on",
    "cause_absent": "Field off",
    "particle_count": "Particles: {count}",
    "exposure": "Minutes counted: {time}",
    "question_rate": "Does the field make this mineral give off particles?",
    "low_rate": "Certainly not",
    "high_rate": "It certainly does",
}
