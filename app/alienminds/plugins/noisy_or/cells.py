"""The states of lights and the tests on them, from a row of a file of trials."""

from alienminds.bayes.graphs.networks import LETTERS
from alienminds.cell_labels import label_of
from alienminds.plugins.networks.files.cells import LabelReader, Trial, disagreement, fixed_nodes, label_reader
from alienminds.spreadsheet import SheetRow, quoted

_STATES = dict.fromkeys(("1", "ON", "YES", "Y", "TRUE", "T"), "1")
_STATES |= dict.fromkeys(("0", "OFF", "NO", "N", "FALSE", "F"), "0")


def _state(text: str) -> str | None:
    return _STATES.get(label_of(text))


def lights(row: SheetRow, columns: list[str]) -> Trial:
    return Trial(row, [light(row, column) for column in columns], fixed_lights(row, columns))


def light(row: SheetRow, column: str) -> str:
    if (state := _state(row[column])) is None:
        raise row.fault(column, f"it needs 0 or 1, or off or on, and has {quoted(row[column])}")
    return state


def fixed_lights(row: SheetRow, columns: list[str]) -> str:
    """A fixed light has the state that its column or `zapped` gives. With neither, it was switched on."""
    parts = []
    for letter, given in fixed_nodes(row, len(columns)).items():
        column = columns[LETTERS.index(letter)]
        state = light(row, column) if row.has(column) else _state(given or "1")
        if state is None or (given and _state(given) != state):
            raise disagreement(row, letter, given, column)
        parts.append(letter if state == "1" else f"{letter}=0")
    return " ".join(parts)


def states_or_labels(rows: list[SheetRow], column: str) -> LabelReader:
    """`on`, `yes` and `1` are one label where the column holds nothing but states."""
    if all(map(_state, {row[column] for row in rows})):
        return lambda text: _state(text) or ""
    return label_reader(rows, column)
