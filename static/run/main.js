/** Shows the session's current step, times the answer, and moves on. It knows no experiment's order. */

import { find, h } from "../shared/dom.js";
import { ending } from "./ending.js";
import { noteShown, stopMonitoring } from "./monitor.js";
import { config, speak, words } from "./page.js";
import { Session } from "./session.js";
import { forget } from "./storage.js";
import { installTools } from "./tools.js";
import { sharedViews } from "./views.js";

const DOUBLE_CLICK_MS = 500;
const FASTEST_JUDGEMENT_MS = 200;

/** @type {{task: Task}} */
const { task } = await import(`./tasks/${config.task}.js`);
const views = { ...sharedViews(task), ...task.views };
const screen = find("#screen");
const progress = /** @type {HTMLProgressElement} */ (find("#progress"));
const session = new Session(refresh);

/** @type {View | undefined} */
let view;
/** What is on the screen, or on its way there. @type {Step | End | undefined} */
let current;
/** The step that can be answered, and the time of the frame that showed it. @type {{step: Step, at: number} | undefined} */
let onset;
let pressedAt = -Infinity;
/** When the latest single or double click began. */
let clickedAt = -Infinity;
let notice = "";
let waitTimer = 0;

/** @type {Respond} */
function respond(answer, event) {
  const { detail, pointerType } = /** @type {PointerEvent} */ (event);
  if (!onset || onset.step !== session.step || event.timeStamp < onset.at) return false;
  const { step, at } = onset;
  const device = detail ? pointerType || "mouse" : "keyboard";
  const input = event.isTrusted ? device : "script";
  onset = undefined;
  pressedAt = event.timeStamp;
  delete screen.dataset.step;
  view?.stimulus?.hide();
  session.answer({ seq: step.seq, step: step.step, answer, rt_ms: Math.round((pressedAt - at) * 10) / 10, input });
  notice = "";
  refresh();
  return true;
}

/** @param {string} [message] The key of a text that stays until the next answer. */
function refresh(message) {
  notice = message || notice;
  const next = session.end && !session.unsaved ? session.end : session.step;
  clearTimeout(waitTimer);
  setStatus(session.trouble || notice);
  if (!next) {
    current = onset = undefined;
    waitTimer = setTimeout(() => setStatus(session.trouble || "saving"), 700);
  } else if (next !== current) {
    current = next;
    onset = undefined;
    if ("outcome" in next) finish(/** @type {End} */ (next));
    else show(next);
  }
}

/** @param {string} key */
function setStatus(key) {
  const status = find("#status");
  if (status.dataset.key !== key) status.replaceChildren(...(key ? words(key) : []));
  status.dataset.key = key;
}

/** Resolves inside the frame callback of the first frame from `time` on. @param {number} time @returns {Promise<number>} */
async function frameAfter(time) {
  const wait = time - performance.now();
  if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
  return new Promise(requestAnimationFrame);
}

/** @param {Step} step */
async function show(step) {
  let at = 0;
  if (!view?.stimulus?.continues(step)) {
    at = await frameAfter(pressedAt + (view?.linger ?? 0));
    if (current !== step) return;
    mount(views[step.kind](step, respond));
  }
  if (view?.stimulus) {
    view.stimulus.hide();
    at = await frameAfter(pressedAt + config.settings.gap_ms);
    if (current !== step) return;
    speak(...view.stimulus.show(step));
  }
  onset = { step, at };
  screen.dataset.step = step.step;
  progress.value = step.progress;
  noteShown(step.seq);
}

/** @param {View} next */
function mount(next) {
  view = next;
  delete screen.dataset.step;
  screen.replaceChildren(next.element);
  const title = screen.querySelector("h1") ?? h("h1");
  title.tabIndex = -1;
  (next.focus ?? title).focus({ preventScroll: true });
  // With the focus on a button, a screen reader would skip the text before it.
  const skipped = next.focus && !next.stimulus ? [...screen.querySelectorAll("h1, p, figcaption, span.unseen")] : [];
  speak(...skipped.map((part) => `${part.textContent} `));
  scrollTo(0, 0);
}

/** @param {End} end */
function finish(end) {
  if (screen.dataset.end === end.outcome) return;
  screen.dataset.end = end.outcome;
  stopMonitoring();
  if (end.outcome === "finished") progress.value = 1;
  find("#tools").replaceChildren();
  // In a lab the next person sees this screen, and must not be able to erase the last.
  find("#withdraw").hidden = end.outcome === "withdrawn" || Boolean(end.lab_url);
  for (const key of ["draft", "answer"]) forget(key);
  mount(ending(end));
}

// The second half of a double click would land on whatever came next. It could be an answer only if a new
// stimulus has been up long enough to judge.
screen.addEventListener(
  "click",
  (event) => {
    const judged = view?.stimulus && onset && event.timeStamp - onset.at > FASTEST_JUDGEMENT_MS;
    if (event.detail < 2) clickedAt = event.timeStamp;
    if (event.detail < 2 || clickedAt > pressedAt || event.timeStamp - pressedAt > DOUBLE_CLICK_MS || judged) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
// A held key would click its button again and again.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});
// Another tab may have moved the run on, and Back can bring a frozen page to life.
addEventListener("focus", () => session.end || session.send());
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("beforeunload", (event) => session.trouble && session.unsaved && event.preventDefault());

installTools(task, (state) => session.abandon(state));
refresh();
if (session.unsaved) session.send();
