/** The rating: a slider with its value above it, and the meaning of its ends below. */

import { card, counter, loadStyles, plain, submitButton, words } from "alienminds/run/page.js";
import { loadSliderStyles } from "alienminds/run/slider.js";
import { draftOf } from "alienminds/run/storage.js";
import { h } from "alienminds/shared/dom.js";
import { endLabels, ratingHint, ratingLine } from "./rating_parts.js";

await Promise.all([loadSliderStyles(), loadStyles(new URL("ratings.css", import.meta.url))]);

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
