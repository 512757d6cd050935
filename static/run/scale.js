/** A rating from 0 to 100: a slider with its value above it, and the meaning of its ends below. */

import { h } from "../shared/dom.js";
import { card, counter, plain, submitButton, words } from "./page.js";
import { loadSliderStyles, slider } from "./slider.js";
import { draftOf } from "./storage.js";

await loadSliderStyles();

/**
 * A slider, and the element that shows its value.
 * @param {string} name What a screen reader says before the meaning of the ends.
 * @param {string} ends Names the texts of the two ends.
 * @param {number | undefined} value
 * @param {(value: number | undefined) => void} onChange
 */
export function ratingLine(name, ends, value, onChange) {
	const label = `${name} 0: ${plain(`low_${ends}`)}. 100: ${plain(`high_${ends}`)}.`;
	return slider(label, plain("rating_none"), value, onChange);
}

/** @param {string} ends */
export function endLabels(ends) {
	const labels = [h("span", {}, "0: ", ...words(`low_${ends}`)), h("span", {}, "100: ", ...words(`high_${ends}`))];
	return h("div", { class: "ends" }, ...labels);
}

export const ratingHint = () => h("p", { class: "hint", role: "status" }, ...words("rating_hint"));

/** @typedef {{question: string, ends: string}} ScaleTexts The keys of the question's text, and of those of the two ends. */

/** @param {ScaleTexts} scaleTexts @param {Draft} [draft] */
export function scale({ question, ends }, draft) {
	/** @type {number | undefined} */
	let value = draft?.kept;
	const hint = ratingHint();
	const { input, shown } = ratingLine(plain(question), ends, value, (chosen) => {
		value = chosen;
		draft?.keep(value);
	});
	return {
		element: h("div", { class: "scale" }, shown, input, endLabels(ends), hint),
		answer() {
			if (value === undefined) hint.replaceChildren(...words("rating_empty"));
			return value;
		},
	};
}

/**
 * A block's rating screen. `shown` gives what stands between its counter and the scale, starting with its heading.
 * @type {(scaleTexts: ScaleTexts, shown: (step: Step) => (HTMLElement | null)[]) => MakeView}
 */
export const rating = (scaleTexts, shown) => (step, respond) => {
	const control = scale(scaleTexts, draftOf(step));
	return {
		element: card(
			counter("block_count", step),
			...shown(step),
			control.element,
			submitButton("rating_submit", control.answer, respond),
		),
	};
};
