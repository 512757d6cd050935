/** The screens of both tasks, given the picture of a problem. */

import { heading, loadStyles } from "alienminds/run/page.js";
import { options } from "alienminds/run/views.js";

// A plain import would keep the style sheet waiting until the scale had loaded.
const [{ rating, scale }] = await Promise.all([
	import("alienminds/run/scale.js"),
	loadStyles(new URL("coincidences.css", import.meta.url)),
]);

const scaleTexts = { question: "question_rating", ends: "rating" };

/**
 * @param {(evidence: number[]) => HTMLElement} draw
 * @param {number[]} example An ordinary problem, for the instructions.
 * @param {boolean} isInThePretest Whether the pretest shows it too.
 * @returns {Task}
 */
export function judging(draw, example, isInThePretest) {
	return {
		views: {
			rating: rating(scaleTexts, ({ evidence }) => [heading(scaleTexts.question), draw(evidence)]),
		},
		controls: { pick: (step, respond) => options(step, respond, isInThePretest && draw(example)) },
		picture: (page) => (page === "story" ? draw(example) : scale(scaleTexts).element),
	};
}
