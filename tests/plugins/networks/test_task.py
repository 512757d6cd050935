"""Studies past three aliens, from their settings to their exports and reports."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from alienminds import bayes
from alienminds.engine.record import Record, Response
from alienminds.engine.run import Run, Status
from alienminds.errors import Invalid, Refusal
from alienminds.studies.settings import parse_settings
from tests.bayes import brute
from tests.support.commands import ok, refused, results, simulated

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def export(more="", folder="out"):
    ok(f"export s --out {folder} --data simulated {more}")
    return lambda name: pd.read_csv(
        f"{folder}/data/study-s_table-{name}_data.csv", keep_default_na=False, na_values=[""]
    )


@st.composite
def designs(draw):
    device, nodes, few = draw(st.booleans()), draw(st.integers(2, 4)), ["A>B", "B>A", "none"]
    source = draw(st.sampled_from([{"networks": "all"}, {"networks": few}, {"problems": [few, few[:2]]}]))
    counts = draw(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(any))
    fits = source != {"networks": "all"} or nodes < 4
    values = source | {
        "preset": "exp2",
        "blocks": 2,
        "nodes": nodes,
        "trials": counts[0],
        "zapped_trials": counts[1],
        "mechanism": "noisy-or" if device else "copy",
        "background": 0.2,
        "tests": draw(st.sampled_from(["one", "any"] if device else ["one"])),
        "zap": draw(st.sampled_from(["once", "each_trial"])),
        "answer": draw(st.sampled_from(["draw", "grid", "pick"] if fits else ["draw"])),
        "answers": draw(st.sampled_from(["before_and_after", "after_each", "at_end"])),
        **{key: draw(st.booleans()) for key in ("confidence", "history", "feedback")},
    }
    values |= {
        "letters": draw(st.sampled_from(["fixed", "dealt"])),
        "points_for": draw(st.sampled_from(["network", "pairs"])),
        "paid_answer": draw(st.sampled_from(["final", "random"])),
    }
    if counts[1] and values["zap"] == "each_trial" and draw(st.booleans()):
        fewest = draw(st.integers(0, counts[1] - 1))
        values |= {"stopping": "free", "fewest_tests": fewest, "test_cost": draw(st.sampled_from([0, 0.1, 0.6]))}
    conditions = {"conditions": {"own": {}, "yoked": {"yoked_to": "own"}}} if counts[1] else {}
    return draw(st.sampled_from([*parse_settings(values | conditions).conditions.values()]))


def undealt(trial, places):
    """A trial on the screen, in the study's letters."""
    words = [word for _, word in sorted(zip(places, trial["words"], strict=True))]
    parts = [places["ABCD".index(part[0])] + part[1:] for part in trial["zapped"].split() if part != "none"]
    return {"words": words, "zapped": " ".join(sorted(parts))}


