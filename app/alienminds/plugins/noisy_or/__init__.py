"""Devices whose lights switch each other on."""

lazy from alienminds.plugins.networks.mechanism import add_mechanism

lazy from .device import NoisyOrDevice
lazy from .look import register_look


def register() -> None:
    register_look()
    add_mechanism(NoisyOrDevice)
