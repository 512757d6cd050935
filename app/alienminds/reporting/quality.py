"""Quality flags, each with its evidence. They inform the researcher, and never exclude anyone."""

from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from ..engine.pretest import pretest_mistakes
from ..engine.questionnaire import attention_misses
from ..engine.record import Performance
from ..engine.steps import BlockStep
from ..studies.exclusions import Conduct, judged_duration
from .scores import score_of
from .visits import Stored, Visit, duration, read_visits

FAST_SHARE = 0.25
SAME_SHARE = 0.95
FEWEST_ANSWERS = 8
AWAY_SECONDS = 60
PRETEST_MISTAKES = 3
LEAST_SECONDS_A_SCREEN = 0.1
LEAST_SHARE_OF_CLAIMED_TIME = 0.5
"""Below 1, as the response times of two tabs can overlap."""
_VISITS_IN_A_BATCH = 100


def flags_by_participant(connection: Connection, rows: Sequence[Stored]) -> dict[int, dict[str, str]]:
    """The flags that lists, pages and files show. They are stored once a visit ends, and until then worked out here."""
    found = {row.id: row.flags or {} for row in rows}
    pending = [row for row in rows if row.points is None and row.version_id]
    for start in range(0, len(pending), _VISITS_IN_A_BATCH):
        for visit in read_visits(connection, pending[start : start + _VISITS_IN_A_BATCH]):
            found[visit.row.id] = flags(visit)
    return found


def conduct_of(row: Stored, flags: Collection[str]) -> Conduct:
    """What the exclusion rules judge, as the participants table gives it."""
    if not row.version_id:
        return Conduct()
    seconds = judged_duration(row.data, rounded_duration(row))
    return Conduct(flags, pretest_mistakes(row.notes), seconds, attention_misses(row.notes))


def rounded_duration(row: Stored) -> float | None:
    seconds = duration(row.started_at, row.last_seen_at)
    return seconds and round(seconds, 1)


def flags(visit: Visit, performance: Performance | None = None) -> dict[str, str]:
    """Scoring can be slow, so without `performance` the visit is scored only if a flag depends on it."""
    if not visit.condition:
        return {}
    found = {}
    answered = [(visit.condition.script[name], response) for name, response in visit.record.responses.items()]
    judged = [(step.too_fast_ms, response) for step, response in answered if step.too_fast_ms]
    fast = [limit for limit, response in judged if response.rt_ms is not None and response.rt_ms < limit]
    if len(judged) >= FEWEST_ANSWERS:
        if len(fast) >= FAST_SHARE * len(judged):
            found["fast"] = f"{len(fast)} of {len(judged)} answers took under {max(fast):g} ms."
        answer, count = Counter(str(response.answer) for _, response in judged).most_common(1)[0]
        if count >= SAME_SHARE * len(judged) and not _did_well(performance or score_of(visit)):
            found["one_button"] = f"{count} of {len(judged)} answers were {answer}."
    if evidence := _impossibly_quick(visit):
        found["quick"] = evidence
    in_blocks = [response for step, response in answered if isinstance(step, BlockStep)]
    if (away := sum(response.away_ms for response in in_blocks) / 1000) >= AWAY_SECONDS:
        times = sum(response.focus_losses for response in in_blocks)
        found["away"] = f"The window was out of focus for {away:.0f} s during the blocks (times left: {times})."
    if (mistakes := pretest_mistakes(visit.row.notes)) >= PRETEST_MISTAKES:
        found["pretest"] = f"{mistakes} wrong answers in the pretest."
    if scripted := sum(response.input == "script" for _, response in answered):
        found["scripted"] = f"{scripted} responses came from a script, not from a mouse, finger or key."
    elif any(detail.get("webdriver") for detail in visit.details("opened")):
        found["scripted"] = "The browser said that automation software was driving it."
    return found


def _did_well(score: Performance | None) -> bool:
    """In a short study, being right can mean giving one answer throughout."""
    return score is not None and score.points > (score.chance + score.possible) / 2


def _impossibly_quick(visit: Visit) -> str | None:
    """Only the whole visit is timed. Answers that waited offline arrive together, but they never arrive early."""
    row = visit.row
    # The server's own bots play simulated visits and the start of previews. In real data, "bot" is only a claim.
    own = [response for response in visit.record.responses.values() if row.data == "real" or response.input != "bot"]
    took = duration(row.started_at, row.last_seen_at)
    claimed = sum(response.rt_ms or 0 for response in own) / 1000
    if took is None or took >= max(LEAST_SECONDS_A_SCREEN * len(own), LEAST_SHARE_OF_CLAIMED_TIME * claimed):
        return None
    return f"By the server's clock, {len(own)} screens took {took:.1f} s. The browser reported {claimed:.1f} s."
