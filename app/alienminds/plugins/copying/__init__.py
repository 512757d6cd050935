"""Aliens who copy words from each other's minds."""

lazy from alienminds.plugins.networks.mechanism import add_mechanism

lazy from .aliens import Aliens
lazy from .look import register_look


def register() -> None:
    register_look()
    add_mechanism(Aliens)
