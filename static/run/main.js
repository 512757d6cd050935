/** Shows the current step, times the answer, and moves on. The server decides the order of the steps. */

import { find, h, pause } from "../shared/dom.js";
import { fit } from "./fit.js";
import { noteShown, stopMonitoring } from "./monitor.js";
import { config, speak, words } from "./page.js";
import { postWithRetry } from "./post.js";
import { ignoreRepeats, laterPresses, notePress } from "./presses.js";
import { Session } from "./session.js";
import { forget } from "./storage.js";
import { askToWithdraw, showTools } from "./tools.js";
import { sharedViews } from "./views.js";

const DOUBLE_PRESS_MS = 650;
const FASTEST_JUDGEMENT_MS = 200;

// Without its styles a screen would still take answers, with its buttons in the wrong places.
for (const link of document.querySelectorAll("link")) {
	if (link.rel === "stylesheet" && !link.sheet?.cssRules.length) throw new Error(`${link.href} did not load.`);
}

/** @type {{task: Task}} */
let { task } = await import(config.script);
const setups = config.setup ? await import("./setups.js") : undefined;
const images = Object.keys(config.images).length ? await import("./images.js") : undefined;
const screen = find("#screen");
const stalled = find("#stalled");
const progress = /** @type {HTMLProgressElement} */ (find("#progress"));
const session = new Session(refresh);
/** These screens come last, so the first trial does not wait for their scripts. */
const [SURVEY, ENDING] = ["survey.js", "ending.js"].map((file) => new URL(file, import.meta.url));
/** @type {Record<string, Promise<any>>} */
const modules = {};

/** @type {View | undefined} */
let view;
/** What is on the screen, or on its way there. @type {Step | End | undefined} */
let current;
/** The step that can be answered, and the time of the frame that showed it. @type {{step: Step, at: number} | undefined} */
let onset;
let pressedAt = -Infinity;
/** @type {Element | null} */
let focused = null;
let notice = "";
let waitTimer = 0;

/** @type {Respond} */
function respond(answer, event) {
	if (!onset || onset.step !== session.step || event.timeStamp < onset.at) return false;
	const { step, at } = onset;
	const input = notePress(event);
	onset = undefined;
	pressedAt = event.timeStamp;
	view?.stimulus?.hide();
	const rt_ms = Math.round((pressedAt - at) * 10) / 10;
	notice = session.answer({ seq: step.seq, step: step.step, answer, rt_ms, input }) ? "" : "caught_up";
	refresh();
	if (step.block && step.kind !== "block") [SURVEY, ENDING, ...Object.values(task.laterViews ?? {})].map(loadAhead);
	return true;
}

/** @param {string} [message] The key of a text that stays until the next answer. */
function refresh(message) {
	notice = message || notice;
	const next = session.end && !session.unsaved ? session.end : session.step;
	clearTimeout(waitTimer);
	setStatus(session.trouble || notice);
	if (!next) waitTimer = setTimeout(() => setStatus(session.trouble || "saving"), 700);
	if (next === current || (next?.outcome && next.outcome === current?.outcome)) return;
	current = next;
	onset = undefined;
	delete screen.dataset.step;
	// A screen that is over must not be changed, as it would then show an answer that was not given.
	// Only a run of trials stays live, so that the focus stays on its button.
	if (!next || "outcome" in next || !view?.stimulus?.continues(next)) freeze();
	if (next && "outcome" in next) finish(/** @type {End} */ (next)).catch(offerReload);
	else if (next) show(next).catch((error) => session.end || offerReload(error));
}

function freeze() {
	if (!view || screen.inert) return;
	focused = document.activeElement;
	screen.inert = true;
}

/** Offers a reload in place of a step that cannot be drawn. @param {unknown} error */
function offerReload(error) {
	mount({ element: stalled });
	throw error;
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
	if (wait > 0) await pause(wait);
	return new Promise(requestAnimationFrame);
}

/** @param {URL} url */
function load({ href }) {
	// A browser remembers that a module failed. So the second try waits for the server, and has another address.
	modules[href] ??= import(href).catch(async () => {
		await postWithRetry(`${config.url}/events`, () => ({ events: [] }));
		return import(`${href}?again`);
	});
	return modules[href];
}

