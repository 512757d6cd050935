"""Plays the game through its screens alone, and notes what it saw and did."""

import json
import random
import re
import secrets
import shutil
from contextlib import suppress
from functools import cached_property
from itertools import cycle, pairwise

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Error

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
COMMENT = 'Très "amusant" 🙂 外星人\n=1+1'
QUICK_START = {"instruction_pages": ["meet"], "pretest_questions": []}
"""Settings for tests of what follows the instructions and the pretest. With one page, the header keeps its buttons."""
_PICKS = {"direction": "B reads the mind of A", "copying": "On most trials", "zapped": "ZZZ"}
_PICKS |= {"sample": "It did not get", "groups": "Yes", "particles": "With the field off"}
_DEVICE_PICKS = {"direction": "A switches on B", "copying": "Most of the time", "zapped": "It stays on"}
_NETWORKS = ["A>B", "C>A", "A>B B>C", "B>A B>C", "A>C B>C", "A>C C>B"]
_FREE_POINT = """([element, another], sides) => {
  if (!element || another) return null;
  const box = element.getBoundingClientRect();
  const moving = document.getAnimations().some((one) => one.effect.target.contains(element));
  const points = sides.map((side) => [box.x + box.width * side, box.y + box.height / 2]);
  const ready = !moving && !element.matches(':disabled, [aria-disabled=true]');
  return ready && points.find((point) => element.contains(document.elementFromPoint(...point)));
}"""
"""A point at which the one element can be pressed at once, if it has one."""
_READY = "#screen[data-step], #screen[data-end]"
_SOON_READY = """(ready) => new Promise((resolve) => {
  const look = () => document.querySelector(ready) && settle([document.querySelector(ready).dataset.step]);
  const [observer, timer] = [new MutationObserver(look), setTimeout(() => settle(null), 2000)];
  const settle = (found) => [observer.disconnect(), clearTimeout(timer), resolve(found)];
  observer.observe(document, {subtree: true, attributeFilter: ['data-step', 'data-end']});
  look();
})"""
"""The step, in a list, if one comes soon."""
_HAS_FOCUS = "(all) => all.length === 1 && all[0] === document.activeElement"
_AUDIT = """async () => {
  const lesser = axe._audit.rules.filter((rule) => ['minor', 'moderate'].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map((rule) => [rule.id, {enabled: false}]));
  const {violations} = await axe.run({rules, resultTypes: ['violations'], reporter: 'no-passes', selectors: false});
  return [violations.map((one) => [one.impact, one.id, one.nodes[0].html]), document.documentElement.scrollWidth];
}"""
"""A rule's findings all have its own impact, so the lesser rules could not fail a test and are not run."""


def launch(playwright, *flags):
    """The headless shell comes first. It is Chromium without the toolbars, which cost a second for each profile."""
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=["--disable-quic", *flags])


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    violations, width = page.evaluate(_AUDIT)
    serious = [found for impact, *found in violations if impact in ("serious", "critical")]
    assert serious == [], (page.url, serious)
    assert width <= page.viewport_size["width"], page.url


def counting(page):
    """The size of each body that arrives, after any decompression. One that is cached counts once."""
    sizes, session = [], page.context.new_cdp_session(page)
    session.send("Network.enable")
    urls, by_url = {}, {}
    session.on("Network.requestWillBeSent", lambda event: urls.update({event["requestId"]: event["request"]}))

    def received(event):
        request = urls.get(event["requestId"], {})
        key = request["url"] if request.get("method") == "GET" else event["requestId"]
        if by_url.setdefault(key, event["requestId"]) == event["requestId"]:
            sizes.append(event["dataLength"])

    session.on("Network.dataReceived", received)
    return sizes, session