@settings(max_examples=120)
@given(designs(), st.sampled_from(["ideal", *bayes.CHOICE_MODELS]), st.integers(0, 80))
def test_any_design_plays_keeps_its_secrets_and_exports_what_was_shown(design, learner, leaves_after):
    task, rng = design.task, np.random.default_rng(leaves_after)
    run, player = (
        Run(design.script, task.draw_stimuli(rng), design.script.steps[0].name),
        task.learner(learner, {})(rng),
    )
    record, sent, shown = Record(1, run.stimuli), {}, []
    while run.status == Status.ACTIVE and run.seq < 15 + leaves_after:
        view, *later = run.ahead()
        # What was sent early is what is shown in the end, so it rested on no answer that was still to come.
        assert all(sent.setdefault(step["seq"], step) == step for step in (view, *later))
        assert "feedback" not in [step["kind"] for step in later]
        if view["kind"] == "trial":
            assert len(view["history"]) == (view["trial"] if task.history else 1)
            shown.append(
                undealt(view["history"][-1], view["nodes"]) if task.letters == "dealt" else view["history"][-1]
            )
        answer = design.script[view["step"]].plain_answer() if (own := player(view)) is None else own
        record.responses[view["step"]] = Response(view["step"], run.answer(answer), 1.0, "bot")
    tables = task.tables([record], task.columns)
    trials = pd.DataFrame(tables["trials"].to_dict(as_series=False))
    columns = [column.name for column in task.mechanism_in_use.columns(task.nodes)]
    assert trials[columns].astype(str).to_numpy().tolist() == [t["words"] for t in shown]
    assert list(trials["zapped"].fillna("")) == [" ".join(brute.held_by(trial["zapped"])) for trial in shown]
    if task.mechanism == "noisy-or":
        assert all(
            t["words"]["ABCD".index(x)] == str(on) for t in shown for x, on in brute.held_by(t["zapped"]).items()
        )
    assert len(tables["beliefs"]) == len(shown)
    earned, finished = task.performance(record), tables["blocks"].drop_nulls("final_answer")
    if not task.ends_early:
        assert len(finished) == sum(name.endswith(".final") for name in record.responses)
    if not task.has_own_points:
        assert (earned.possible, earned.points) == (len(finished), approx(finished["final_score"].sum()))
    else:
        assert earned.points == approx(finished["points"].sum())
        told = [view["earned"]["points"] for view in sent.values() if view["kind"] == "feedback"]
        assert told == approx(finished["points"].to_list()[: len(told)], abs=0.006)


def test_free_tests_follow_the_mechanism():
    long = {"history": True, "zap": "once", "answers": "at_end", "zapped_trials": 100, "blocks": 40}
    task = parse_settings({"preset": "devices", "problems": ["A>B B>C"]} | long)
    plan = task.base.task.draw_stimuli(np.random.default_rng(0))
    step, process = task.base.script["b1.t100"], brute.Lights(0.85, 0.15)
    for test in ("none", "A", "B=0", "A C=0"):
        seen = Counter()
        for block in plan["trials"]:
            run = Run(task.base.script, plan | {"trials": [block]}, step.name, notes={"zaps": [test] * 100})
            seen.update(tuple(map(int, trial["words"])) for trial in step.show(run)["history"])
        expected = [process.chance(states, "A>B B>C", test) for states in process.outcomes]
        assert [seen[states] / 4000 for states in process.outcomes] == approx(expected, abs=0.025)


def test_a_device_studys_export_matches_brute_force(database):
    ok("study create s --preset devices --set blocks=2 --set zapped_trials=3 --set confidence=true")
    ok("simulate s --participants 2 --learner mixture --set weight=0.8 --seed 1")
    table = export()
    names, zaps = sorted(brute.all_networks(3)), table("zaps")
    process = brute.Lights(0.85, 0.15, 3, list(zaps["alien"].unique()))
    assert len(process.tests) == 27
    for block in table("blocks").itertuples():

        def own(name, trial, block=block):
            return table(name).query(
                f"participant == {block.participant} and block == {block.block} and trial == {trial}"
            )

        states, tests, answered = [], [], "none"
        for trial in (1, 2, 3):
            (row,), choice = own("trials", trial).itertuples(), own("zaps", trial)
            before = brute.forgetful(states, tests, names, process, 0)
            for model in ("information_gain", "probability_gain", "positive_testing", "mixture"):
                assert list(choice.query("model == @model")["value"]) == approx(brute.values(model, before, process))
            assert ("rational_test_1" in set(choice["model"])) == (answered != "none")
            states.append([row.state_a, row.state_b, row.state_c])
            tests += set(choice.query("chosen == 1")["alien"])
            belief, answered = brute.forgetful(states, tests, names, process, 0), row.response
            posterior, (summary,) = own("posteriors", trial), own("beliefs", trial).itertuples()
            assert set(posterior["stage"]) == {"final" if trial == 3 else "step"}
            assert dict(zip(posterior["network"], posterior["probability"], strict=True)) == approx(belief)
            assert row.confidence == round(100 * belief[answered])
            assert summary.true_probability == approx(belief[block.true_network])
            assert summary.link_c_a == approx(sum(p for name, p in belief.items() if "C>A" in name))
            gain = brute.worth("information_gain", belief, process, "B")
            assert (summary.entropy, summary.expected_entropy_b) == approx(
                (h := brute.entropy([*belief.values()]), h - gain)
            )
        pairs = [(f"{a}>{b}", f"{b}>{a}") for a, b in ("AB", "AC", "BC")]
        right = [all((link in answered) == (link in block.true_network) for link in pair) for pair in pairs]
        assert (block.final_answer, block.final_link_score) == (answered, approx(np.mean(right)))


