/** Experiment 1: one trial at a time, and two buttons. */

import { blockAndTrial, countLine, greeting, pick, pictures } from "alienminds/plugins/networks/common.js";
import { describeNetwork, describeTrial, stage } from "alienminds/plugins/networks/stage.js";
import { card, config, heading, words } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";

/** @type {string[]} */
const networks = config.settings.networks;
const LABELS = ["choice_outer", "choice_middle"];

/** @type {(make: (network: string, i: number) => HTMLElement) => HTMLElement} */
const pair = (make) => h("div", { class: "pair" }, ...networks.map(make));

/** @type {(network: string, respond: Respond, ...content: (Node | string)[]) => HTMLElement} */
const choiceButton = (network, respond, ...content) =>
	h("button", { type: "button", value: network, click: (event) => respond(network, event) }, ...content);

/** @type {MakeView} */
function choice({ block }, respond) {
	const scene = stage({ block, withTrial: true });
	const count = countLine(block);
	const element = card(
		count,
		heading("choice_question"),
		scene.element,
		pair((network, i) =>
			choiceButton(network, respond, stage({ block, network }).picture, h("span", {}, ...words(LABELS[i]))),
		),
		h("p", { class: "hint keys" }, ...words("choice_keys")),
	);
	document.onkeydown = (event) => {
		// On some keyboards the keys marked 1 and 2 give other characters unless Shift is held.
		const network = networks[[1, 2].findIndex((digit) => event.key === `${digit}` || event.code === `Digit${digit}`)];
		const busy = event.repeat || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
		if (network && element.isConnected && !busy && !document.querySelector("dialog")) respond(network, event);
	};
	return {
		element,
		stimulus: {
			gap: config.settings.gap_ms,
			continues: (step) => step.kind === "choice" && step.block === block,
			hide: () => scene.showTrial(),
			show({ trial, words: observations }) {
				scene.showTrial(observations);
				count.replaceChildren(...blockAndTrial(block, trial, config.settings.trials));
				return [
					...words("trial_count", { trial, total: config.settings.trials }),
					". ",
					...describeTrial(observations),
				];
			},
		},
	};
}

const choose = () =>
	pair((network, i) => h("figure", {}, stage({ network }).picture, h("figcaption", {}, ...words(LABELS[i]))));

/** @type {Task} */
export const task = {
	views: { choice },
	controls: {
		pick,
		pair: (_, respond) =>
			pair((network) => choiceButton(network, respond, stage({ network }).picture, describeNetwork(network))),
	},
	picture: (page) => (pictures[page] ?? choose)(),
	greeting,
};