def middle(target):
    """The middle of an element, in the window's coordinates."""
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Finger:
    """Real touches, which the browser itself turns into taps, drags and scrolls."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def _send(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def tap(self, point):
        self._send("touchStart", point)
        self._send("touchEnd")

    def swipe(self, *points):
        self._send("touchStart", points[0])
        for (x, y), (to_x, to_y) in pairwise(points):
            for i in range(1, 9):
                self._send("touchMove", (x + (to_x - x) * i / 8, y + (to_y - y) * i / 8))
        self.page.wait_for_timeout(150)  # A finger that rests before it lifts does not fling the page.
        self._send("touchEnd")


class Player:
    def __init__(self, page, by="mouse", seed=0):
        self.page, self.by, self.random = page, by, random.Random(seed)
        self.saw, self.did = {}, {}
        self._sides = cycle([0.2, 0.8])

    @cached_property
    def settings(self):
        return json.loads(self.page.locator("#config").text_content())["settings"]

    @property
    def on_device(self):
        return self.settings.get("mechanism") == "noisy-or"

    def press(self, target):
        """The same spot or key twice in a row would be a double press, which the page makes wait or ignores."""
        if self.by != "keyboard":
            return self._point_at(target, next(self._sides))
        target.wait_for()
        self.page.keyboard.press("Shift")
        for _ in range(60):
            if target.evaluate_all(_HAS_FOCUS):
                return self.page.keyboard.press("Space" if target.get_attribute("type") == "checkbox" else "Enter")
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def _point_at(self, target, side):
        """Playwright's own press waits and scrolls until it can be made, but is slow when there is no need to.

        `evaluate_all` takes a third of the messages that `evaluate` does.
        """
        if point := target.evaluate_all(_FREE_POINT, [side, 1 - side]):
            return (self.page.touchscreen.tap if self.by == "touch" else self.page.mouse.click)(*point)
        box = target.bounding_box()
        position = {"x": box["width"] * side, "y": box["height"] / 2}
        return (target.tap if self.by == "touch" else target.click)(position=position)

    def button(self, name):
        self.press(self.page.locator("main").get_by_role("button", name=name))

    def consent(self, url=None):
        if url:
            self.page.goto(url)
        self.page.wait_for_selector("form button:enabled")
        self.button("I agree")
        self.page.wait_for_url("**/run/*")
        return self

    def enter(self, server):
        """Joins the study `s` by the request that the consent page makes, for tests of what follows that page."""
        reply = self.page.request.post(f"{server.url}/s/s", data={"token": secrets.token_urlsafe(18)})
        assert reply.ok, reply.text()
        self.page.goto(server.url + reply.json()["url"])
        return self

    def step(self):
        """Waits for a step that can be answered, and gives its name, or None at the end.

        Playwright's own wait outlasts a change of page, but it asks again and again.
        """
        with suppress(Error):
            if found := self.page.evaluate(_SOON_READY, _READY):
                return found[0]
        return self.page.locator(_READY).get_attribute("data-step")

    def balloons(self):
        """The aliens' words, or the labels of the lights."""
        return self.page.locator("main .balloon, main .readout").all_inner_texts()

    def in_words(self, network):
        phrase = "{0} switches on {2}." if self.on_device else "{2} reads {0}."
        return "No arrows." if network == "none" else " ".join(phrase.format(*link) for link in network.split())

    def draw(self, *links):
        for link in links:
            for node in link.split(">"):
                self.button(f"{'Light' if self.on_device else 'Alien'} {node}")

    def drawn(self):
        chips = self.page.locator("main .links button:not(.none)").all_inner_texts()
        return [f"{text[0]}>{text[-1]}" if "→" in text else f"{text[-1]}>{text[0]}" for text in chips]

    def give(self, answer):
        """Picks a network, or draws or ticks and submits."""
        if self.settings["answer"] == "pick":
            return self.press(self.page.get_by_role("button", name=self.in_words(answer), exact=True))
        if self.settings["answer"] == "draw":
            # Drawing an arrow again removes it.
            kept = self.drawn()
            self.draw(*[link for link in kept if link not in answer], *[x for x in answer.split() if x not in kept])
        else:
            for network in answer.split("|"):
                self.press(self.page.get_by_role("checkbox", name=self.in_words(network), exact=True))
        return self.button("Submit")

    def test(self, test):
        if self.settings["tests"] == "one":
            return self.button(f"Fix {test} on" if self.on_device else f"Zap {test}")
        for light, off in re.findall("([A-E])(=0)?", test):
            self.button(f"Light {light}: Free")
            if off:
                self.button(f"Light {light}: Fixed on")
        return self.button("Run with nothing fixed" if test == "none" else "Run the test")

    def _some_test(self):
        letters = self.page.locator("main .targets button").evaluate_all("all => all.map(x => x.value)")
        if self.settings["tests"] == "one":
            return self.random.choice(letters)
        return " ".join(x + self.random.choice(["", "=0"]) for x in letters if self.random.random() < 0.4) or "none"

    def _some_answer(self):
        offered = self.page.locator("main button.tile, main .tile input").evaluate_all("all => all.map(x => x.value)")
        if self.settings["candidates"] != "paper" and not offered:
            order = self.random.sample("ABCDE"[: self.settings["nodes"]], self.settings["nodes"])
            return " ".join(sorted(map(">".join, pairwise(order))))
        names = _NETWORKS if self.settings["candidates"] == "paper" else offered
        return "|".join(sorted(self.random.sample(names, 2 if self.settings["answer"] == "grid" else 1)))

    def answer(self, name=None):
        name = name or self.step()
        part = name.rpartition(".")[2]
        if name.startswith("check."):
            self._pass_check(part)
        elif name == "survey":
            self.page.get_by_label("How old").fill("34")
            self.page.get_by_label("gender").select_option("Non-binary")
            self.page.get_by_label("How did you go").fill(COMMENT)
            self.button("Finish")
        elif name.startswith("guide.") or part == "feedback":
            self.saw[name] = self.page.locator("main").text_content()
            self.button("Next")
        elif part in ("rating", "confidence"):
            self._rate(name)
        elif part == "start":
            self.button("Start")
        elif part.startswith("zap"):
            self.did[name] = self._some_test()
            self.test(self.did[name])
        elif part.startswith(("first", "after", "final")):
            self.did[name] = self._some_answer()
            self.give(self.did[name])
        else:
            self._answer_trial(name)
        return name

    def _rate(self, name):
        self.saw[name] = self.page.locator("main .groups p").all_inner_texts()
        slider = self.page.get_by_role("slider")
        if self.by == "keyboard":
            slider.press(self.random.choice(["Home", "End", "ArrowLeft", "PageUp"]))
        else:
            (slider.tap if self.by == "touch" else slider.click)(position={"x": self.random.uniform(1, 300), "y": 20})
        self.did[name] = self.page.locator("main output").inner_text()
        self.button("Submit")

    def _answer_trial(self, name):
        self.saw[name] = self.balloons() or self.page.locator("main .case b").all_inner_texts()
        if self.page.locator("main .pair button").count():
            label, self.did[name] = self.random.choice(
                [("The outer aliens", "B>A B>C"), ("The middle alien", "A>B C>B")]
            )
            self.button(label)
        else:
            self.button("Next")

    def _pass_check(self, topic):
        if topic in _PICKS:
            self.button((_DEVICE_PICKS if self.on_device else _PICKS)[topic])
        elif topic == "pair":
            self.button("B reads A. B reads C")
        else:
            other = "C" if self.settings["nodes"] > 2 else "B"
            if topic == "zap":
                self.test(f"A {other}=0" if self.settings["tests"] == "any" else other)
            else:
                self.give(f"A>B|{other}>A" if topic == "grid" else f"{other}>A")

    def play(self, until=None, before_each=None):
        while (name := self.step()) not in (None, until):
            if before_each:
                before_each(name)
            self.answer(name)
        return self

    def code(self):
        return self.page.locator(".code").inner_text()
