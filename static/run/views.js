/** The screens that every task shares. */

import { h } from "../shared/dom.js";
import { actions, button, card, config, counter, heading, nextButton, prose, words } from "./page.js";
import { openGuide, pictureOf } from "./tools.js";

/** A pretest question's picture and buttons. @type {(step: Step, respond: Respond, picture?: HTMLElement | false) => HTMLElement} */
export function options(step, respond, picture) {
	const choice = (/** @type {string} */ name) => button(`check_${step.topic}_${name}`, (event) => respond(name, event));
	return h("div", {}, picture, h("div", { class: "options" }, ...step.options.map(choice)));
}

/** @type {(task: Task) => Record<string, MakeView>} */
export const sharedViews = (task) => ({
	guide(step, respond) {
		const element = card();
		/** A later part shows only the pages that differ. @type {number[]} */
		const pages = step.pages ?? [...config.guide.keys()];
		const reached = pages.indexOf(step.page);
		/** Earlier pages can be read again without a request to the server. @param {number} page */
		const turnTo = (page) => {
			const { name, html } = config.guide[pages[page]];
			const next = (/** @type {MouseEvent} */ event) => (page < reached ? turnTo(page + 1) : respond("next", event));
			element.replaceChildren(
				counter(pages.length < config.guide.length ? "page_count_changed" : "page_count", {
					page: page + 1,
					total: pages.length,
				}),
				prose(html),
				pictureOf(task, name),
				actions(page > 0 && button("back", () => turnTo(page - 1)), button("next", next, "primary")),
			);
			element.querySelector("h1")?.setAttribute("tabindex", "-1");
			element.querySelector("h1")?.focus();
		};
		turnTo(reached);
		return { element, scrolls: true };
	},

	check(step, respond) {
		const tries = words(step.tries_left > 1 ? "check_tries" : "check_last_try", step);
		const verdict = step.mistaken
			? [...words("check_wrong"), " ", ...words(`check_${step.topic}_why`), " ", h("b", {}, ...tries)]
			: step.number > 1 && words("check_right");
		const notice =
			verdict && h("p", { class: `notice ${step.mistaken ? "wrong" : "good"}`, id: "verdict" }, ...verdict);
		const title = heading(`check_${step.topic}`);
		if (notice) title.setAttribute("aria-describedby", "verdict");
		return {
			element: card(
				notice,
				h("p", { class: "count" }, ...words("check_count", step), ...(step.mistaken ? [] : [" · ", ...tries])),
				title,
				(task.controls?.[step.control] ?? options)(step, respond),
				config.guide.length > 0 && actions(button("check_reread", () => openGuide(task), "link")),
			),
		};
	},

	block(step, respond) {
		const start = nextButton(respond, "start");
		const element = card(
			counter("block_count", step),
			heading("block_title"),
			task.greeting?.(step.block, step),
			h("p", {}, ...words(step.block > 1 || step.familiar ? "block_note" : "block_first_note")),
			step.ends_practice && h("p", { class: "notice good" }, ...words("block_after_practice")),
			config.pay_note && h("p", { class: "notice" }, ...words(config.pay_note)),
			actions(start),
		);
		element.classList.add("arriving");
		return { element, focus: start };
	},
});
