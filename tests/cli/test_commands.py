"""The command line, from creating a study to its export."""

import csv

import pytest
from click.testing import CliRunner
from pytest import approx

from alienminds.cli import main
from alienminds.store.studies import find_study
from tests.bayes import brute
from tests.support.cases import first_on_both_databases
from tests.support.commands import ok
from tests.support.forks import forked
from tests.support.helpers import exported, sql, words_of


def mean(rows, column):
    return sum(float(row[column]) for row in rows) / len(rows)


@first_on_both_databases("preset", ["exp3", "exp2-free10"])
def test_exported_predictions_match_brute_force(database, tmp_path, preset):
    settings = "--set blocks=2 --set vocabulary=4 --set alpha=0.7 --set zapped_trials=3"
    ok(f"study create my-study --preset {preset} {settings}")
    ok("simulate my-study --participants 2 --learner rational_test_2 --seed 1")
    assert "0 real participants" in (said := ok(f"export my-study --out {tmp_path}"))
    assert "2 simulated" in said
    ok(f"export my-study --out {tmp_path} --data simulated")

    def rows(table, block=None):
        with (tmp_path / f"data/study-mystudy_table-{table}_data.csv").open() as file:
            return [
                r for r in csv.DictReader(file) if not block or all(r[k] == block[k] for k in ("participant", "block"))
            ]

    assert len(rows("zaps")) == 4 * 9 * 3 * (1 if preset == "exp3" else 3)
    for block in rows("blocks"):
        names = [row["network"] for row in rows("posteriors", block)[:18]]
        trials = rows("trials", block)
        words, zaps = brute.renamed(map(words_of, trials)), [row["zapped"] for row in trials]
        belief = {
            t: dict(zip(names, brute.posterior(words[:t], zaps[:t], names, 0.7, 4), strict=True)) for t in range(10, 14)
        }
        for row in rows("posteriors", block):
            assert row["trial"] == {"observed": "10", "final": "13"}[row["stage"]]
            assert float(row["probability"]) == approx(belief[int(row["trial"])][row["network"]], abs=1e-12)
        for which, seen in [("first", 10), ("final", 13)]:
            answered = block[f"{which}_answer"].split("|")
            best = [name for name, p in belief[seen].items() if p == approx(max(belief[seen].values()))]
            assert set(answered) == set(best) if preset == "exp3" else answered[0] in best
            assert float(block[f"{which}_score"]) == (block["true_network"] in answered) / len(answered)
            assert float(block[f"ideal_{which}_score"]) == (block["true_network"] in best) / len(best)
        for row in rows("zaps", block):
            trial, alien = int(row["trial"]), "ABC".index(row["alien"])
            assert row["chosen"] == str(int(zaps[trial - 1] == row["alien"]))
            if row["model"] == "random":
                assert (row["expected_entropy"], float(row["probability"])) == ("", 1 / 3)
                continue
            if row["model"] in ("information_gain", "probability_gain", "positive_testing", "mixture"):
                values = brute.values(row["model"], belief[trial - 1], brute.Words(0.7, 4))
                got = float(row["value"]), float(row["probability"])
                assert got == approx((values[alien], brute.choice([-v for v in values], 5)[alien]), abs=1e-9)
                continue
            if row["model"] == "rational_identification":
                entropy = brute.expected_entropy(belief[trial - 1], 0.7, brute.vocabulary_of(4), tuple)
            elif row["model"] == "forgetful":
                faded = brute.forgetful(words[: trial - 1], zaps[: trial - 1], names, brute.Words(0.7, 4), 0.25)
                entropy = brute.expected_entropy(faded, 0.7, brute.vocabulary_of(4), tuple)
            else:
                entropy = brute.rational_test_entropy(row["model"], block["first_answer"].split("|"), 0.7, 4, 20)
            got = float(row["expected_entropy"]), float(row["probability"])
            assert got == approx((entropy[alien], brute.choice(entropy, 12)[alien]), abs=1e-9)


@pytest.mark.parametrize(
    ("preset", "learner", "column", "expected"),
    [
        ("exp1", "ideal", "accuracy", 0.91),
        ("exp1", "random", "accuracy", 0.5),
        ("exp1", "bayesian --set gamma=inf --set delta=0", "accuracy", 0.788),  # From Table 1, by hand.
        ("exp2-lab", "ideal", "final_score", 0.96),
        ("exp2-lab", "rational_test_2", "final_score", 0.85),
        ("exp3", "random", "final_score", 1 / 18),
    ],
)
def test_bots_score_as_their_models_should(sqlite, tmp_path, preset, learner, column, expected):
    ok(f"study create s --preset {preset}")
    ok(f"simulate s --participants 50 --seed 3 --learner {learner}")
    ok(f"export s --data simulated --table blocks --out {tmp_path}/out")
    with (tmp_path / "out/data/study-s_table-blocks_data.csv").open() as file:
        assert mean(list(csv.DictReader(file)), column) == approx(expected, abs=0.04)


def test_bots_through_a_server_give_the_same_data_as_direct_ones(database, fork_server):
    server = fork_server()
    for slug, how in [
        ("direct", ""),
        ("remote", f"--url {server.url}"),
        ("crowd", f"--url {server.url} --concurrency 4"),
    ]:
        conditions = "--set conditions.a.alpha=0.5 --set conditions.b.zap=each_trial"
        ok(f"study create {slug} --preset exp2 --set blocks=2 {conditions}")
        ok(f"simulate {slug} --participants 4 --seed 5 {how}")
    direct, remote, crowd = (
        [list(row.values())[1:] for row in exported(database, slug, "simulated")["trials"]]
        for slug in ("direct", "remote", "crowd")
    )
    assert len(direct) == 4 * 2 * 20
    assert direct == remote
    assert sorted(direct) == sorted(crowd)


def test_a_study_from_a_file_opens_pauses_and_closes(sqlite, tmp_path):
    (tmp_path / "s.toml").write_bytes('\ufeffpreset = "exp1"\r\nconsent = "Ours"\r\n'.encode())
    ok(f"study create s --from {tmp_path}/s.toml")
    for verb, state in [("open", "open"), ("pause", "paused"), ("close", "closed")]:
        ok(f"study {verb} s")
        assert sql(sqlite, "SELECT state FROM studies") == [(state,)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("study create s --preset exp1", "already a study"),
        ("study create t --preset exp1 --set alpha=2", "alpha"),
        ("study create ../t --preset exp1", "slug"),
        ("study open s", "consent"),
        ("simulate s --participants 1 --learner rational_test_1", "random, ideal, bayesian"),
        ("simulate s --participants 1 --learner bayesian --set gamma=nan", "gamma"),
        ("simulate s --participants 1 --url localhost", "not a server's address"),
        ("export t --out x", "no study called 't'"),
        ("export s --out /dev/null/x", "Not a directory"),
        ("reset-password nobody", "no account"),
    ],
)
def test_a_failure_is_one_line_on_standard_error(sqlite, line, message):
    ok("study create s --preset exp1")
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_a_busy_port_is_one_clear_line(server):
    result = forked("serve", "--port", server.url.rpartition(":")[2])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "in use" in result.stderr


def test_of_a_setting_given_twice_the_last_value_is_used(sqlite):
    result = CliRunner().invoke(main, "study create s --preset exp2 --set blocks=2 --set blocks=4")
    assert "blocks is set more than once" in result.stderr
    with sqlite.read() as connection:
        assert find_study(connection, "s").settings.base.task.blocks == 4
