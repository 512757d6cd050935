"""From a file to a folder of results, and what the command says about them."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import cast

from alienminds.bayes.structure_learning.chains import GROUPS, TOLERATED_GAP
from alienminds.bayes.structure_learning.learning import LearnedNetwork, Method, NamedLink, learn_structure
from alienminds.bayes.structure_learning.variables import BadCell, named_variables
from alienminds.errors import Refusal
from alienminds.folders import made_unless_failing
from alienminds.notes import gathering_notes
from alienminds.progress import stage
from alienminds.spreadsheet import as_text_cell, listed
from alienminds.structure_settings import read_method_settings

from .picture import pictures
from .table_file import TableFile, read_table

_METHODS = {
    "search": ("search for the best BDeu score", ("prior_size", "restarts")),
    "mcmc": ("MCMC over links", ("prior_size", "sweeps")),
    "order": ("MCMC over orders", ("prior_size", "sweeps")),
    "constraints": ("χ² tests of independence", ("level",)),
}
"""Each one's name in words, and its settings."""


def learn_from_file(
    path: Path,
    folder: Path,
    method: str,
    intervened: str | None,
    ignored: Collection[str],
    changes: Mapping[str, str],
    sheet: str | None,
    seed: int,
) -> list[str]:
    """Returns the lines for the user."""
    in_words, takes = _METHODS[method]
    settings = read_method_settings(changes, f"The method {method}", takes).model_dump(exclude_unset=True)
    with made_unless_failing(folder):
        try:
            with stage("Reading the file"), gathering_notes() as notes:
                table = read_table(path, method, intervened, ignored, sheet)
            with stage("Learning"):
                found = learn_structure(table.columns, cast(Method, method), table.intervened, seed, **settings)
        except BadCell as error:
            raise table.rows[error.row].fault(error.column, error.reason) from None
        except ValueError as error:
            raise Refusal(str(error)) from None
        for name, content in {"links.csv": _links(found), **pictures(found)}.items():
            (folder / name).write_bytes(content)
    levels = ", ".join(f"{name[:60]} ({len(labels)})" for name, labels in found.levels.items())
    return [
        f"Wrote links.csv, network.png and network.svg to {folder}, by {in_words}, from {found.rows:,} rows.",
        f"Variables, with their numbers of levels: {levels}.",
        *_interventions(table),
        *_findings(found),
        *(f"Note: {text}" for text in notes + found.notes),
    ]


def _interventions(table: TableFile) -> list[str]:
    if table.intervened is None:
        return []
    names, rows = [name for name in table.columns if name != table.intervened], Counter[int]()
    for cell, count in Counter(table.columns[table.intervened]).items():
        rows.update(dict.fromkeys(named_variables(cell, names), count))
    counts = listed([f"{names[index]} ({count:,})" for index, count in sorted(rows.items())])
    return [f"Variables that were set, with their numbers of rows: {counts or 'none'}."]


def _findings(found: LearnedNetwork) -> list[str]:
    if found.largest_gap is None:
        linked = {frozenset(link) for link in found.likely_links()}
        line = f"Links: {len(linked)}. Those that could point either way: {len(found.undirected) // 2}."
        if found.conflicts:
            line += f" The tests contradict each other on the direction of {len(found.conflicts) // 2} of them."
        return [line if found.score is None else f"{line} The log marginal likelihood is {found.score:,.2f}."]
    gap = f"the {GROUPS} independent groups differ by up to {found.largest_gap:.3f} on a link"
    return [
        f"Links with a probability of 0.5 or more: {len(found.likely_links())}.",
        f"The chains agree: {gap}."
        if found.chains_agree
        else f"The chains DO NOT agree: {gap}, which is over {TOLERATED_GAP}. Try more sweeps, as in --set sweeps=400.",
    ]


def _links(found: LearnedNetwork) -> bytes:
    def last_cell(link: NamedLink) -> object:
        if found.link_errors:
            return round(found.link_errors[link], 6)
        if link in found.undirected:
            return "conflict" if link in found.conflicts else "open"
        return "settled" if found.links[link] else ""

    writer = csv.writer(text := io.StringIO())
    writer.writerow(["cause", "effect", "probability", "standard_error" if found.link_errors else "direction"])
    for link, probability in sorted(found.links.items(), key=lambda item: -item[1]):
        writer.writerow([*map(as_text_cell, link), f"{probability:.6f}".rstrip("0").rstrip("."), last_cell(link)])
    return text.getvalue().encode()
