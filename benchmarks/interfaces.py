"""What `features` measures. Each part yields the names of its features, with a function that gives each one's cost."""

import csv
import statistics
import subprocess
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import urllib3
from playwright.sync_api import sync_playwright

from alienminds import bayes
from alienminds.bayes import contingency
from alienminds.bayes.models.choice import PAPER_MODELS
from alienminds.bayes.tables.network import MOST_VARIABLES
from alienminds.bayes.two_choice import fitting
from alienminds.bayes.two_choice.clustering import cluster
from alienminds.bayes.two_choice.least_squares import squared_errors
from alienminds.collection.accounts import create_api_token, create_first_admin
from alienminds.plugins.copying.vocabulary import WORDS
from alienminds.reporting.exports.downloads import DOWNLOADS
from alienminds.simulation.power.plan import FEWEST, MOST
from alienminds.store.home import home
from alienminds.store.kept_backups import backup_folder
from benchmarks import models
from benchmarks.contingency import draw_tables, write_tables
from benchmarks.measuring import Cost, command, timed
from benchmarks.setting import fresh_database, serving, study_of
from tests.browser.player import launch
from tests.support.helpers import PASSWORD
from tests.support.processes import COMMAND

LOADS = 5
PRESETS = {"blickets": 1, "coincidences": 1, "reasoning": 1, "fernbach": 1, "bramley": 10}
"""With what each divides the number of participants. The last two are composed, and `bramley` is slow to model."""
GENERAL_PAGES = ("/", "/new", "/plan", "/accounts", "/account", "/log")
STUDY_PAGES = (
    *("", "/settings", "/conditions", "/texts", "/questions", "/manage", "/recruit", "/payments", "/data"),
    *("/participants", "/participants?q=abc", "/participants/{last}", "/participants/{last}/blocks/1"),
    "/report?later=1",
)


class Bench(NamedTuple):
    """The parts share one `exp1` study of `size` participants, in a database of this `kind`."""

    size: int
    kind: str
    token: str
    designs: list[str]
    """Those whose reports are timed."""


@contextmanager
def prepared(size, kind, designs):
    with study_of("exp1", size, kind) as database:
        (backup_folder() / "auto-benchmark.sqlite3").touch()  # Or a server would make its first backup meanwhile.
        token = create_api_token(database, create_first_admin(database, "admin", PASSWORD), "benchmark")
        yield Bench(size, kind, token, designs)


def start(bench):
    def show_help():
        subprocess.run([COMMAND, "--help"], stdout=subprocess.DEVNULL, check=True)

    def serve():
        with ExitStack() as stack:
            return timed(stack.enter_context, serving())

    yield "`--help`", lambda: statistics.median_low(timed(show_help) for _ in range(LOADS))
    yield "`serve`, until it answers", lambda: statistics.median_low(serve() for _ in range(3))


