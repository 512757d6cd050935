"""A mechanism from outside works like the built-in ones, and other studies do not notice it."""

import json
import pickle
import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pydantic import Field
from pytest import approx

import alienminds
from alienminds import bayes
from alienminds.errors import Invalid
from alienminds.plugins.networks.mechanism import MECHANISMS, add_mechanism
from alienminds.plugins.noisy_or.device import Device, NoisyOrDevice
from alienminds.registry import PluginError
from alienminds.studies.files import read_toml, write_toml
from alienminds.studies.settings import parse_settings, stored_settings
from alienminds.web.admin.layout import task_fields
from tests.plugins.networks import and_device
from tests.support.commands import ok, refused, simulated
from tests.support.forks import forked


@pytest.fixture
def install(monkeypatch):
    monkeypatch.setattr(MECHANISMS, "_items", dict(MECHANISMS))
    return add_mechanism


@pytest.fixture
def installed(install):
    install(and_device.AndDevice)


def with_the_plugin(line):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIENMINDS_PLUGINS", and_device.__file__)
        done = forked(*line.split())
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_code_outside_a_mechanisms_folder_names_one():
    package = Path(alienminds.__file__).parent
    own = ("plugins/copying/", "plugins/noisy_or/", "plugins/two_choice/", "bayes/mechanisms/", "bayes/__init__.py")
    own += ("plugins/tables/",)
    naming = re.compile(
        r"""is_?[dD]evice|["']noisy-or["']|mechanism\W+(?:in\W+)?copy\b|\b(?:Copying|NoisyOr)[(),]|["'](?:state|word)_"""
        r"""|plugins\.(?:copying|noisy_or)|["'](?:aliens|device)["']|\.(?:alpha|vocabulary|background)\b"""
    )
    checkout = package.parents[1]
    files = [*package.rglob("*.py"), *package.rglob("*.js"), *(checkout / "templates").rglob("*.html")]
    found = [
        f"{path}: {line.strip()}"
        for path in [*files, *(checkout / "static").rglob("*.js")]
        if path.name != "presets.py" and not any(part in path.as_posix() for part in own)
        for line in path.read_text().splitlines()
        if naming.search(re.sub("`.*?`", "", line) if path.suffix == ".py" else line)  # Docstrings may give examples.
    ]
    assert len(files) > 200 and not found, "\n".join(found)


def test_trials_and_likelihoods_follow_from_the_chance_of_being_on():
    world = bayes.World(and_device.And(0.9, 0.2), ["A>C B>C", "C>B B>A"], tests="any")

    def chance(state, on):
        return on if state else 1 - on

    expected = {
        (a, b, c): chance(a, 0.2) * chance(b, 0.2) * chance(c, 0.9 if a and b else 0.2)
        for a, b, c in product((0, 1), repeat=3)
    }
    drawn = world.sample(["A>C B>C"], [""] * 40_000, np.random.default_rng(1))[0]
    assert {row: n / 40_000 for row, n in Counter(map(tuple, drawn.tolist())).items()} == approx(expected, abs=0.01)
    chain = world.sample(["C>B B>A"], ["C"] * 40_000, np.random.default_rng(1))[0]
    assert chain.mean(0) == approx([0.9 * 0.9 + 0.1 * 0.2, 0.9, 1], abs=0.01)
    common_effect, backwards = 0.2 * 0.8 * 0.2, 0.2 * 0.1 * 0.2
    assert world.posterior([[1, 0, 1]])[0] == approx(common_effect / (common_effect + backwards))


@pytest.mark.parametrize("preset", ["exp1", "exp2", "devices-yoked"])
def test_installing_one_changes_no_other_study(install, preset):
    def everything():
        settings = parse_settings({"preset": preset})
        designs = [(design.values, design.text) for design in settings.conditions.values()]
        return settings.exported(), write_toml(settings), designs, settings.stored().keys()

    before, stored = everything(), parse_settings({"preset": preset}).stored()
    install(and_device.AndDevice)
    assert everything() == before
    assert not stored_settings(stored).newer_texts


def test_its_settings_and_texts_reach_a_condition_and_are_kept(installed, monkeypatch):
    earlier = parse_settings({"preset": "exp2"})
    changes = {"joint": "70%", "conditions": {"aliens": {}, "lights": {"mechanism": "all-of", "tests": "any"}}}
    settings = parse_settings(earlier.values() | changes, earlier)
    stored = json.loads(json.dumps(settings.stored()))
    assert (stored["joint"], stored["alone"]) == (0.7, 0.2)
    assert parse_settings(read_toml(write_toml(settings).encode())).exported() == settings.exported()

    monkeypatch.setitem(and_device.AndDevice.story_texts(), "guide_slips__all_of", "# Newer")
    opened = stored_settings(stored)
    aliens, lights = opened.conditions.values()
    assert lights.text["guide_slips"] == "# Together\n\nLinks work together 70% of the time."
    assert (lights.text["light_on"], lights.text["alien"]) == ("Lit", "Light {alien}")
    assert "1. Look." in lights.text["guide_plan"]
    assert aliens.text == earlier.base.text
    assert opened.newer_texts == {"guide_slips__all_of": "# Newer"}
    assert opened.with_latest_texts().conditions["lights"].text["guide_slips"] == "# Newer"
    assert pickle.loads(pickle.dumps(lights.task)).process == and_device.And(0.7, 0.2)


