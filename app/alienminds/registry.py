"""Finds the plugins, and keeps what they provide. The built-in ones are found in the same way as any other.

A plugin is a function that adds things to catalogues. An entry point in the group `alienminds` names it, or it is the
function `register` of a file that the operator lists in ALIENMINDS_PLUGINS. Nothing else can make code load.
"""

import logging
import multiprocessing
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import EntryPoint
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import resolve_name
from threading import RLock
from typing import Any

from . import __version__, entry_points
from .errors import Refusal

GROUP = "alienminds"
FILES_VARIABLE = "ALIENMINDS_PLUGINS"
BUILT_IN = "the package alienminds"
_FIRST_SIGNAL_STATUS = 128


class PluginError(ValueError):
    """A plugin gave something that cannot be used. The message says enough without a traceback."""


@dataclass(eq=False)
class Plugin:
    name: str
    provider: str
    """What to install, such as "the package alienminds-example" or "the file lab.py"."""
    detail: str
    """The package's version, or the file's whole path."""
    added: list[tuple[Catalogue[Any], str]] = field(default_factory=list)
    checks: list[Callable[[], None]] = field(default_factory=list)
    failure: str | None = None
    trace: str = ""

    @property
    def warning(self) -> str:
        return f"The plugin {self.name}, from {self.provider}, was not loaded. {self.failure}"


_lock = RLock()
_has_started = False
_loading: Plugin | None = None
_plugins: list[Plugin] = []
_catalogues: dict[str, Catalogue[Any]] = {}


class Catalogue[Item](Mapping[str, Item]):
    """The things of one kind, by name. Plugins are loaded when a catalogue is first read, so never read one on import.

    A study uses an item when a setting that is named after the `kind` gives its name. `items` is for things that are
    kept by code that knows nothing of plugins.
    """

    def __init__(self, kind: str, items: dict[str, Item] | None = None) -> None:
        self.kind = kind
        self._items = {} if items is None else items
        self._providers: dict[str, str] = {}
        _catalogues[kind] = self

    def add(self, name: str, item: Item) -> None:
        if name in self._items:
            raise PluginError(f"There is already a {self.kind} called {name}, from {self.provider_of(name)}.")
        self._items[name] = item
        if _loading:
            self._providers[name] = _loading.provider
            _loading.added.append((self, name))

    def remove(self, name: str) -> None:
        del self._items[name], self._providers[name]

    def provider_of(self, name: str) -> str:
        return self._providers.get(name, BUILT_IN)

    def used_by(self, values: Mapping[str, Any]) -> list[str]:
        named = list(_values_of(self.kind, values))
        return [name for name in self if name in named]

    def __getitem__(self, name: str) -> Item:
        load_plugins()
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        load_plugins()
        return iter(self._items)

    def __len__(self) -> int:
        load_plugins()
        return len(self._items)


def _values_of(key: str, settings: object) -> Iterator[object]:
    """Every value of a setting, in the study itself or in any table within it, such as a condition."""
    if isinstance(settings, Mapping):
        if key in settings:
            yield settings[key]
        settings = list(settings.values())
    if isinstance(settings, list):
        for inner in settings:
            yield from _values_of(key, inner)


def plugins_used(values: Mapping[str, Any]) -> dict[str, Any]:
    """What a version stores beside its settings, so that it can say what to install if an outside plugin goes."""
    load_plugins()
    used: dict[str, dict[str, str]] = {}
    for kind, catalogue in _catalogues.items():
        for name in catalogue.used_by(values):
            # A preset's values are copied into the study, which needs it no longer.
            if kind != "preset" and catalogue.provider_of(name) != BUILT_IN:
                used.setdefault(kind, {})[name] = catalogue.provider_of(name)
    return {"plugins": used} if used else {}