def test_five_nodes_give_the_leaders_and_the_remaining_mass(sqlite):
    ok("study create s --preset four-aliens --set nodes=5 --set blocks=1 --set trials=1 --set zapped_trials=1")
    ok("simulate s --participants 1 --seed 1")
    table, every = export(), export("--table all_posteriors", "full")("all_posteriors")
    assert len(every) == 2 * 29_281
    for trial, given_ in table("posteriors").groupby("trial"):
        full = every.query("trial == @trial").set_index("network")["probability"]
        *leaders, rest = given_.itertuples()
        assert [row.probability for row in leaders] == approx(list(full.nlargest(20)))
        assert [row.probability for row in leaders] == approx([full[row.network] for row in leaders])
        assert (rest.network, rest.probability) == ("other", approx(1 - full.nlargest(20).sum()))
        assert table("beliefs")["link_e_a"][trial - 1] == approx(full[full.index.str.contains("E>A")].sum())
    assert simulated()["ideal_belief"]["remaining"][0] == approx(rest.probability)
    assert "Choose from participants" in refused("export s --out other --table trails")


def test_conditions_can_differ_in_nodes_and_mechanism(sqlite):
    changes = ["lights.mechanism=noisy-or", "four.nodes=4", "four.networks=all", "paper.nodes=3"]
    ok("study create s --preset exp2 --set blocks=2 " + " ".join(f"--set conditions.{change}" for change in changes))
    ok("simulate s --participants 6 --seed 1")
    table = export()
    filled = table("trials").merge(table("participants")[["participant", "condition"]]).groupby("condition").count()
    assert filled[["word_c", "word_d", "state_a"]].to_numpy().tolist() == [[80, 80, 0], [0, 0, 80], [80, 0, 0]]
    assert table("posteriors").groupby("participant").size().tolist() == [2 * 2 * n for n in (18, 543, 18)] * 2
    found = simulated()
    assert results("analyze out") == found
    assert [bool(group["zap_targets"]) for group in [found, *found["groups"]]] == [False, False, True, True]


@pytest.mark.parametrize("learner", [model for model in bayes.CHOICE_MODELS if "rational" not in model])
def test_each_later_models_bots_make_it_win(sqlite, learner):
    ok("study create s --preset devices --set tests=one --set answers=at_end")
    ok(f"simulate s --participants 30 --learner {learner} --seed 1")
    found = simulated()
    assert learner in found["zap_verdict"]["models"]
    assert found["zap_verdict"]["kind"] == ("not_told_apart" if learner == "random" else "named")
    assert "rational_test_1" not in found["zap_models"]
    observer = "forgetful_final" if learner == "forgetful" else "chance" if learner == "random" else "ideal_final"
    links = found["partial_credit"]["link"]
    assert links["final"][0] == approx(links[observer][0], abs=0.05)


def test_the_puzzles_recover_each_participants_weight(sqlite):
    ok("study create s --preset puzzles --set blocks=60")
    for weight in (0.1, 0.9):
        ok(f"simulate s --participants 10 --learner mixture --set weight={weight} --set tau=0.1 --seed 1")
    found, table = simulated(), export()
    weights = [person["weight"] for person in found["individuals"]]
    assert np.mean([weights[:10], weights[10:]], 1) == approx([0.1, 0.9], abs=0.08)
    assert list(table("mixtures")["weight"]) == approx(weights, abs=1e-4)
    assert results("analyze out") == found
    blocks = table("blocks")
    assert set(blocks.groupby(["participant", "problem"]).size()) == {5}
    assert np.mean([row.candidates.startswith(f"{row.true_network}|") for row in blocks.itertuples()]) == approx(
        0.5, abs=0.05
    )
    rated = found["confidence"]["right"]
    assert rated["rated"][0] == approx(rated["ideal"][0], abs=0.005)
    chosen = table("zaps").query("chosen == 1")
    totals = np.log(chosen["probability"]).groupby(chosen["model"]).sum()
    assert {model: fit["fixed_log_likelihood"] for model, fit in found["zap_models"].items()} == approx(dict(totals))


