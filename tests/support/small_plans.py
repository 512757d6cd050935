"""A plan simulates thousands of learners and studies. These spare a test the ones that it does not look at."""

import pytest

from alienminds.plugins.networks.power import recovery


@pytest.fixture
def few_answers_fitted(monkeypatch):
    """For tests that look only at the models of choosing a test."""
    monkeypatch.setitem(recovery._WORK_FOR_A_MODEL, "answer", 0)


@pytest.fixture
def few_studies_drawn(monkeypatch):
    """For tests that look at no figure of power."""
    monkeypatch.setattr(recovery, "STUDIES", 10)
    monkeypatch.setattr("alienminds.plugins.ratings.recovery._STUDIES", 10)


@pytest.fixture
def few_learners(monkeypatch):
    """For tests that look at no figure at all."""
    monkeypatch.setattr(recovery, "_MOST_LEARNERS", 20)