/** A failure is dealt with when the module is needed. @param {URL} url */
const loadAhead = (url) => load(url).catch(() => undefined);

/** @param {Step} step */
async function prepare(step) {
	const clear = () => {
		if (session.end) return;
		view = undefined;
		screen.replaceChildren();
	};
	const next = (await setups?.taskFor(step, clear)) ?? task;
	if (next !== task && !session.end) showTools(next);
	task = next;
	// Block numbers begin again in each part, so an answer must not outlast its block.
	if (step.kind === "block") forget("answer");
	await images?.readyFor(step, setStatus);
	Object.assign(config.text, step.added_text);
	const later = { survey: SURVEY, ...task.laterViews }[step.kind];
	return (later ? await load(later) : { ...sharedViews(task), ...task.views })[step.kind];
}

/** @param {Step} step */
async function show(step) {
	const continues = view?.stimulus?.continues(step);
	let at = 0;
	if (!continues) {
		const make = await prepare(step);
		at = await frameAfter(pressedAt + (view?.linger ?? 0));
		if (current !== step) return;
		mount(make(step, respond));
	} else if (screen.inert) {
		screen.inert = false;
		if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
	}
	if (view?.stimulus) {
		view.stimulus.hide();
		at = await frameAfter(pressedAt + view.stimulus.gap);
		if (current !== step) return;
		speak(...view.stimulus.show(step));
	}
	// In a run of trials, the same press counts as the next answer once there has been time to judge. A third
	// press counts however soon it comes, because the data must show that someone is pressing without looking.
	const judged = at - pressedAt + FASTEST_JUDGEMENT_MS;
	if (!continues) ignoreRepeats(Math.max(DOUBLE_PRESS_MS, judged));
	else ignoreRepeats(laterPresses ? 0 : Math.min(DOUBLE_PRESS_MS, judged));
	onset = { step, at };
	screen.dataset.step = step.step;
	progress.value = step.progress;
	noteShown(step.seq);
	if (session.holds("survey")) loadAhead(SURVEY);
}

/** @param {View} next */
function mount(next) {
	view = next;
	screen.inert = false;
	screen.classList.toggle("fitted", !next.scrolls);
	screen.replaceChildren(next.element);
	fit();
	const title = screen.querySelector("h1") ?? h("h1");
	title.tabIndex = -1;
	(next.focus ?? title).focus({ preventScroll: true });
	// With the focus on a button, a screen reader would skip the text before it.
	const skipped = next.focus && !next.stimulus ? [...screen.querySelectorAll("h1, p, figcaption, span.unseen")] : [];
	speak(...skipped.map((part) => `${part.textContent} `));
	scrollTo(0, 0);
}

/** @param {End} end */
async function finish(end) {
	stopMonitoring();
	const { ending } = await load(ENDING);
	if (current !== end) return;
	screen.dataset.end = end.outcome;
	if (end.outcome === "finished") progress.value = 1;
	find("#tools").replaceChildren();
	// In a lab the next person sees this screen, and must not be able to erase the last.
	find("#withdraw").hidden = end.outcome === "withdrawn" || Boolean(end.lab_url);
	for (const key of ["draft", "answer"]) forget(key);
	Object.assign(config.text, end.added_text);
	mount(ending(end));
	ignoreRepeats(DOUBLE_PRESS_MS);
}

// Another tab may have moved the run on, and the Back button can restore a page that is out of date.
addEventListener("focus", () => session.end || session.send());
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("beforeunload", (event) => session.trouble && session.unsaved && event.preventDefault());
// Following the link could drop the tab's history entry, which holds the outbox where storage is blocked.
find("#stalled a").addEventListener("click", (event) => {
	event.preventDefault();
	location.reload();
});

showTools(task);
find("#withdraw").addEventListener("click", () => askToWithdraw((state) => session.abandon(state)));
refresh();
if (session.unsaved) session.send();
// Someone who declines in one tab, after agreeing in another, is sent here.
if (location.hash === "#withdraw") {
	history.replaceState(history.state, "", config.url);
	if (!find("#withdraw").hidden) find("#withdraw").click();
}
