"""A mechanism from outside gets the device's screens without a script of its own."""

from tests.browser.player import PHONE, Player
from tests.plugins.networks import and_device
from tests.support.forks import forked

STUDY = 'preset = "devices"\nmechanism = "all-of"\nblocks = 1\nzapped_trials = 2\nconsent = "Ours."\nquestions = []'


class DevicePlayer(Player):
    on_device = True


def test_it_is_played_to_the_end_with_its_own_words(tmp_path, monkeypatch, fork_server, new_page):
    monkeypatch.setenv("ALIENMINDS_PLUGINS", and_device.__file__)
    (tmp_path / "study.toml").write_text(STUDY)
    forked("study", "create", "s", "--from", tmp_path / "study.toml").check_returncode()
    forked("study", "open", "s").check_returncode()
    page, read = new_page(**PHONE), []
    player = DevicePlayer(page, "touch").consent(f"{fork_server().url}/s/s")
    assert player.play(before_each=lambda _: read.append(page.inner_text("body"))).code()
    assert any("Links work together 90% of the time." in screen for screen in read)
    assert any("Lit" in screen.split() for screen in read)
