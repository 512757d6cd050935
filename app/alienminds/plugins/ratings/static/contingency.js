/** Cases with and without the cause, one at a time or in one picture. */

import { actions, card, config, counter, heading, nextButton, words } from "alienminds/run/page.js";
import { rating, scale } from "alienminds/run/scale.js";
import { options } from "alienminds/run/views.js";
import { h, svg } from "alienminds/shared/dom.js";
import { causeSign, causeWords, groups, sign } from "./signs.js";

const DROP = "M0-21C6-11 15-3 15 7A15 15 0 0 1-15 7C-15-3-6-11 0-21z";
const { framing, question } = config.settings;
const scaleTexts = { question: `question_${framing}_${question}`, ends: question };

/** @param {boolean} present */
const effectSign = (present) =>
	present
		? sign(
				"",
				svg("circle", { r: 22, class: "lit" }),
				svg("path", { d: "M0-16 4-4 16 0 4 4 0 16-4 4-16 0-4-4z", class: "dark" }),
			)
		: sign("", svg("circle", { r: 20.5, class: "outline" }));

/** @param {boolean} present */
const effectWords = (present) => words(present ? "effect_present" : "effect_absent");

/** @type {(cause: boolean, effect: boolean, block: number) => HTMLElement[]} */
const halves = (cause, effect, block) => [
	h("div", {}, causeSign(DROP, cause, block), h("b", {}, ...causeWords(cause))),
	h("div", {}, effectSign(effect), h("b", {}, ...effectWords(effect))),
];

/** @type {(...parts: HTMLElement[]) => HTMLElement} */
const oneCase = (...parts) => h("div", { class: "exhibit pair groups case" }, ...parts);

/** @param {number[]} counts */
const summary = ([a, b, c, d]) =>
	groups((present) => {
		const [count, total] = present ? [a, a + b] : [c, c + d];
		const marks = Array.from({ length: total }, (_, i) => effectSign(i < count));
		const kind = Math.max(a + b, c + d) > 20 ? "marks many" : "marks";
		return [h("div", { class: kind }, ...marks), h("p", {}, ...words("group_count", { count, total }))];
	});

/** @type {MakeView} */
function cases({ block }, respond) {
	const where = counter("block_count", { block });
	const shown = oneCase();
	const next = nextButton(respond);
	return {
		element: card(where, heading("case_title"), shown, actions(next)),
		focus: next,
		stimulus: {
			gap: config.settings.gap_ms,
			continues: (step) => step.kind === "case" && step.block === block,
			hide: () => shown.replaceChildren(h("div"), h("div")),
			show(step) {
				shown.replaceChildren(...halves(step.cause, step.effect, block));
				where.replaceChildren(...words("block_count", step), " · ", ...words("case_count", step));
				return [...words("case_count", step), ". ", ...causeWords(step.cause), ". ", ...effectWords(step.effect)];
			},
		},
	};
}

/** @type {Record<string, () => HTMLElement>} */
const pictures = {
	story: () => oneCase(...[true, false].map((lit) => h("div", {}, effectSign(lit), h("b", {}, ...effectWords(lit))))),
	one_at_a_time: () => oneCase(...halves(true, false, 0)),
	summary: () => summary([3, 2, 2, 3]),
};

/** @type {Task} */
export const task = {
	views: {
		case: cases,
		rating: rating(scaleTexts, ({ counts }) => [heading(scaleTexts.question), counts && summary(counts)]),
	},
	controls: {
		pick: (step, respond) => options(step, respond, step.topic === "sample" && oneCase(...halves(false, true, 0))),
	},
	picture: (page) => pictures[page]?.() ?? scale(scaleTexts).element,
	greeting: (block) => h("div", {}, causeSign(DROP, true, block, "greeting")),
};
