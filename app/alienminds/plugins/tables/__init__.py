"""Networks given by tables: the mechanism `tables` for studies, and the command `query`."""

lazy from alienminds.plugins.networks.mechanism import add_mechanism

lazy from .device import TablesDevice


def register() -> None:
    add_mechanism(TablesDevice)
