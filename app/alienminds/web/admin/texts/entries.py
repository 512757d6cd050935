"""The boxes of the Texts page: every source of words that participants read, in the order in which they meet them."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ....engine.instructions import PAGE
from ....engine.run import Json
from ....engine.text_groups import TextGroup
from ....engine.variants import name_of
from ....studies import text_groups as screens
from ....studies.own_texts import in_braces, suiting
from ....studies.paths import part_path, put, value_at
from ....studies.settings import Settings
from ....studies.setup import Setup
from ....studies.text import PLACEHOLDER
from ....studies.text_screens import part_label, questions_in, shown_in, task_groups, unlabelled
from ....studies.wording import PART
from ..editing import tidied
from .readers import Reader, in_words, readers_of
from .worded_settings import follow_the_options, standard_words, worded_settings

UNUSED = "Your texts that no screen shows"


@dataclass(eq=False)
class Entry:
    path: str
    label: str
    words: str
    inherited: str
    """What it would be if its box were emptied. A setting has only its own words."""
    is_own: bool
    setup: Setup
    """Of the first people who read it."""
    key: str = ""
    """Empty for a setting, such as the consent form."""
    is_markdown: bool = False
    readers: list[Reader] = field(default_factory=list)

    @property
    def advice(self) -> str:
        notes = []
        for name in dict.fromkeys(PLACEHOLDER.findall(self.setup.standard_text.get(self.key, ""))):
            wordings = (reader.setup.wording for reader in self.readers)
            if values := {str(each.values[name]): None for each in wordings if name in each.values}:
                notes.append(f"{{{name}}} is now {' or '.join(values)}.")
        if self.key and (left_out := self.setup.wording.left_out(self.key)):
            notes.append(f"This wording leaves out {in_braces(left_out)}, so check that it is true of the settings.")
        return " ".join(notes)


Row = list[Entry]
"""A text, and then the texts that fill its placeholders. They share a preview."""


class Screen(NamedTuple):
    title: str
    rows: list[Row]

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row]

    @property
    def is_seldom_seen(self) -> bool:
        return self.title in (*screens.SELDOM_SEEN, UNUSED)


@dataclass(frozen=True)
class Scope:
    """The texts of the whole study, or those that are given for one condition or part."""

    settings: Settings
    condition: str = ""
    part: str = ""

    def with_settings(self, settings: Settings) -> Scope:
        return replace(self, settings=settings)

    @property
    def is_whole(self) -> bool:
        return not (self.condition or self.part)

    @property
    def is_in_english(self) -> bool:
        return self.settings.options.language.lower().partition("-")[0] == "en"

    @property
    def table(self) -> str:
        """What the paths of its own texts begin with."""
        return (f"conditions.{self.condition}." if self.condition else "") + part_path(self.part)

    def covers(self, table: str) -> bool:
        return table.startswith(self.table)

    @cached_property
    def readers(self) -> list[Reader]:
        return readers_of(self.settings, self.condition, self.part)

    @cached_property
    def screens(self) -> list[Screen]:
        return _Listing(self).screens()

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.path: entry for screen in self.screens for entry in screen.entries}

    def only_in(self, entry: Entry) -> str:
        """Who reads it, where that is not everyone."""
        conditions, everyone = (dict.fromkeys(r.condition for r in some) for some in (entry.readers, self.readers))
        return f"Only in {', '.join(conditions)}." if 0 < len(conditions) < len(everyone) else ""

    def changed_in(self, given: Mapping[str, str]) -> dict[str, str]:
        entries = self.entries
        return {
            path: words for path, words in given.items() if path in entries and words != tidied(entries[path].words)
        }

    def with_words(self, values: Json, given: Mapping[str, str]) -> Json:
        """A text that is empty, or is what it would inherit, replaces nothing."""
        edited = deepcopy(values)
        for path, words in given.items():
            entry = self.entries[path]
            put(edited, path, None if entry.key and words in ("", entry.inherited) else words)
            follow_the_options(values, edited, path)
        return edited


class _Listing:
    """Each box comes once, at the first screen that shows its words."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.settings, self.values = scope, scope.settings, scope.settings.values()
        self.entries: dict[str, Entry] = {}
        self.rows: dict[str, list[Row]] = {}

    def screens(self) -> list[Screen]:
        readers, recruiting = self.scope.readers, self.settings.recruiting
        outside = [reader for reader in readers if reader.is_outside_parts]
        entry = list(screens.entry_groups(recruiting))
        has_pretest = any(reader.setup.quizzes for reader in readers)
        questions = [*self.settings.options.questions, *(q for reader in readers for q in questions_in(reader.setup))]
        closing = list(screens.closing_groups(self.settings, questions, has_pretest))
        self._add_settings(screens.CONSENT, ("title", "consent"))
        for reader in outside:
            self._add_groups(reader, entry)
        for reader in readers:
            if reader.plays:
                groups = task_groups(reader.setup)
                other = TextGroup(screens.OTHER, unlabelled(reader.setup, [*entry, *groups, *closing]))
                title = f"{reader.part}: " if reader.has_another_task else ""
                first = next((group.screen for group in groups if group.is_shown and group.labels), screens.QUESTIONS)
                worded = screens.STORY if reader.setup.task.block_count else first
                self._add_settings(title + worded, type(reader.setup.task).model_fields, reader)
                self._add_groups(reader, [*groups, other], title)
        self._add_settings(screens.INSTRUCTIONS, ("instruction_pages",))
        self._add_settings(screens.PRETEST, ("pretest_questions",))
        self._add_settings(screens.QUESTIONS, ("questions",))
        self.rows.setdefault(screens.QUESTIONS, [])
        self._add_settings(screens.END, ("debrief",))
        for reader in outside:
            self._add_groups(reader, closing)
        self._add_unused()
        return [Screen(title, rows) for title, rows in self.rows.items() if rows]

    def _add_groups(self, reader: Reader, groups: list[TextGroup], before_title: str = "") -> None:
        wording = reader.setup.wording
        for screen, name, label in shown_in(groups, reader.setup):
            key, *parts = wording.with_parts(wording.keys[name])
            labelled = [(key, label), *((part, part_label(part)) for part in parts)]
            found = [(self._entry(reader, key, label)) for key, label in labelled]
            self._add_row(before_title + screen, found, reader)

    def _add_row(self, title: str, found: list[Entry], reader: Reader) -> None:
        rows = self.rows.setdefault(title, [])
        known = next((row for row in rows if row[0].path == found[0].path), None)
        new = [entry for entry in found if self.entries.setdefault(entry.path, entry) is entry]
        for entry in found:
            self.entries[entry.path].readers.append(reader)
        if known:  # Other people read this page with other words in its placeholders, and need their own preview.
            rows[rows.index(known) + 1 : rows.index(known) + 1] = [[entry] for entry in new]
        elif new[:1] == found[:1]:
            like = [index for index, row in enumerate(rows, 1) if _name(row[0]) == _name(new[0])]
            rows.insert(like[-1] if like else len(rows), new)
        else:
            rows += [[entry] for entry in new]

    def _entry(self, reader: Reader, key: str, label: str) -> Entry:
        """On the whole study's page, the box belongs to the table that the reader gets the words from."""
        tables = reader.tables_for(key)
        paths = {table: self._path(table, key) for table in tables}
        owning = [table for table in tables if value_at(self.values, paths[table])]
        offered = [table for table in tables if self.scope.covers(table)] or tables
        if self.scope.is_whole:
            table = (owning or tables[:1])[-1]
        else:  # It must win over whatever else the reader has.
            table = next((each for each in offered if {*owning} <= {*tables[: tables.index(each) + 1]}), offered[-1])
        below = [each for each in owning if tables.index(each) < tables.index(table)]
        if below == [""] and key not in suiting(self.settings.base.wording, reader.setup.wording):
            below = []
        inherited = value_at(self.values, paths[below[-1]]) if below else reader.setup.standard_text[key]
        own, is_markdown = value_at(self.values, paths[table]), key.startswith((PAGE, PART))
        label += "" if table == self.scope.table else in_words(table)
        return Entry(paths[table], label, own or inherited, inherited, bool(own), reader.setup, key, is_markdown)

    def _path(self, table: str, key: str) -> str:
        """A study file may have given the text by its bare name, which stands for any variant."""
        bare = f"{table}text.{name_of(key)}"
        return bare if value_at(self.values, bare) else f"{table}text.{key}"

    def _add_settings(self, title: str, keys: Collection[str], reader: Reader | None = None) -> None:
        if self.scope.condition or (self.scope.part and not reader):
            return
        setup, standard = (reader.setup if reader else self.settings.base), standard_words(self.settings)
        for path, label, words, is_markdown in worded_settings(self.settings, self.values, keys, reader):
            entry = Entry(path, label, words, words, words not in standard, setup, is_markdown=is_markdown)
            if self.scope.covers(path) and self.entries.setdefault(path, entry) is entry:
                self.rows.setdefault(title, []).append([entry])

    def _add_unused(self) -> None:
        """They stay in the study, for when its settings change back, until their boxes are emptied."""
        setup = self.scope.readers[0].setup
        for key, words in (value_at(self.values, f"{self.scope.table}text") or {}).items():
            if (path := f"{self.scope.table}text.{key}") not in self.entries and key in setup.standard_text:
                entry = Entry(path, key, words, setup.standard_text[key], True, setup, key, key.startswith(PAGE))
                self.rows.setdefault(UNUSED, []).append([entry])


def _name(entry: Entry) -> str:
    return name_of(entry.key) or entry.path
