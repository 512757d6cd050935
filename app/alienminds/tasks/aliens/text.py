"""What participants read in the mind-reader tasks.

It never gives alpha or n, the words "cause" and "effect", or the fact that the types are balanced.
A `$slot` depends on the settings, and briefing.py fills it, mostly from `PHRASES`.
"""

SHARED = {
    "guide_meet": """# Meet the aliens

You will watch groups of $number aliens: $letters. On each trial, every alien thinks of one
word, shown in its balloon.

Some of them are mind readers. Your job is to work out **who reads whose mind**.""",
    "guide_reading": """# Mind readers copy words

An alien that reads a mind thinks **the same word** as that mind. Here, B reads A.

$several_minds An alien that reads nobody thinks of a word on its own.""",
    "guide_slips": """$slips

The aliens know a **limited number of words**, so two of them sometimes think the same word by chance.""",
    "guide_arrows": """# Arrows follow the thought

An arrow shows the way a thought travels: **from the thinker to the reader**.

This arrow goes from A to B, so **B reads A**. The arrows among $number aliens make up their network.""",
    "check_direction": "What does this arrow mean?",
    "check_direction_a": "A reads the mind of B",
    "check_direction_b": "B reads the mind of A",
    "check_direction_why": "An arrow follows the thought. It starts at the thinker and points at the reader.",
    "check_copying": "Here B reads the mind of $source. How often will B think the same word as $source?",
    "check_copying_always": "On every trial",
    "check_copying_usually": "$often",
    "check_copying_never": "Only by chance",
    "check_copying_why": "A reader copies the word when mind reading works. $how_often",
    "block_title": "A new group of aliens",
    "block_count": "Group {block} of {blocks}",
    "block_note": "These $number have their own network. What the last group did tells you nothing about them.",
    "block_first_note": "Well done, you are ready. Here is your first group.",
    "alien": "Alien {alien}",
    "thinks": "{alien} thinks {word}.",
    "reads": "{reader} reads {thinker}",
    "trial_count": "Trial {trial} of {total}",
}

TWO_CHOICE = SHARED | {
    "guide_choose": """# Which network is it?

Every group has one of these two networks, and keeps it for all **{trials} trials**.

After each trial, press the network that you think this group has. You may change your mind from one trial
to the next. You will not be told whether you were right. There are **{blocks} groups**.""",
    "check_pair": "Which picture shows the middle alien reading the minds of the two outer aliens?",
    "check_pair_why": "Arrows point at the reader. When the middle alien is the reader, both arrows point at it.",
    "choice_question": "Who reads whose mind?",
    "choice_outer": "The outer aliens read the middle one",
    "choice_middle": "The middle alien reads the outer ones",
    "choice_keys": "You can also press 1 or 2.",
}

_ZAPPER_GUIDE = """# The mind zapper

The zapper forces one alien to think **ZZZ**, whatever minds it reads. No alien thinks of ZZZ on its own,
but readers can copy it like any other word.

"""

