"""What participants read in the tasks with networks, whatever the mechanism.

A key such as `name__trait` is a variant, and traits.py says when each trait holds.
"""

from alienminds.engine.scale import SCALE_TEXT

SHARED = {
    "check_direction": "What does this arrow mean?",
    "trial_count": "Trial {trial} of {total}",
}

ZAPPER = SHARED | {
    "guide_grid": """# Tick the networks

{part_candidates}

You answer by ticking the network that fits what you saw. If **several** fit, tick each of them.""",
    "guide_pick": """# Choose the network

{part_candidates}

You answer by **pressing the network** that best fits what you saw.""",
    "guide_stopping": """# You decide when to stop

Test for as long as you find it useful, up to a limit of **{zapped_trials}**. When you are ready to answer, press \
**Stop testing**. {part_minimum}""",
    "part_minimum__minimum": "The fewest tests that you can make is **{fewest_tests}**.",
    "guide_points": """# Points

{part_worth} {part_shared_points}

{part_paid_answer}

{part_cost}""",
    "part_worth__network_points": "The right network earns **1 point**, and any other earns nothing.",
    "part_worth__pairs_points": "You earn **1 point for each pair** that you get right. A pair is right if its arrow "
    "points the right way, or if it rightly has no arrow.",
    "part_shared_points__grid": "If you tick several networks, you get the average of what they earn.",
    "part_paid_answer__final_paid": "Only your final answer about each network counts.",
    "part_paid_answer__random_paid": "Of your answers about each network, **one is drawn at random**, and only that "
    "one counts. So give your best guess every time.",
    "part_cost__cost": "**Tests have a price.** Each takes **{test_cost}** off the points that a right answer earns, "
    "until none are left. {part_free_tests} {part_partly_right}",
    "part_free_tests__minimum": "Those that you must make are free.",
    "part_partly_right__pairs_points": "An answer that is partly right earns its share of what is left.",
    "part_sheet__listed": "That makes {network_count} networks, which you can look up at any time under "
    "**All networks**.",
    "part_no_arrows__empty": "If you think that there are no arrows, press **No arrows**.",
    "part_watch__one_trial": "Watch **one trial**.",
    "part_watch__many_trials": "Watch **{trials} trials**.",
    "part_watch__varied_trials": "Watch **some trials**.",
    "part_tests__chooses__varied_tests": "**Test it**, and watch the results. A counter shows how many trials you get.",
    "part_tests__yoked__varied_tests": "Watch **the tests that an earlier participant chose**.",
    "part_tests__scripted__varied_tests": "Watch **the tests that we have chosen**.",
    "part_tests__scripted__one_test": "Watch **one trial** with a test.",
    "part_tests__scripted__many_tests": "Watch **{zapped_trials} trials** with tests that we have chosen.",
    "part_tests__chooses__stops": "Choose tests, and watch each result. **Stop when you are ready** to answer.",
    "part_tests__yoked__stops": "Watch **the tests that an earlier participant chose**, until that person stopped.",
    "part_first__first": "Give your best guess at the network.",
    "part_answer__after_each": "After **every trial**, give your best guess at the network. The last guess is your "
    "final answer.",
    "part_answer__final": "Give your final answer.",
    "part_history__history": "A list keeps all its trials for you.",
    "part_history__no_history": "Earlier trials are not shown again.",
    "part_confidence__confidence": "After each answer, you say how sure you are.",
    "next_trial": "Next",
    "history": "Trials so far",
    "history_trial": "Trial",
    "yoked_note": "An earlier participant chose this.",
    "stop": "Stop testing",
    "stop_worth": "Points for a right answer now: {now}. After another test: {next}.",
    "feedback_points": "Points this time: {points} of {whole}",
    "candidates": "It is one of these",
    "step_title": "Your best guess so far",
    "draw_refused__paper": "A network has at most two arrows. Remove one first.",
    "draw_refused__not_paper": "None of the possible networks has that arrow together with the rest of your drawing.",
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
    **SCALE_TEXT,
    "submit": "Submit",
    "sheet": "All networks",
    "feedback_right": "That is right!",
    "feedback_among": "It is one of those that you ticked",
    "feedback_wrong": "Not this time",
    "feedback_yours": "Your answer",
    "feedback_truth": "The true network",
}
