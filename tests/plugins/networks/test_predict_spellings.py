"""Files that say the same in other ways get the same predictions, and nothing in them is passed over in silence."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from alienminds import bayes
from tests.bayes import brute
from tests.plugins.networks.test_predict import table
from tests.support.commands import ok, refused

LIGHTS = """participant,block,trial,zapped,state_a,state_b,state_c,first_answer
P1,1,1,,0,0,0,A>B B>C
P1,1,2,A C,1,1,0,A>B B>C
"""
WORDS = """participant,block,trial,zapped,word_a,word_b,word_c
José,1,1,,TÖP,TÖP,JOF
José,1,2,B,BAF,ZZZ,ZZZ
"""

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def predict(text, more=""):
    Path("t.csv").write_text(text, encoding="utf-8")
    return f"predict t.csv --out out {more}"


def written(text, more=""):
    ok(predict(text, more))
    return {path.name: path.read_text() for path in Path("out/data").iterdir()}


def as_file(rows, kind="word", zapped=""):
    trials = pd.DataFrame(rows).rename(columns=lambda node: f"{kind}_{'abcde'[node]}")
    return trials.assign(participant="p", block=1, trial=range(1, len(trials) + 1), zapped=zapped).to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (LIGHTS, "1,1,0,", "on,ON,off,"),
        (LIGHTS, "1,1,0,", "Yes,y,no,"),
        (LIGHTS, "1,1,0,", '"1,00",TRUE,0.0,'),
        (LIGHTS, "A>B B>C", "A->B->C"),
        (LIGHTS, "A>B B>C", "c ← b <- a"),
        (LIGHTS, "A C", "A C=0"),
        (LIGHTS, "A C", "c = off; a=1"),
        (LIGHTS, "P1,1,2", "p1,1,2"),
        (WORDS, ",,TÖP", ",,TÖP\N{ZERO WIDTH SPACE}"),
        (WORDS, ",,TÖP", ",,to\N{COMBINING DIAERESIS}p"),
        (WORDS, ",,TÖP", ",,\N{CYRILLIC CAPITAL LETTER TE}Ö\N{FULLWIDTH LATIN CAPITAL LETTER P}"),
        (WORDS, "José,1,2", "JOSE\N{COMBINING ACUTE ACCENT},1,2"),
        (WORDS, "word_a", "word\N{SOFT HYPHEN}_a"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_other_spellings_give_the_same_tables(text, old, new):
    assert written(text.replace(old, new)) == written(text)


def test_trials_may_count_from_zero_but_not_in_some_blocks_only():
    from_zero = LIGHTS.replace("P1,1,1", "P1,1,0").replace("P1,1,2", "P1,1,1")
    assert written(from_zero) == written(LIGHTS)
    assert "line 4, column trial: this block has no trial 0" in refused(predict(f"{from_zero}P1,2,1,,0,0,0,"))


def test_what_is_joined_left_out_or_unused_is_named():
    text = LIGHTS.replace("first_answer", "first_anwser").replace("P1,1,2", "p1,1,2") + "Total,2,3,,1,1,0,\n"
    said = ok(predict(text))
    assert "Participants: 1." in said
    for note in ("not used: first_anwser", "one participant, such as 'P1' and 'p1'", "Line 4 is a total"):
        assert note in said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A C", "A C=1", "line 3, column zapped: it fixes C at '1', but state_c has '0'"),
        ("A C", "A A=0", "line 3, column zapped"),
        ("A>B B>C", "A<->B", "line 2, column first_answer"),
        ("1,1,0,", "1,1,,", "line 3, column state_c"),
        ("A C,1,1,0", ",,,", "line 3, column state_a to state_c: it has neither a test nor an outcome"),
        (",,0,0,0", ",B,,,", "line 2, column state_a"),
    ],
)
def test_a_row_that_contradicts_itself_or_has_gaps_is_refused(old, new, message):
    assert message in refused(predict(LIGHTS.replace(old, new)))


def test_a_last_test_needs_no_outcome():
    whole = written(LIGHTS.replace("A C,1,1,0", "B,0,1,1"))
    for ending in ("B,,,", "B,NA,1,NA"):
        found = written(LIGHTS.replace("A C,1,1,0", ending))
        unchanged = {name for name in whole if found[name] == whole[name]}
        assert unchanged == {name for name in whole if "posteriors" not in name and "beliefs" not in name}
        assert list(table("beliefs")["trial"]) == [1]


def test_a_device_has_all_networks_as_candidates():
    states, tests = np.tile(np.eye(3, dtype=int), (4, 1)), ["A", "B", "C"] * 4
    ok(predict(as_file(states, "state", tests)))
    final = table("posteriors").query("stage == 'final'").set_index("network")["probability"]
    expected = brute.forgetful(states.tolist(), tests, sorted(brute.all_networks(3)), brute.Lights(0.8, 0, 3), 0)
    assert final.to_dict() == approx(expected)
    assert final["none"] == approx(0.99, abs=0.005)


def test_mcmc_takes_each_blocks_own_values():
    with_column = LIGHTS.replace("first_answer", "strength").replace("A>B B>C", "0.3")
    assert written(with_column, "--learner mcmc") == written(LIGHTS, "--learner mcmc --set strength=0.3")


def test_generic_tables_give_each_node_its_own_labels():
    rows = [[0, 0, 0]] * 32 + [[0, 0, 1]] * 32 + [[1, 1, 0]] * 32 + [[1, 1, 1]] * 32 + [[0, 1, 0], [1, 0, 1]] * 18
    labels = [("dry", "wet"), ("rather short", "tall"), ("-1.5", "2.5")]
    found = written(
        as_file([[labels[i][state] for i, state in enumerate(row)] for row in rows]), "--learner mcmc_generic"
    )
    assert table("links").query("link in ('A>B', 'B>A')")["probability"].sum() > 0.99
    assert found == written(as_file(rows), "--learner mcmc_generic")


@pytest.mark.parametrize("kind", ["word", "state"])
def test_a_node_with_three_levels_can_be_fixed_at_any(kind):
    """Fixing A moves B along, and fixing B leaves A alone, which only A>B explains."""
    levels = [1, 2, 3] * 10
    rows = [[a, a, 1] for a in levels] + [[a, b, 1] for a, b in zip(levels, sorted(levels), strict=True)]
    ok(predict(as_file(rows, kind, ["A"] * 30 + [f"B={b}" for b in sorted(levels)]), "--learner mcmc_generic"))
    assert table("links").set_index("link")["probability"]["A>B"] > 0.99


@pytest.mark.parametrize("slip", ["1 (sic)", "Inf", "#DIV/0!", "NA", "1?"])
@pytest.mark.parametrize("learner", ["mcmc_generic", "constraints"])
def test_a_slip_does_not_become_a_further_state(slip, learner):
    text = as_file([[0, 1], [1, slip], [1, 0]], "state")
    assert "line 3, column state_b" in refused(predict(text, f"--learner {learner}"))


def noisy_trials(seed):
    """Dense networks with 500 trials leave the tests in doubt."""
    rng = np.random.default_rng(seed)
    world = bayes.World(bayes.NoisyOr(0.7, 0.2), "all", 5)
    return world.sample(world.candidates.name(rng.integers(len(world.candidates))), [""] * 500, rng)


def test_the_constraint_based_learner_has_no_loop_and_no_favourite_order():
    orders, conflicts = list(permutations(range(5))), 0
    for seed in range(60):
        trials, order = noisy_trials(seed), orders[-1 - seed]
        found, shuffled = bayes.learn_class(trials), bayes.learn_class(trials[:, order])
        assert not bayes.Network(found.directed).has_loop
        assert {(order[a], order[b]) for a, b in shuffled.directed} == found.directed
        for links in ("undirected", "conflicts"):
            assert {tuple(sorted((order[a], order[b]))) for a, b in getattr(shuffled, links)} == getattr(found, links)
        assert found.networks() or found.conflicts
        conflicts += bool(found.conflicts)
    assert conflicts > 5


def test_conflicts_are_named():
    """B and C share a hidden cause, so the tests find a collider at each of them."""
    rng = np.random.default_rng(0)
    shown = bayes.World(bayes.NoisyOr(0.8, 0.3), "all", 5).sample("A>B E>B E>C D>C", [""] * 5000, rng)[:, :4]
    assert "the tests conflict, the first over B-C" in ok(predict(as_file(shown), "--learner constraints"))
    assert table("classes")[["markov_class", "conflicts"]].values.tolist() == [["A>B B-C D>C", "B-C"]]
