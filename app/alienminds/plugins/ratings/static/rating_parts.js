/** The parts of a rating screen, whether it has one slider or several. `ends` names the texts of the two ends. */

import { plain, words } from "alienminds/run/page.js";
import { slider } from "alienminds/run/slider.js";
import { h } from "alienminds/shared/dom.js";

/**
 * A slider, and the element that shows its value.
 * @param {string} name What a screen reader says before the meaning of the ends.
 * @param {string} ends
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
