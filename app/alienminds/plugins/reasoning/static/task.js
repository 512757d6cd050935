/** The screens of the reasoning task: the chances, and a rating for each question. */

import { actions, card, config, heading, loadStyles, nextButton, words } from "alienminds/run/page.js";
import { rating, scale } from "alienminds/run/scale.js";
import { h } from "alienminds/shared/dom.js";
import { inState, picture, variables } from "./picture.js";

await loadStyles(new URL("reasoning.css", import.meta.url));

const scaleTexts = { question: "question_chance", ends: "chance" };

/** A chance that is not 0 or 1 is never rounded to either. @param {number} chance */
function percent(chance) {
	const toNearerEnd = Number((100 * Math.min(chance, 1 - chance)).toPrecision(2));
	return chance < 0.5 ? toNearerEnd : Number((100 - toNearerEnd).toFixed(10));
}

/** A row for each state of the parents, of which the last changes fastest. @param {import("./picture.js").Variable} own */
function table({ name, parents, chances }) {
	const rows = chances.map((chance, row) => {
		const states = parents.map((parent, i) => inState(parent, (row >> (parents.length - 1 - i)) & 1));
		const when = states.map((state) => h("div", {}, ...words("chances_of", state)));
		return h(
			"tr",
			{},
			h("th", { scope: "row" }, ...(when.length ? when : words("chances_any"))),
			h("td", {}, ...words("chances_percent", { percent: percent(chance) })),
		);
	});
	return h("table", {}, h("caption", {}, ...words("chances_caption", inState(name, 1))), h("tbody", {}, ...rows));
}

/** Causes come before their effects. */
function chances() {
	const fromTheTop = [...variables.values()].sort((one, other) => one.at[1] - other.at[1]);
	return h("div", { class: "chances" }, ...fromTheTop.map(table));
}

/** One variable is seen on, and another is asked about. */
function example() {
	const [seen] = [...variables.values()].filter(({ hidden }) => !hidden);
	const asked = [...variables.keys()].filter((name) => name !== seen?.name).at(-1);
	return picture({ asked, seen: seen ? { [seen.name]: 1 } : {} });
}

/** @type {Record<string, () => HTMLElement>} */
const pictures = { network: () => picture(), known: example, rating: () => scale(scaleTexts).element };

/** @type {Task} */
export const task = {
	views: {
		rating: rating(scaleTexts, ({ asked, seen, done }) => [
			heading("question_title", inState(asked, 1)),
			picture({ asked, seen, done }),
		]),
		chances: (_, respond) => ({
			element: card(heading("chances_title"), chances(), actions(nextButton(respond))),
			scrolls: true,
		}),
	},
	picture: (page) => pictures[page](),
	greeting: () => picture(),
	sheets: config.settings.show_chances ? { chances } : {},
};
