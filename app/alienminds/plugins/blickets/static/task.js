/** The blicket task's screens. */

import { actions, button, card, config, counter, heading, speak, submitButton, words } from "alienminds/run/page.js";
import { endLabels, ratingHint, ratingLine } from "alienminds/run/scale.js";
import { draftOf } from "alienminds/run/storage.js";
import { h, pause } from "alienminds/shared/dom.js";
import { bench, drawMachine, earlierTests, FLIGHT_MS, testTile } from "./machine.js";
import { among, drawToy, nameOf } from "./objects.js";

/** @typedef {import("./objects.js").Toy} Toy */

/** Before the objects move, and again before the machine answers. */
const PAUSE_MS = 250;
const MOST_LINES_IN_VIEW = 6;
/** The instructions' objects bear no letter that a study is likely to use. @type {Toy[]} */
const EXAMPLES = [..."XYZ"].map((name, i) => ({ name, label: name, look: [i, 10 + i] }));

const testCount = (/** @type {Step} */ step) => counter("test_count", step);

/** @type {MakeView} */
function choice(step, respond) {
	const draft = draftOf(step);
	/** @type {string} */
	let placed = draft.kept ?? "";
	const hint = h("p", { class: "outcome hint", role: "status" }, ...words("choice_hint"));
	const table = bench(step.objects, step.block, (name) => {
		placed = placed.includes(name) ? placed.replace(name, "") : placed + name;
		draft.keep(placed);
		table.place(placed, true);
		hint.replaceChildren(...words("choice_hint"));
	});
	table.place(placed);
	const test = (/** @type {MouseEvent} */ event) =>
		placed ? respond([...placed].sort().join(""), event) : hint.replaceChildren(...words("choice_empty"));
	const submit = actions(button("choice_submit", test, "primary"));
	const tests = earlierTests(step.objects, step.history);
	return { element: card(testCount(step), heading("choice_title"), table.element, hint, submit, tests) };
}

/** Next does nothing until the machine has answered, so nobody can skip a result. @type {MakeView} */
function result(step, respond) {
	const table = bench(step.objects, step.block);
	const outcome = h("p", { class: "outcome" });
	const tests = earlierTests(step.objects, step.history);
	const tile = testTile(step.objects, [step.placed, step.went]);
	const next = button("next", (event) => outcome.hasChildNodes() && respond("next", event), "primary");
	const said = step.went ? "result_on" : "result_off";
	next.setAttribute("aria-disabled", "true");
	// The tile takes its room at once, so that the screen is fitted with it.
	tile.classList.add("coming");
	if (config.settings.history) tests.append(tile);
	if (step.chosen) table.place(step.placed);

	async function play() {
		await pause(PAUSE_MS);
		if (!step.chosen) {
			table.place(step.placed, true);
			await pause(FLIGHT_MS + PAUSE_MS);
		}
		if (!next.isConnected) return;
		table.light(step.went);
		tile.classList.remove("coming");
		outcome.append(...words(said));
		next.removeAttribute("aria-disabled");
		speak(`${among(step.objects, step.placed).map(nameOf).join(", ")}. `, ...words(said));
	}
	play();
	const element = card(testCount(step), heading("result_title"), table.element, outcome, actions(next), tests);
	return { element, focus: next };
}

/** A line for each object. `given` fills as they are used. @type {(toys: Toy[], given: Record<string, number | undefined>, onChange?: () => void) => HTMLElement} */
function lines(toys, given, onChange) {
	const line = (/** @type {Toy} */ toy) => {
		const { input, shown } = ratingLine(`${nameOf(toy)}.`, "rating", given[toy.name], (value) => {
			given[toy.name] = value;
			onChange?.();
		});
		return h("div", { class: "line" }, drawToy(toy), input, shown);
	};
	return h("div", { class: "scale lines" }, endLabels("rating"), ...toys.map(line));
}

/** @type {MakeView} */
function ratings(step, respond) {
	const draft = draftOf(step);
	const toys = among(step.objects, step.rated);
	const given = draft.kept ?? {};
	const hint = ratingHint();
	const scales = lines(toys, given, () => draft.keep(given));
	const answer = () => {
		const unrated = toys.findIndex((toy) => given[toy.name] === undefined);
		if (unrated < 0) return { ...given };
		hint.replaceChildren(...words("rating_empty"));
		scales.querySelectorAll("input")[unrated].focus();
	};
	return {
		element: card(
			counter("block_count", step),
			heading("question_rating"),
			step.history.length > 0 && h("div", { class: "exhibit" }, earlierTests(step.objects, step.history)),
			scales,
			hint,
			submitButton("rating_submit", answer, respond),
		),
		scrolls: toys.length > MOST_LINES_IN_VIEW,
	};
}

/** The machine stays dark in the instructions, as an example would tell how many blickets it needs. @param {string} page */
function picture(page) {
	if (page === "ratings") return lines(EXAMPLES.slice(0, 1), {});
	if (page === "tests") return bench(EXAMPLES).element;
	const state = (/** @type {boolean} */ went) =>
		h(
			"figure",
			{ class: went ? "lit" : "" },
			drawMachine(),
			h("figcaption", {}, ...words(went ? "result_on" : "result_off")),
		);
	return h("div", { class: "pair" }, state(false), state(true));
}

/** @type {Task} */
export const task = {
	views: { choice, result, ratings },
	picture,
	greeting: (block) => h("div", { class: "bench exhibit" }, drawMachine(block)),
};
