"""A problem is one block's script, written on a line: `objects=ABC blickets=A AB+ ? *3 ?BC`."""

import re
from typing import NamedTuple

from alienminds.bayes.blickets import MOST_OBJECTS
from alienminds.engine.problems import read_each
from alienminds.lookalikes import comparable

MAX_PROBLEMS, MAX_EVENTS, MOST_TO_CHOOSE_FROM = 30, 100, 8
_LONGEST_LINE = 2000
_WORD = re.compile(
    r"(?P<list>OBJECTS|BLICKETS) ?= ?(?P<named>[A-Z]+)(?![A-Z+-])|(?P<placed>[A-Z]+) ?(?P<sign>[+-])"
    r"|\?(?P<rated>[A-Z]*+(?![+=-]))?|\*(?P<times>[1-9][0-9]{0,2})?(?![0-9])|(?P<bad>[^ ,;]+)"
)


class Trial(NamedTuple):
    """Nothing is placed in one that the participant chooses."""

    placed: str = ""
    went: bool = False

    def __str__(self) -> str:
        return self.placed + ("+" if self.went else "-")


class Question(NamedTuple):
    """A screen of ratings, after so many of the block's trials."""

    after: int
    objects: str


class Problem(NamedTuple):
    line: str
    objects: str
    blickets: str | None
    trials: tuple[Trial, ...]
    questions: tuple[Question, ...]

    @property
    def has_choices(self) -> bool:
        return not all(trial.placed for trial in self.trials)

    @property
    def items(self) -> list[tuple[int, str]]:
        """Each rating, as the trials before it and its object."""
        return [(after, letter) for after, objects in self.questions for letter in objects]


def read_problems(given: object) -> list[Problem]:
    """Raises `ValueError`, with a reason for the researcher."""
    lines = given.splitlines() if isinstance(given, str) else given
    if not (isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)):
        raise ValueError("give a line of text for each problem, such as “AB+ ? A+ ?”")
    return read_each([line for line in lines if line.strip()], lambda line: _checked(_read(line)), MAX_PROBLEMS)


def in_order(letters: str) -> str:
    return "".join(sorted({*letters}))


def _read(line: str) -> Problem:
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"is longer than {_LONGEST_LINE:,} characters")
    lists: dict[str, str] = {}
    trials: list[Trial] = []
    asked: dict[int, str] = {}
    words = []
    for word in _WORD.finditer(comparable(line)):
        letters = in_order(word["named"] or word["placed"] or word["rated"] or "")
        if word["bad"]:
            raise ValueError(
                f"has “{word['bad'][:30]}”. Write AB+ or AB- for a test that is shown, * for one that is chosen, ? for "
                "ratings, and objects=ABC or blickets=AB"
            )
        if word["list"]:
            if word["list"] in lists:
                raise ValueError(f"lists its {word['list'].lower()} twice")
            lists[word["list"]] = "" if word["named"] == "NONE" else letters
            words.append(f"{word['list'].lower()}={lists[word['list']] or 'none'}")
        elif word["placed"]:
            trials.append(Trial(letters, word["sign"] == "+"))
            words.append(str(trials[-1]))
        elif word[0].startswith("?"):
            if len(trials) in asked:
                raise ValueError("asks for ratings twice in a row. Join them, as in ?AB")
            asked[len(trials)] = letters
            words.append(f"?{letters}")
        else:
            trials += [Trial()] * int(word["times"] or 1)
            words.append(word[0])
    used = in_order("".join([*lists.values(), *asked.values(), *(trial.placed for trial in trials)]))
    if strays := in_order("".join({*used} - {*lists.get("OBJECTS", used)})):
        raise ValueError(f"uses {strays}, which its objects lack")
    questions = tuple(Question(after, letters or used) for after, letters in asked.items())
    return Problem(" ".join(words), used, lists.get("BLICKETS"), tuple(trials), questions)


def _checked(problem: Problem) -> Problem:
    most = MOST_TO_CHOOSE_FROM if problem.has_choices else MOST_OBJECTS
    if not 1 <= len(problem.objects) <= most:
        raise ValueError(f"needs 1 to {most} objects, as in objects=ABC")
    if not 1 <= len(problem.trials) + len(problem.questions) <= MAX_EVENTS:
        raise ValueError(f"needs 1 to {MAX_EVENTS} tests and screens of ratings")
    if problem.blickets is None and problem.has_choices and any(trial.placed for trial in problem.trials):
        raise ValueError("has both shown and chosen tests, so it needs its blickets, as in blickets=AB")
    return problem
