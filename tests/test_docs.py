"""The manual covers the product, and its examples run."""

import doctest
import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from alienminds import bayes
from alienminds.cli import main
from alienminds.studies.files import read_toml
from alienminds.studies.presets import PRESETS
from alienminds.studies.settings import parse_settings
from tests.support.commands import ok

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path.read_text() for path in ROOT.glob("docs/*.md")}
MANUAL = sorted(ROOT.glob("docs/**/*.md"))


def commands(group=main, prefix="alienminds"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from (
            commands(command, f"{prefix} {name}") if hasattr(command, "commands") else [(f"{prefix} {name}", command)]
        )


def test_every_command_and_option_is_documented():
    for name, command in commands():
        (row,) = [line for line in PAGES["commands"].splitlines() if line.startswith(f"| `{name}")]
        assert [flag for option in command.params for flag in option.opts if flag[0] == "-" and flag not in row] == []


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_and_setting_is_documented(preset):
    keys = [preset, *parse_settings({"preset": preset}).values()]
    assert [key for key in keys if f"`{key}`" not in PAGES["settings"]] == []


def test_the_library_is_documented_and_its_examples_run():
    assert [name for name in bayes.__all__ if not re.search(rf"\b{name}\b", PAGES["library"])] == []
    for page in ("library", "ratings", "coincidences"):
        failed, attempted = doctest.testfile(str(ROOT / f"docs/{page}.md"), module_relative=False)
        assert (failed, attempted > 3) == (0, True)


def test_the_example_study_and_commands_work(tmp_path, monkeypatch):
    example = re.search(r"```toml\n(.*?)```", PAGES["settings"], re.DOTALL)[1]
    assert list(parse_settings(read_toml(example.encode())).conditions) == ["clear", "noisy"]
    example = re.search(r"```toml\n(.*?)```", PAGES["networks"], re.DOTALL)[1]
    assert parse_settings(read_toml(example.encode())).conditions["watching"].task.watches == "active"
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^alienminds (.+)$", PAGES["commands"], re.MULTILINE):
        assert CliRunner().invoke(main, shlex.split(line)).exit_code == 0, line
    assert (tmp_path / "pilot-data/codebook.csv").exists()


def prose_of(page):
    return re.sub(r"(?s)(`+).+?\1", "", page.read_text())


def links_in(page):
    """Each link to a file of the project, as its path and the heading that it names."""
    found = re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose_of(page))
    return [((page.parent / target).resolve() if target else page, heading) for target, heading in found]


def headings_of(page):
    """As a link spells them."""
    titles = re.findall(r"^#+ (.+)$", re.sub(r"(?s)```.+?```", "", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]:
        for target, heading in links_in(page):
            assert target.exists() and (not heading or heading in headings_of(target)), (page.name, target, heading)


def test_the_index_has_every_page():
    index = ROOT / "docs/README.md"
    assert set(MANUAL) - {target for target, _ in links_in(index)} == {index}


def test_every_picture_is_shown_and_they_stay_small():
    pictures = set(ROOT.glob("docs/images/**/*.*"))
    assert pictures - {target for page in MANUAL for target, _ in links_in(page)} == set()
    assert sum(picture.stat().st_size for picture in pictures) < 1_500_000


def test_the_gallery_has_every_preset_with_its_picture_and_file():
    row = r"\(images/gallery/(.+?)\.png\) \| \*\*`\1`\*\*.+Source: .+File: \[.+?\]\((.+?)\)"
    files = {preset: ROOT / "docs" / file for preset, file in re.findall(row, PAGES["gallery"])}
    assert sorted(files) == sorted(PRESETS)
    assert [name for name, file in files.items() if file.stem != name and f'"{name}"' not in file.read_text()] == []


def examples(guide, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / f"docs/guides/{guide}.md").read_text(), re.DOTALL)


def follow(guide):
    """Runs the guide's commands. That on adding a model needs processes of its own, and is in test_plugins.py."""
    for line in "".join(examples(guide, "sh")).splitlines():
        ok(line.removeprefix("alienminds "))


def test_the_guide_to_replicating_drafts_a_preregistration(tmp_path, monkeypatch, few_learners, few_studies_drawn):
    monkeypatch.chdir(tmp_path)
    follow("replicate")
    draft = Path("draft.md").read_text()
    assert "60" in draft and "pretest" in draft


def test_the_guide_to_designing_gives_the_study_that_it_describes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lights.toml").write_text(*examples("design", "toml"))
    follow("design")
    people, blocks = (
        pl.read_csv(f"lights-data/data/study-lights_table-{x}_data.csv") for x in ("participants", "blocks")
    )
    assert people.group_by("factor_links", "factor_trials").len()["len"].to_list() == [6] * 4
    assert people["answer_after.effort"].is_between(1, 5).all()
    assert dict(blocks.group_by("part").len().rows()) == {"warm_up": 24, "main": 24 * 4}


def test_the_guide_to_analysing_reads_its_own_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow("analyse")
    exec(*examples("analyse", "python"), made := {})
    assert made["by_block"].select("block", "people").rows() == [(block, 10) for block in (1, 2, 3, 4)]
