"""The rows of a form that are moved by typing another position."""

from collections.abc import Mapping, Sequence

from ...errors import Faults
from ...typed_numbers import read_whole_number


def in_new_order[Item](prefix: str, rows: Sequence[Mapping[str, str]], kept: Mapping[int, Item]) -> list[Item]:
    """`kept` has the items by the number of their row, from 1.

    One that was given another position ends up there, and the others make room in their old order.
    """
    moved, faults = {}, Faults()
    for number in kept:
        try:
            if (position := read_whole_number(rows[number - 1].get("position") or str(number))) != number:
                moved[number] = position
        except ValueError as error:
            faults.add(f"{prefix}.{number}.position", str(error))
    faults.raise_any()
    order, index = [number for number in kept if number not in moved], -1
    for number in sorted(moved, key=moved.__getitem__):
        index = min(max(moved[number] - 1, index + 1), len(order))
        order.insert(index, number)
    return [kept[number] for number in order]
