"""Questions about a network, as researchers type them: `x | y=1, do(z=0)`."""

import re
from dataclasses import dataclass

from alienminds import bayes
from alienminds.bayes.tables.network import hint
from alienminds.engine.problems import MAX_PROBLEMS, read_numbered
from alienminds.keyed_lines import split_lines

_LONGEST = 500
_ASKED = re.compile(r"(\w+)(?: ?= ?1)?")
_CONDITION = re.compile(r"(?i:do ?\( ?(?P<inside>[^()]*)\)|(?P<set>do )?(?P<name>\w+) ?= ?(?P<level>\w+))[ ,&]*")
_HOW = "Write it as x, x | y=1, or x | y=0, do(z=1)"

States = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Question:
    """The chance that `asked` is on. `seen` and `done` follow the order of the network's variables."""

    asked: str
    seen: States
    done: States

    def __str__(self) -> str:
        known = [f"{name}={x}" for name, x in self.seen] + [f"do({name}={x})" for name, x in self.done]
        return f"{self.asked} | {', '.join(known)}" if known else self.asked

    @property
    def arguments(self) -> tuple[str, dict[str, int], dict[str, int]]:
        """As the library's queries take them."""
        return self.asked, dict(self.seen), dict(self.done)


def read_questions(given: object, network: bayes.TableNetwork) -> list[Question]:
    lines = map(str, given) if isinstance(given, list | tuple) else split_lines(str(given))
    typed = [" ".join(line.split()) for line in lines if line.strip()]
    if not 1 <= len(typed) <= MAX_PROBLEMS:
        raise ValueError(f"give 1 to {MAX_PROBLEMS} questions, each on a line")
    return read_numbered(typed, lambda line: _question(line, network), "question {number}, {line!r}. ")


def _question(line: str, network: bayes.TableNetwork) -> Question:
    bare = wrapped[1].strip() if (wrapped := re.fullmatch(r"[Pp] ?\((.*)\)", line)) else line
    subject, _, conditions = map(str.strip, bare.partition("|"))
    if len(line) > _LONGEST or not (found := _ASKED.fullmatch(subject)):
        raise ValueError(f"It must start with the variable whose chance of being on is asked. {_HOW}")
    asked, known = variable_named(found[1], network), {}
    for typed, level, is_set in _conditions(conditions):
        if (name := variable_named(typed, network)) == asked or name in known:
            raise ValueError(f"It names {name} twice")
        known[name] = network.level(name, level), is_set
    seen, done = (
        tuple((name, known[name][0]) for name in network.names if name in known and known[name][1] == kind)
        for kind in (False, True)
    )
    question = Question(asked, seen, done)
    network.query(*question.arguments)  # Refuses what cannot happen, or be seen.
    return question


def _conditions(text: str, inside_do: bool = False) -> list[tuple[str, str, bool]]:
    """Each variable's name and level, and whether it is set."""
    if _CONDITION.sub("", text):
        raise ValueError(f"Each thing that is known needs a name and a state. {_HOW}")
    conditions = []
    for found in _CONDITION.finditer(text):
        if found["name"]:
            conditions.append((found["name"], found["level"], inside_do or bool(found["set"])))
        else:
            conditions += _conditions(found["inside"].strip(), inside_do=True)
    return conditions


def variable_named(typed: str, network: bayes.TableNetwork) -> str:
    """In either case."""
    if not (name := next((name for name in network.names if name.casefold() == typed.casefold()), None)):
        raise ValueError(f"There is no variable {typed[:80]}. {hint(typed, network.names)}")
    return name
