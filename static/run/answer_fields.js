/** The control for each kind of question. */

import { h } from "../shared/dom.js";
import { possibleValues, unambiguous } from "./numbers.js";
import { button, config, plain } from "./page.js";
import { slider } from "./slider.js";

/** A phone's menu cuts off an option that is longer, so such choices are listed in the page. */
const LONGEST_IN_A_MENU = 28;
/** The most characters in the labels of a scale that fits across a phone. */
const SHORT_LABEL = 3;

/**
 * What is entered is kept in the draft as it stands. `answer` turns it into what is sent, and undefined is no answer.
 * `control` is where a fault is pointed out.
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @property {(entered: any) => unknown} answer
 * @property {(entered: any) => string} [fault]
 * @typedef {(question: Question, label: HTMLElement, entered: any, enter: (value: unknown) => void) => Field} MakeField
 */

/** @param {Question} question */
function box({ name, kind, options, minimum, longest }) {
	if (kind === "text") return h("textarea", { name, rows: 4, maxlength: longest });
	// A browser's own number field drops a decimal comma, and changes under the wheel. A phone's keypad has no minus.
	if (kind === "number") return h("input", { name, inputmode: minimum >= 0 && "decimal", autocomplete: "off" });
	return h("select", { name }, h("option", { value: "" }), ...options.map((value) => h("option", { value }, value)));
}

/** Why a text is no answer to a question, or "". @type {(question: Question, text: string) => string} */
function whyInvalid({ kind, minimum, maximum, rule }, text) {
	if (kind !== "number" || !text.trim()) return "";
	const [value, whole] = possibleValues(rule, text);
	if (value === undefined) return plain("number_unreadable");
	if (whole !== undefined) return plain("number_ambiguous", { fraction: unambiguous(rule, value), whole });
	const range = { minimum: unambiguous(rule, minimum), maximum: unambiguous(rule, maximum) };
	return value >= minimum && value <= maximum ? "" : plain("number_range", range);
}

/** @type {MakeField} */
function boxed(question, label, entered, enter) {
	const control = box(question);
	control.value = entered ?? "";
	control.setAttribute("aria-required", `${question.required}`);
	control.querySelector("option")?.append(question.required ? "" : config.text.survey_skip);
	control.addEventListener("input", () => enter(control.value));
	return {
		element: h("label", { class: "field" }, label, control),
		control,
		fault: (text) => whyInvalid(question, text),
		answer(text = "") {
			if (!text.trim()) return undefined;
			if (question.kind === "number") return possibleValues(question.rule, text)[0];
			// Half an emoji is not text that the server can store.
			return text.replace(/\p{Surrogate}/gu, "\ufffd");
		},
	};
}

/** @param {Question} question */
const ends = ({ low, high }) =>
	(low || high) && h("div", { class: "ends", "aria-hidden": "true" }, h("span", {}, low), h("span", {}, high));

/** A radio button or a slider cannot be emptied by itself. @type {(question: Question, empty: () => void) => HTMLElement | false} */
const emptying = ({ required, kind }, empty) => !required && kind !== "several" && button("survey_skip", empty, "link");

/** What is entered is the indices of the ticked options. @type {MakeField} */
function ticks(question, label, entered, enter) {
	const { name, kind, options, low, high } = question;
	const [isScale, type] = [kind === "likert", kind === "several" ? "checkbox" : "radio"];
	const note = () => enter(inputs.flatMap((input, i) => (input.checked ? [i] : [])));
	const inputs = options.map((_, i) => h("input", { type, name, checked: entered?.includes(i), change: note }));
	const isRow = isScale && options.every((option) => option.length <= SHORT_LABEL);
	const labels = options.map((option, i) => {
		const end = isScale && (i === 0 ? low : i === options.length - 1 && high);
		return h(
			"label",
			{},
			inputs[i],
			h("span", {}, option, end && h("span", { class: isRow && "unseen" }, ` (${end})`)),
		);
	});
	const empty = () => {
		for (const input of inputs) input.checked = false;
		note();
	};
	const isRadio = type === "radio";
	return {
		element: h(
			"fieldset",
			{ class: "question", role: isRadio && "radiogroup", "aria-required": isRadio && `${question.required}` },
			h("legend", {}, label),
			!isRadio && h("p", { class: "hint" }, config.text.survey_several),
			h(
				"div",
				{ class: `ticks ${isRow ? "of-numbers" : isScale && options.length <= 7 ? "of-words" : ""}` },
				...labels,
			),
			isRow && ends(question),
			emptying(question, empty),
		),
		control: inputs[0],
		answer(/** @type {number[]} */ indices = []) {
			if (!indices.length) return undefined;
			return isScale ? indices[0] + 1 : isRadio ? options[indices[0]] : indices.map((i) => options[i]);
		},
	};
}

/** @type {MakeField} */
function sliding(question, label, entered, enter) {
	const { minimum, maximum } = question;
	const [low, high] = [
		[minimum, question.low],
		[maximum, question.high],
	].map((end) => end.filter((part) => part !== "").join(": "));
	const spoken = `${question.label} ${low}. ${high}.`;
	const { input, shown, empty } = slider(spoken, config.text.survey_unset, entered, enter, [minimum, maximum]);
	return {
		element: h(
			"fieldset",
			{ class: "question scale" },
			h("legend", {}, label),
			h("p", { class: "hint" }, config.text.survey_slide),
			shown,
			input,
			ends({ ...question, low, high }),
			emptying(question, empty),
		),
		control: input,
		answer: (value) => value,
	};
}

/** @type {MakeField} */
export function answerField(question, ...rest) {
	const { kind, options } = question;
	const isListed = kind === "choice" && options.some((option) => option.length > LONGEST_IN_A_MENU);
	const make = kind === "slider" ? sliding : kind === "likert" || kind === "several" || isListed ? ticks : boxed;
	return make(question, ...rest);
}
