/** The screens of the network task: trials, interventions, answers, confidence and feedback. */

import { actions, card, config, heading, nextButton, submitButton, words } from "alienminds/run/page.js";
import { draftOf, keep } from "alienminds/run/storage.js";
import { h } from "alienminds/shared/dom.js";
import { look } from "look";
import { blockAndTrial, countLine, greeting, latestAnswer, pick, pictures } from "./common.js";
import { candidatesInView, historyRow, withPanels } from "./panels.js";
import * as singleIntervention from "./single_intervention.js";
import { describeTrial, stage } from "./stage.js";
import { sheet } from "./tiles.js";

const ZAP_MS = 450;
const { settings } = config;
const draws = settings.answer === "draw";
const total = settings.trials + settings.zapped_trials;
const [{ interventionControl }, answerModule, confidenceModule, stopping] = await Promise.all([
	settings.tests === "any" ? import("./free_intervention.js") : singleIntervention,
	draws ? import("./drawing.js") : import("./choosing.js"),
	settings.confidence ? import("./confidence.js") : undefined,
	settings.may_stop ? import("./stopping.js") : undefined,
]);

/** @type {MakeView} */
function trial(first, respond) {
	const { block, nodes, history } = first;
	const { zapped } = history.at(-1);
	const scene = stage({ block, nodes, withTrial: true, withIntervention: Boolean(zapped) }).showTrial([], zapped);
	const where = countLine(block);
	const next = nextButton(respond, "next_trial");
	const title = zapped ? heading("zapped_title", { alien: zapped }) : heading("watch_title");
	const note = zapped && settings.yoked && h("p", { class: "hint" }, ...words("yoked_note"));
	const main = card(where, title, note, scene.element, actions(next));
	const element = withPanels(main, { ...first, history: history.slice(0, -1) }, candidatesInView(first));
	return {
		element,
		focus: next,
		stimulus: {
			gap: settings.gap_ms,
			continues: (step) => step.kind === "trial" && step.block === block && step.history.at(-1).zapped === zapped,
			hide: () => scene.showTrial([], zapped),
			show(step) {
				const observations = step.history.at(-1).words;
				scene.showTrial(observations, zapped);
				where.replaceChildren(...blockAndTrial(block, step.trial, total));
				const rows = step.history.map((/** @type {Trial} */ seen, /** @type {number} */ i) =>
					historyRow(seen, i, nodes),
				);
				element.querySelector("tbody")?.replaceChildren(...rows);
				const chosen = note ? `${title.textContent}. ${note.textContent} ` : "";
				const number = words("trial_count", { trial: step.trial, total });
				return [...number, ". ", chosen, ...describeTrial(observations, zapped, nodes)];
			},
		},
	};
}

/** @type {MakeView} */
function zap(step, respond) {
	const main = card(
		countLine(step.block, step.trial, total),
		heading("zap_title"),
		interventionControl(step, respond, draftOf(step)),
		...(stopping?.stopControl(step, respond) ?? []),
	);
	return { element: withPanels(main, step, candidatesInView(step)), linger: settings.tests === "any" ? 0 : ZAP_MS };
}

/** @type {(step: Step, respond: Respond, previous?: string, trial?: Trial) => HTMLElement} */
function answerControl(step, respond, previous, trial) {
	const { nodes, candidates = settings.networks } = step;
	const draft = draftOf(step);
	const withSubmit = (/** @type {Control} */ { element, answer }) =>
		h("div", {}, element, submitButton("submit", answer, respond));
	if ("drawing" in answerModule) return withSubmit(answerModule.drawing(step, candidates, { draft, previous, trial }));
	if (settings.answer === "pick") return answerModule.picker(candidates, nodes, respond);
	return withSubmit(answerModule.grid(candidates, nodes, draft));
}

/** @type {MakeView} */
function answer(step, respond) {
	const { block, seq } = step;
	const answersRepeat = settings.answers === "after_each";
	/** @type {Respond} */
	const respondAndRemember = (given, event) => {
		const taken = respond(given, event);
		if (taken && (answersRepeat || settings.confidence)) keep("answer", { block, seq, given });
		return taken;
	};
	// With no list of trials, the newest one stays in view: under the arrows that are drawn, or as a list of one.
	const underDrawing = !settings.history && look.showsTrialUnderDrawing && draws;
	const previous = answersRepeat && latestAnswer().block === block ? latestAnswer().given : "";
	const control = answerControl(step, respondAndRemember, previous, underDrawing ? step.history.at(-1) : undefined);
	const listing = settings.history || (step.history.length > 0 && !underDrawing);
	const main = card(countLine(block), heading(`${step.which}_title`), control);
	return { element: withPanels(main, step, draws ? candidatesInView(step) : undefined, listing) };
}

/** The study's candidates, or examples where each block has its own. */
const examples = () => sheet(settings.networks ?? ["A>B", "B>A"]);

const watchedTest = () =>
	stage({ withTrial: true, withIntervention: true }).showTrial(singleIntervention.trialWithoutLinks("B"), "B").element;

/** @type {typeof pictures} */
const ownPictures = {
	draw: () =>
		"drawing" in answerModule
			? answerModule.drawing({}, settings.candidates === "paper" ? settings.networks : null).element
			: examples(),
	grid: examples,
	pick: examples,
	zapper: () => interventionControl({}),
	zapper_each: () => interventionControl({}),
	yoked: watchedTest,
	scripted: watchedTest,
	plan: () => greeting(0),
};

/** @type {Task} */
export const task = {
	views: { trial, answer, zap, ...confidenceModule?.views },
	laterViews: settings.feedback ? { feedback: new URL("./feedback.js", import.meta.url) } : {},
	controls: { pick, network: answerControl, zap: (step, respond) => interventionControl(step, respond, draftOf(step)) },
	picture: (page) => (pictures[page] ?? ownPictures[page])?.() ?? h("div"),
	greeting,
	sheets: settings.networks ? { sheet: examples } : {},
};
