/** A screen of questions: the closing ones, or a questionnaire, which brings its own heading. */

import { h } from "../shared/dom.js";
import { answerField } from "./answer_fields.js";
import { actions, button, card, heading, loadStyles, plain, prose, words } from "./page.js";
import { loadSliderStyles } from "./slider.js";
import { draftOf } from "./storage.js";

// A module whose wait fails stays failed. This is the one that main.js loads again after an outage, so it waits here.
await Promise.all([loadSliderStyles(), loadStyles(new URL("survey.css", import.meta.url))]);

/** @param {Question[]} questions */
function noteOn(questions) {
	const required = questions.filter((question) => question.required).length;
	return required === questions.length ? "survey_note_all" : required ? "survey_note_some" : "survey_note";
}

/** @type {MakeView} */
export function survey(step, respond) {
	/** @type {Question[]} */
	const questions = step.questions;
	const [draft, note] = [draftOf(step), noteOn(questions)];
	/** @type {any[]} */
	const entered = draft.kept ?? [];
	const fields = questions.map((question, i) => {
		const star = note === "survey_note_some" && question.required && h("b", { "aria-hidden": "true" }, " *");
		const field = answerField(question, h("span", {}, question.label, star), entered[i] ?? undefined, (value) => {
			entered[i] = value;
			field.control.setCustomValidity("");
			draft.keep(entered);
		});
		return field;
	});

	/** @param {MouseEvent} event */
	function finish(event) {
		const answers = fields.map((field, i) => field.answer(entered[i] ?? undefined));
		for (const [i, { control, element, fault }] of fields.entries()) {
			const isLacking = questions[i].required && answers[i] === undefined;
			control.setCustomValidity(fault?.(entered[i] ?? "") || (isLacking ? plain("survey_needed") : ""));
			if (control.validity.valid) continue;
			element.scrollIntoView({ block: "center" });
			return control.reportValidity();
		}
		const given = questions.flatMap(({ name }, i) => (answers[i] === undefined ? [] : [[name, answers[i]]]));
		return respond(Object.fromEntries(given), event);
	}

	return {
		element: card(
			step.html ? prose(step.html) : heading("survey_title"),
			h("p", { class: "hint" }, ...words(note)),
			...fields.map((field) => field.element),
			actions(button(step.html ? "next" : "survey_submit", finish, "primary")),
		),
		scrolls: true,
	};
}
