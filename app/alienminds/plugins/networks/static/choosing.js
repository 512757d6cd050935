/** Answers from a set of candidates: a grid to tick, or buttons to press. */

import { loadStyles, plain, words } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";
import { tile, tiles } from "./tiles.js";

await loadStyles(new URL("choosing.css", import.meta.url));

/** @type {(networks: string[], nodes: Nodes | undefined, draft: Draft) => Control} */
export function grid(networks, nodes, draft) {
	const boxes = networks.map((value) => h("input", { type: "checkbox", value, checked: draft.kept?.includes(value) }));
	const ticked = () => networks.filter((_, i) => boxes[i].checked);
	const counted = () => words("grid_count", { count: ticked().length });
	const hint = h("p", { class: "hint", role: "status" }, ...(ticked().length ? counted() : words("grid_hint")));
	const labels = networks.map((name, i) => h("label", { class: "tile" }, boxes[i], ...tile(name, nodes)));
	const change = () => {
		draft.keep(ticked());
		hint.replaceChildren(...counted());
	};
	const group = h("div", { role: "group", "aria-label": plain("grid_hint"), change }, tiles(labels, nodes));
	return {
		element: h("div", {}, group, hint),
		answer() {
			if (!ticked().length) hint.replaceChildren(...words("grid_empty"));
			return ticked().join("|") || undefined;
		},
	};
}

/** One press answers. @type {(networks: string[], nodes: Nodes | undefined, respond: Respond) => HTMLElement} */
export function picker(networks, nodes, respond) {
	const buttons = networks.map((value) => {
		const click = (/** @type {Event} */ event) => respond(value, event);
		return h("button", { type: "button", class: "tile", value, click }, ...tile(value, nodes));
	});
	return h("div", {}, h("p", { class: "hint" }, ...words("pick_hint")), tiles(buttons, nodes));
}