def missing_plugins(stored: Mapping[str, Any]) -> list[str]:
    """A sentence for each thing that a stored version uses and that this process lacks."""
    load_plugins()
    failed = {plugin.provider for plugin in _plugins if plugin.failure}
    # Only what came from outside is recorded, so the task may have no entry.
    needed = {"task": {stored["task"]: None}} | stored.get("plugins", {})
    sentences = []
    for kind, providers in needed.items():
        for name, provider in providers.items():
            if name in _catalogues.get(kind, ()):
                continue
            state = "failed to load" if provider in failed else "is not installed"
            remedy = f" {'Repair' if provider in failed else 'Install'} {provider}." if provider else ""
            sentences.append(f"This study needs the {kind} {name!r}, which {state} on this server.{remedy}")
    return sentences


def load_plugins() -> list[Plugin]:
    """Once for each process. A plugin that reads a catalogue while it loads sees what has been added so far."""
    global _has_started
    with _lock:
        if not _has_started:
            _has_started = True
            for plugin, register in (*_installed(), *_listed_files()):
                _plugins.append(plugin)
                _attempt(plugin, register)
            # A plugin that fails a check takes with it what others may have needed, so those are checked again.
            while not all(_attempt(p, check) for p in _plugins if not p.failure for check in p.checks):
                pass
    return _plugins


def check_when_all_are_loaded(check: Callable[[], None]) -> None:
    """For what may depend on a later plugin. The built-in plugins have tests instead, which cost no time at start."""
    if _loading and _loading.provider != BUILT_IN:
        _loading.checks.append(check)


def resolved[Item](given: Item | str) -> Item:
    """The thing itself, where a plugin may have named it as `module:name`."""
    if not isinstance(given, str):
        return given
    try:
        found: Item = resolve_name(given)
    except Exception as error:
        raise Refusal(f"A plugin names {given}, which could not be loaded. {type(error).__name__}: {error}") from error
    return found


def _installed() -> list[tuple[Plugin, Callable[[], object]]]:
    """The built-in plugins come first, so that in a clash it is the newcomer that fails."""
    found = [(Plugin(point.name, BUILT_IN, __version__), point) for point in entry_points.built_in(GROUP)]
    for point in entry_points.installed(GROUP):
        assert point.dist, "An installed entry point belongs to a distribution."
        found.append((Plugin(point.name, f"the package {point.dist.name}", point.dist.version), point))
    return [(plugin, partial(_run_entry_point, point)) for plugin, point in found]


def _run_entry_point(point: EntryPoint) -> None:
    point.load()()


def _listed_files() -> list[tuple[Plugin, Callable[[], object]]]:
    listed = filter(None, map(str.strip, os.environ.get(FILES_VARIABLE, "").split(os.pathsep)))
    paths = dict.fromkeys(Path(os.path.expanduser(text)).resolve() for text in listed)  # noqa: PTH111, it never raises.
    return [(Plugin(path.stem, f"the file {path.name}", str(path)), partial(_run_file, path)) for path in paths]


def _run_file(path: Path) -> None:
    # The prefix keeps a file called random.py from taking the place of Python's own module.
    name = f"alienminds_plugin_{path.stem}"
    spec = spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise PluginError(f"{FILES_VARIABLE} lists {path}, which is not a Python file.")
    if name in sys.modules:
        raise PluginError(f"{FILES_VARIABLE} lists two files called {path.name}. Rename {path}.")
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(register := getattr(module, "register", None)):
        raise PluginError("The file must define a function called register, which takes no arguments.")
    register()


def _attempt(plugin: Plugin, work: Callable[[], object]) -> bool:
    """Whether the work succeeded. If it did not, all that the plugin added is taken out again."""
    global _loading
    _loading = plugin
    try:
        work()
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and isinstance(error.code, int) and error.code > _FIRST_SIGNAL_STATUS:
            raise  # The process was told to stop, which is no fault of the plugin's.
        while plugin.added:
            catalogue, name = plugin.added.pop()
            catalogue.remove(name)
        if isinstance(error, PluginError):
            plugin.failure = str(error)
        else:
            plugin.failure, plugin.trace = f"{type(error).__name__}: {error}", traceback.format_exc()
        if not multiprocessing.parent_process():  # A job's parent has said it already.
            logging.getLogger(__name__).warning("%s", plugin.warning)
    finally:
        _loading = None
    return not plugin.failure
