/** A block's nodes in the study's look. It can also show a trial, a network's arrows and an intervention. */

import { config, loadStyles, words } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";
import { look } from "look";
import { boardOf, fixedNodes, isHidden, overlay } from "./board.js";
import { linksOf } from "./pictures.js";

/** Only the paper's networks are sure to have three nodes in every block. */
const mayHaveRings = boardOf().ring || (config.settings.candidates ?? "paper") !== "paper";

if (mayHaveRings) await loadStyles(new URL("ring.css", import.meta.url));

/** @type {(link: string, nodes?: Nodes) => (Node | string)[]} */
export function describeLink(link, nodes) {
	const [thinker, reader] = link.split(">").map(boardOf(nodes).nameOf);
	return words("reads", { thinker, reader });
}

/** A network in words, for a screen reader. @type {(network: string, nodes?: Nodes) => HTMLElement} */
export function describeNetwork(network, nodes) {
	const parts = network === "none" ? [words("no_links")] : linksOf(network).map((link) => describeLink(link, nodes));
	return h("span", { class: "unseen" }, ...parts.flatMap((part) => [...part, ". "]));
}

/** A trial in words. A node with no word is left out. @type {(observations: string[], test?: string, nodes?: Nodes) => (Node | string)[]} */
export function describeTrial(observations, test = "", nodes = undefined) {
	const { letters, variable, nameOf } = boardOf(nodes);
	return letters.flatMap((node, i) => {
		const word = observations[i] && look.word(observations[i], fixedNodes(test).has(node), variable(node));
		return word ? [...words("thinks", { alien: nameOf(node), word }), " "] : [];
	});
}

/** @param {StageOptions} options */
export function stage(options) {
	const { letters, ring, arrow } = boardOf(options.nodes);
	const { picture, readouts, show } = look.draw(options);
	picture.append(...linksOf(options.network ?? "").map(arrow));
	const said = h("p", { class: "unseen" });
	const row = options.withTrial ? overlay(picture, "readouts", readouts) : undefined;
	row?.setAttribute("aria-hidden", "true");
	const network = options.network && describeNetwork(options.network, options.nodes);
	return {
		picture,
		element: h("div", { class: ring ? "exhibit stage ring" : "exhibit stage" }, row, picture, said, network),

		/** Shows all the nodes' words at once, or with none blanks them, under a test. @param {string[]} observations */
		showTrial(observations = [], test = "") {
			const shown = letters.map((node, i) => (isHidden(node) ? "-" : observations[i]));
			show(shown, fixedNodes(test));
			said.replaceChildren(...describeTrial(shown, test, options.nodes));
			return this;
		},
	};
}