ZAPPER = SHARED | {
    "guide_draw": """# Draw the network

$candidates

To draw an arrow, **press the thinker and then the reader**, or drag from one to the other. Try it here. $draw_none""",
    "guide_grid": """# Tick the networks

$candidates

You answer by ticking the network that fits what you saw. If **several** fit, tick each of them.""",
    "guide_pick": """# Choose the network

$candidates

You answer by **pressing the network** that best fits what you saw.""",
    "guide_zapper": _ZAPPER_GUIDE + "You choose **one alien in each group** to zap. Press an alien to try it.",
    "guide_zapper_each": _ZAPPER_GUIDE + "You choose an alien **before each zapped trial**. Press an alien to try it.",
    "guide_yoked": _ZAPPER_GUIDE
    + "You do not use the zapper yourself. You watch the zaps that **an earlier participant** chose, and see what "
    "that person saw. Here B is zapped.",
    "guide_plan": """# With each group

$plan

A group keeps the same network throughout$memory. $rating $blocks""",
    "check_draw": "Draw this network: A reads the mind of $other.",
    "check_draw_why": "You need one arrow, from the thinker to the reader. Press $other first, and then A.",
    "check_grid": "Tick two networks that have one arrow each: “B reads A” and “A reads $other”.",
    "check_grid_why": "Arrows point at the reader. Tick only the arrow from A to B, and the arrow from $other to A.",
    "check_pick": "Press the network in which A reads the mind of $other.",
    "check_pick_why": "Arrows point at the reader. Press the picture with an arrow from $other to A.",
    "check_zap": "Use the zapper to force alien $other to think ZZZ.",
    "check_zap_why": "The zapper acts on the alien that you choose. Press alien $other.",
    "check_zapped": "B reads the mind of A. If $b_zapped, what does B think?",
    "check_zapped_copy": "The same word as A",
    "check_zapped_zzz": "ZZZ",
    "check_zapped_why": "The zapped alien always thinks ZZZ, whatever minds it reads.",
    "watch_title": "Watch their thoughts",
    "zapped_title": "The zapper is on {alien}",
    "next_trial": "Next",
    "history": "Trials so far",
    "history_trial": "Trial",
    "history_zapped": "Zapped",
    "yoked_note": "An earlier participant chose this.",
    "candidates": "It is one of these",
    "step_title": "Your best guess so far",
    "first_title": "Who reads whose mind?",
    "final_title": "Your final answer: who reads whose mind?",
    "draw_start": "Press the thinker, then the reader. Or drag from one to the other.",
    "draw_from": "Now press the alien that reads {alien}.",
    "draw_refused": "$refused",
    "draw_loop": "That arrow would make a loop: {loop}. A network has no loops.",
    "draw_unfinished": "This is not yet one of the possible networks. It needs more arrows.",
    "draw_kept": "This is your previous answer. Change it, or submit it as it is.",
    "draw_none": "Your answer is that there are no arrows.",
    "draw_empty_or_none": "Draw at least one arrow first, or press “No arrows”.",
    "no_links": "No arrows",
    "draw_empty": "Draw at least one arrow first.",
    "draw_remove": "Remove: {link}",
    "draw_removed": "Removed: {link}",
    "grid_hint": "Tick one or more networks.",
    "grid_empty": "Tick at least one network first.",
    "grid_count": "Ticked: {count}",
    "pick_hint": "Press a network to answer.",
    "confidence_title": "How sure are you of your answer?",
    "low_confidence": "Just guessing",
    "high_confidence": "Certain",
    "rating_hint": "Press the line, or use the arrow keys.",
    "rating_none": "No rating yet",
    "rating_empty": "Choose a point on the line first.",
    "submit": "Submit",
    "zap_title": "Which alien will you zap?",
    "zap_button": "Zap {alien}",
    "sheet": "All networks",
    "feedback_right": "That is right!",
    "feedback_among": "It is one of those that you ticked",
    "feedback_wrong": "Not this time",
    "feedback_yours": "Your answer",
    "feedback_truth": "The true network",
}

PHRASES = {
    "several_minds": "An alien that reads $minds minds picks one of them at random on each trial, and copies that one.",
    "slips_always": """# It works every time

If mind reading failed, the alien would think of a word on its own, as B does here. But with the aliens that
you will watch, it **never fails**.""",
    "slips_usually": """# It does not always work

Mind reading works **most of the time, but not always**. When it fails, the alien thinks of a word on its
own. Here B tried to read A, and failed.""",
    "slips_seldom": """# It does not always work

Mind reading **often fails**. When it does, the alien thinks of a word on its own. Here B tried to read A, and
failed.""",
    "often_usually": "On most trials, but not all",
    "often_seldom": "More often than by chance, but not always",
    "how_often_always": "Here it works every time.",
    "how_often_usually": "It works most of the time, not always.",
    "how_often_seldom": "It works some of the time, not always.",
    "how_often_never": "Here it never works.",
    "candidates_paper": "Each group has a network of **one or two arrows**, and no two aliens read each other.",
    "candidates_all": "A group can have **any network without a loop**, even one with no arrows. So no two aliens "
    "read each other, and following the arrows never leads back to where you began.",
    "candidates_list": "Each group has one of **$count networks**, which you can look up at any time under "
    "**All networks**.",
    "candidates_problem": "Each group comes with **its own set of possible networks**, which you will see. One of "
    "them is the true one.",
    "look_up": "That makes $count networks, which you can look up at any time under **All networks**.",
    "draw_none": "If you think that there are no arrows, press **No arrows**.",
    "refused_paper": "A network has at most two arrows. Remove one first.",
    "refused_list": "None of the possible networks has that arrow together with the rest of your drawing.",
    "trial": "trial",
    "trials": "trials",
    "plan_watch": "Watch **{trials} $observed**.",
    "plan_first": "Give your best guess at the network.",
    "plan_tests": "Use the zapper, and watch **{zapped_trials} $more$tested**.",
    "plan_yoked": "Watch **{zapped_trials} $more$tested** in which an earlier participant used the zapper.",
    "plan_step": "After **every trial**, give your best guess at the network. The last guess is your final answer.",
    "plan_final": "Give your final answer.",
    "more": "more ",
    "memory_on": ", and a list keeps all its trials for you",
    "memory_off": ". Earlier trials are not shown again",
    "rating": "After each answer, you say how sure you are.",
    "blocks_one": "There is **one group**.",
    "blocks_many": "There are **{blocks} groups**.",
    "b_zapped_own": "you zap B",
    "b_zapped_yoked": "B is zapped",
}