def test_yoked_bots_are_compared_in_pairs(sqlite):
    ok("study create s --preset devices-yoked --set zapped_trials=3")
    ok("simulate s --participants 11 --seed 1")
    table, found = export(), simulated()
    scores = table("blocks").groupby("participant")["final_link_score"].mean()
    pairs = table("participants").dropna(subset="yoked_to")
    assert (found["yoked_pairs"][0]["pairs"], pairs["yoked_to"].nunique()) == (5, 5)
    assert found["yoked_pairs"][0]["links"][0] == approx(
        scores[pairs["yoked_to"]].mean() - scores[pairs["participant"]].mean()
    )
    assert results("analyze out") == found


def test_a_puzzle_takes_only_its_own_candidates():
    design = parse_settings({"preset": "puzzles"}).base
    run = Run(design.script, design.task.draw_stimuli(np.random.default_rng(0)), "b1.final")
    for answer, message in [("A>B", "candidates are"), ("A>E", "networks of ABCD"), ("A>B B>A", "no loop")]:
        with pytest.raises(Refusal, match=message):
            run.answer(answer)
    assert run.seq == 0


def test_lists_are_read_as_people_type_them():
    typed = {"networks": "a -> b,  b→c\r\n\r\nNone | B>C A>C\n", "problems": " none \nB>C a>b"}
    task = parse_settings({"preset": "exp2"} | typed).base.task
    assert (task.networks, task.problems) == ("A>B B>C\nnone\nA>C B>C", "none\nA>B B>C")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"nodes": 6}, "nodes"),
        ({"nodes": 4}, "networks: the paper's 18 have 3 nodes"),
        ({"networks": "every"}, "networks: line 1: 'EVERY' is not a network"),
        ({"networks": "A>B\nA>B B>C C>A"}, "line 2: .* form a loop"),
        ({"networks": "A>B\nA>D"}, "line 2: A>D does not fit 3 nodes"),
        ({"networks": "A>B B>C\nB>C A>B"}, "has A>B B>C twice"),
        ({"problems": "A>B; B>C"}, "semicolon could join"),
        ({"networks": "A>B"}, "needs 2 to 1,000"),
        ({"problems": "A>B | B>A\nA>C"}, "problem 2: give either"),
        ({"problems": "A>B A>C B>C"}, "is not among them"),
        ({"tests": "any"}, "needs the mechanism noisy-or"),
        ({"nodes": 4, "networks": "all", "answer": "grid"}, "at most 25 candidates"),
        ({"trials": 0, "zapped_trials": 0}, "at least one trial"),
    ],
)
def test_settings_that_cannot_work_are_refused(changes, message):
    with pytest.raises(Invalid, match=message):
        parse_settings({"preset": "exp2"} | changes)


NEW_DESIGNS = ["puzzles", "devices-yoked", "four-aliens --set blocks=2"]


@pytest.mark.parametrize("preset", NEW_DESIGNS)
def test_the_new_designs_can_be_planned(preset, few_answers_fitted, few_studies_drawn):
    plan, *yoked = results(f"plan --preset {preset}")["conditions"].values()
    assert [other["models"] for other in yoked] == [{}] * ("yoked" in preset)
    ideal = [model["accuracy"]["ideal_final"] for model in plan["models"].values()]
    assert 0.2 < min(ideal) <= max(ideal) < plan["ideal_best_zap"] + 0.12


@pytest.mark.parametrize("preset", NEW_DESIGNS)
def test_their_plans_can_be_put_in_words(preset, few_learners, few_studies_drawn):
    assert "Tests chosen by" in ok(f"plan --preset {preset} --set zapped_trials=1")