def test_the_form_offers_it_with_its_settings(installed):
    fields = {field.key: field for field in task_fields(type(parse_settings({"preset": "exp2"}).base.task))}
    assert fields["mechanism"].choices["all-of"] == "Device (all of)"
    assert (fields["joint"].title, fields["joint"].group) == ("Joint strength", fields["alpha"].group)


def test_its_reworded_texts_outlast_a_change_of_mechanism(installed):
    earlier = parse_settings({"preset": "devices", "mechanism": "all-of", "text": {"block_title": "Next one"}})
    settings = parse_settings(earlier.values() | {"mechanism": "noisy-or"}, earlier)
    copied = parse_settings(read_toml(write_toml(settings).encode()))
    assert copied.base.text["block_title"] == "A new device"
    assert parse_settings(copied.values() | {"mechanism": "all-of"}, copied).base.text["block_title"] == "Next one"


@pytest.mark.parametrize(("key", "value"), [("joint", 2), ("alone", 0.95), ("alone", "much")])
def test_a_bad_value_is_refused_under_its_own_key(installed, key, value):
    with pytest.raises(Invalid) as refusal:
        parse_settings({"preset": "exp2", "conditions": {"a": {"mechanism": "all-of", key: value}}})
    assert list(refusal.value.reasons) == [f"conditions.a.{key}"]


def test_a_setting_can_be_inherited_from_another_mechanism(install):
    class Twin(NoisyOrDevice):
        name = "twin"

    install(Twin)
    design = parse_settings({"preset": "devices", "mechanism": "twin", "strength": 0.5}).base
    assert "**50% of the time**" in design.text["guide_slips"]
    assert design.task.why_unused("strength") is None
    assert design.task.why_unused("alpha") == "it applies only to aliens"


def test_one_that_would_harm_other_studies_is_refused(install):
    class Unfinished(Device):
        name = "unfinished"

    class Counting(and_device.AndDevice):
        blocks: int = Field(1, title="Blocks", description="Its own.")

    class Stronger(and_device.AndDevice):
        strength: float = Field(1, title="Strength", description="Its own.")

    class Unread(and_device.AndDevice):
        texts = Device.texts

    class Hiding(and_device.AndDevice):
        length: int = Field(1, title="Length", description="Its own.")

    class OutOfRange(and_device.AndDevice):
        lag: int = Field(0, ge=1, title="Lag", description="Its own.")

    class Listing(and_device.AndDevice):
        lags: tuple[int, ...] = Field((), title="Lags", description="Its own.")

    class Unseen(and_device.AndDevice):
        look = "dials"

    reasons = {
        Hiding: "cannot have a setting called length",
        OutOfRange: "refuses its own defaults",
        Listing: "must make its setting lags a float",
        Unseen: "has the look dials",
        Unfinished: "lacks label, link_chance, methods, process",
        Counting: "cannot have a setting called blocks",
        Stronger: "declares strength differently from noisy-or",
        Unread: "lacks the texts check_copying_why, guide_slips",
    }
    for mechanism, reason in reasons.items():
        with pytest.raises(PluginError, match=reason):
            install(mechanism)
    assert list(MECHANISMS) == ["copy", "noisy-or", "tables"]


def test_a_file_of_states_is_read_by_the_mechanism_that_is_named(installed, tmp_path):
    (tmp_path / "t.csv").write_text("participant,block,trial,zapped,state_a,state_b,joint\np,1,1,A,on,off,60%\n")
    line = f"predict {tmp_path}/t.csv --out {tmp_path}/"
    assert "strength 0.8" in ok(f"{line}a")
    assert "joint=0.6, alone=0.1" in ok(f"{line}b --set mechanism=all-of --set alone=0.1")
    assert "Set mechanism=all-of as well" in refused(f"{line}c --set alone=0.1")


def test_removing_one_harms_only_the_studies_that_use_it():
    small = "--preset devices --set blocks=2 --set zapped_trials=3"
    with_the_plugin(f"study create s {small} --set joint=0.5 --set conditions.a.alone=0.1 --set conditions.b.nodes=3")
    with_the_plugin(f"study create own {small} --set mechanism=all-of --set joint=0.75")
    with_the_plugin("simulate own --participants 4 --seed 1")
    assert "came on with probability 0.75" in with_the_plugin("analyze own --data simulated --json")

    ok("simulate s --participants 4 --seed 1")
    assert simulated()["participants"] == 4
    assert "needs the mechanism 'all-of'" in (reason := refused("simulate own --participants 1"))
    assert "Install the file and_device.py" in reason


def test_the_manuals_example_works(install):
    manual = (Path(__file__).parents[3] / "docs" / "mechanisms.md").read_text()
    example = {"__name__": __name__}
    exec(manual.split("```python\n")[1].split("```")[0], example)
    example["register"]()
    design = parse_settings({"preset": "devices", "mechanism": "majority", "agreement": 0.8}).base
    assert "**80% of the time**" in design.text["guide_slips"]
    world = bayes.World(design.task.process, ["A>B", "none"], nodes=2)
    assert world.posterior([[1, 1]], ["A"]) == approx([0.8, 0.2])
