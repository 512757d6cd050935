/** The rating of confidence that can follow an answer. */

import { card, heading, loadStyles, submitButton } from "alienminds/run/page.js";
import { draftOf } from "alienminds/run/storage.js";
import { h } from "alienminds/shared/dom.js";
import { caption, countLine, latestAnswer } from "./common.js";
import { candidatesInView, withPanels } from "./panels.js";
import { sheet } from "./tiles.js";

// A plain import would keep the style sheet waiting until the scale had loaded.
const [{ scale }] = await Promise.all([
	import("alienminds/run/scale.js"),
	loadStyles(new URL("confidence.css", import.meta.url)),
]);

/** @type {MakeView} */
function confidence(step, respond) {
	const { seq, given } = latestAnswer();
	const own =
		given &&
		seq === step.seq - 1 &&
		h("figure", { class: "exhibit own" }, caption("feedback_yours"), sheet(given.split("|"), step.nodes));
	const scaleTexts = { question: "confidence_title", ends: "confidence" };
	const control = scale(scaleTexts, draftOf(step));
	const submit = submitButton("submit", control.answer, respond);
	const main = card(countLine(step.block), heading("confidence_title"), own, control.element, submit);
	return { element: withPanels(main, step, own ? undefined : candidatesInView(step)) };
}

export const views = { confidence };
