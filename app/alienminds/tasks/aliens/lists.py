"""Networks as researchers type them, in settings and in files."""

import re

from ... import bayes

MOST_IN_A_LIST = 1000
MOST_ON_A_SCREEN = 25
MOST_PROBLEMS = 200


def read_networks(text: str, nodes: int) -> list[bayes.Network]:
    """Networks with `|` between, in either case, with `>` or an arrow, and with or without commas."""
    if ";" in text:
        raise ValueError("A semicolon could join links or networks. Put spaces between links, and | between networks.")
    tidy = re.sub(r"\s*(?:-?>|→)\s*", ">", " ".join(text.upper().replace(",", " ").split())).replace("NONE", "none")
    networks = [bayes.Network.parse(part.strip()[:200]) for part in tidy.split("|")]
    for network in networks:
        network.parent_sets(nodes)
    return networks


def read_lines(given: object, nodes: int) -> list[list[str]]:
    """The networks on each line of a text, or in each item of a list."""
    items = given if isinstance(given, list | tuple) else str(given).splitlines()
    found = []
    for number, item in enumerate(items, 1):
        if (line := "|".join(map(str, item)) if isinstance(item, list | tuple) else str(item)).strip():
            try:
                networks = read_networks(line, nodes)
            except ValueError as error:
                raise ValueError(f"line {number}: {str(error).removesuffix('.')}") from None
            found.append(list(map(str, networks)))
    return found


def require_distinct(networks: list[str], most: int, where: str) -> None:
    if not 2 <= len(networks) <= most:
        raise ValueError(f"{where} needs 2 to {most:,} networks")
    if len(set(networks)) < len(networks):
        raise ValueError(f"{where} has {max(networks, key=networks.count)} twice")