def write_trials(path, participants):
    """A file for `predict`, with four `exp2` blocks of 20 trials for each participant."""
    words, zapped, answers = models.draw(4 * participants, np.random.default_rng())
    spelling = np.array([*WORDS[: models.WORDS], "ZZZ"])
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["participant", "block", "trial", "zapped", "word_a", "word_b", "word_c", "first_answer"])
        for i, answer in enumerate(answers.tolist()):
            trials = zip(np.array([*"ABC", ""])[zapped[i]].tolist(), spelling[words[i]].tolist(), strict=True)
            writer.writerows([i // 4, i % 4 + 1, t, zap, *seen, answer] for t, (zap, seen) in enumerate(trials, 1))


def commands(bench):
    size, folder, copy = bench.size, home() / "export", home() / "backup.sqlite3"
    export, back_up = cache(partial(command, "export", "s", "--out", folder)), cache(partial(command, "backup", copy))

    def analyze_export():
        export()
        return command("analyze", folder, "--json")

    def simulate():
        with study_of("exp1", 0, bench.kind):
            return command("simulate", "s", "--participants", size)

    def restore():
        back_up()
        with fresh_database(bench.kind):
            return command("restore", copy)

    def predict():
        write_trials(path := home() / "trials.csv", size)
        return command("predict", path, "--out", home() / "predictions")

    yield "`simulate`", simulate
    yield "`export`", export
    yield "`analyze --json`", partial(command, "analyze", "s", "--json")
    yield "`analyze --json`, of the export", analyze_export
    yield "`predict`, 4 `exp2` blocks each", predict
    for preset in ("exp1", "exp2"):
        options = "--preset", preset, "--participants", np.clip(size, FEWEST, MOST), "--out", home() / "plan.html"
        yield f"`plan` of `{preset}`, for {MOST:,} at most", partial(command, "plan", *options)
    yield "`backup`", back_up
    yield "`restore`", restore


def reports(bench):
    def report(design):
        with ExitStack() as stack:
            if design != "exp1":
                stack.enter_context(study_of(design, bench.size, bench.kind))
            return command("analyze", "s", "--out", home() / "report.html")

    for design in bench.designs:
        yield design, partial(report, design)


def presets(bench):
    """The tasks and compositions that the study of the other parts lacks."""

    def study(design, people):
        stack.close()
        stack.enter_context(study_of(design, people, bench.kind, most_bots=50))
        return home()

    def run(folder, *arguments):
        out = folder() / arguments[0]
        return command(*arguments, "--out", out)

    with ExitStack() as stack:
        for design, divisor in PRESETS.items():
            own = partial(run, cache(partial(study, design, max(1, bench.size // divisor))))
            name = f"`{design}`" + (f", for 1 participant in {divisor}" if divisor > 1 else "")
            yield f"`export` of {name}", partial(own, "export", "s")
            yield f"`analyze --out` of {name}", partial(own, "analyze", "s")
            if divisor == 1:
                yield (
                    f"`plan` of {name}",
                    partial(own, "plan", "s", "--participants", np.clip(bench.size, FEWEST, MOST)),
                )


def write_network(path, variables):
    """For `query`: each variable has the three before it as parents, so all of them bear on the last."""
    rng, tables = np.random.default_rng(), []
    for index in range(variables):
        parents = [f"v{parent}" for parent in range(max(0, index - 3), index)]
        chances = rng.uniform(0.05, 0.95, 2 ** len(parents)).tolist()
        tables.append(f"[variables.v{index}]\nparents = {parents}\nchances = {chances}\n")
    path.write_text("".join(tables))


def write_cases(path, rows):
    """For `learn`: 20 variables, each of which mostly copies one of two earlier ones."""
    rng = np.random.default_rng()
    cases = rng.integers(3, size=(rows, 20))
    for index in range(2, 20):
        copied = cases[np.arange(rows), rng.choice(rng.choice(index, 2, replace=False), rows)]
        cases[:, index] = np.where(rng.random(rows) < 0.8, copied, cases[:, index])
    np.savetxt(path, cases, "%d", ",", header=",".join(f"v{index}" for index in range(20)), comments="")


def tools(bench):
    """The commands that need no study."""

    def score_tables():
        write_tables(path := home() / "tables.csv", draw_tables(10 * bench.size))
        return command("contingency", path)

    def learn(method):
        write_cases(path := home() / "cases.csv", 100 * bench.size)
        return command("learn", path, "--method", method, "--out", home() / method)

    def query():
        write_network(path := home() / "network.toml", variables := min(bench.size, MOST_VARIABLES))
        return command("query", path, "v0", "--given", f"v{variables - 1}=1")

    yield "`contingency`, 10 tables each", score_tables
    for method in ("search", "constraints", "order"):
        yield f"`learn --method {method}`, 100 rows of 20 variables each", partial(learn, method)
    yield f"`query`, a variable each, to {MOST_VARIABLES:,} at most", query


def downloads(bench):
    def download(name):
        replies, url = [], f"{server.url}/api/studies/s/{name}"
        cost = timed(lambda: replies.append(urllib3.request("GET", url, headers=headers, timeout=None, retries=False)))
        assert replies[0].status == 200, replies[0].data
        return Cost(cost.seconds, f"{len(replies[0].data) / 1e3:,.0f} KB")

    headers = {"Authorization": f"Bearer {bench.token}"}
    with serving() as server:
        for name in DOWNLOADS:
            yield f"`{name}`", partial(download, name)


def pages(bench):
    """From the request to the load event."""

    def load(path, times=LOADS):
        seconds = []
        for _ in range(times):
            assert page.goto(url := f"{server.url}/admin{path}", timeout=0).ok and page.url == url, path
            seconds.append(page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart") / 1000)
        return Cost(statistics.median(seconds), str(Cost(max(seconds))) if times > 1 else "once")

    with sync_playwright() as playwright, serving() as server:
        page = launch(playwright).new_page()
        # The Report tab is timed up to its progress bar, and the work that it asks for is timed apart.
        page.add_init_script("window.fetch = () => new Promise(() => {})")
        page.goto(f"{server.url}/admin/login")
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        for path in (*GENERAL_PAGES, *(f"/studies/s{path}" for path in STUDY_PAGES)):
            yield f"`{path.format(last='N')}`", partial(load, path.format(last=bench.size))
        for path in ("/studies/s/report", "/plan?design=preset:exp2&participants=100"):
            yield f"`{path}`, finished", partial(load, path, 1)
        yield "`/studies/s/report`, opened again", partial(load, "/studies/s/report?later=1")


def library(bench):
    rng, pair = np.random.default_rng(), bayes.World(models.WORLD.mechanism, [bayes.COMMON_CAUSE, bayes.COMMON_EFFECT])
    words = pair.sample(rng.choice(pair.names, (bench.size, 20)), [bayes.NO_ZAP] * 8, rng)
    gamma, delta = rng.choice([[0, 0], [2, 0], [2, np.inf]], bench.size).T
    said = rng.random(words.shape[:3]) < bayes.p_common_cause(
        bayes.log_odds(pair, words, delta[:, None]), gamma[:, None, None]
    )
    yield "Log odds, `exp1`", partial(timed, bayes.log_odds, pair, words)
    yield "Each person's γ and δ, `exp1`", partial(timed, fitting.fit_people, pair, words, said)
    yield "Three clusters, `exp1`", partial(timed, cluster, squared_errors(pair, words, said, [20])[0], 3, rng)
    seen, zapped, answers = models.draw(8 * bench.size, rng)
    yield "Posteriors, `exp2`", partial(timed, models.WORLD.posterior, seen, zapped)
    zaps = partial(bayes.predict_zaps, models.WORLD, posterior=models.WORLD.posterior(seen[:, :10]), answers=answers)
    yield "The paper's choice models, `exp2`", partial(timed, list, map(zaps, PAPER_MODELS))
    yield "Models of one cause, a table each", partial(timed, contingency.predictions, *draw_tables(bench.size).T)
