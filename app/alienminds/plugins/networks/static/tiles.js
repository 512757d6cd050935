/** Candidate networks as small pictures. */

import { h } from "alienminds/shared/dom.js";
import { look } from "look";
import { boardOf } from "./board.js";
import { compact } from "./pictures.js";
import { describeNetwork } from "./stage.js";

/** So many candidates get large pictures, and stay in view. */
export const FEW = 4;

/** @type {(name: string, nodes?: Nodes) => Element[]} */
export function tile(name, nodes) {
	const { letters, ring } = boardOf(nodes);
	return [look.compact?.(name, nodes) ?? compact(name, letters.length, ring), describeNetwork(name, nodes)];
}

/** @type {(parts: HTMLElement[], nodes?: Nodes) => HTMLElement} */
export const tiles = (parts, nodes) =>
	h("div", { class: `tiles${boardOf(nodes).ring ? " square" : ""}${parts.length <= FEW ? " few" : ""}` }, ...parts);

/** @type {(networks: string[], nodes?: Nodes) => HTMLElement} */
export const sheet = (networks, nodes) =>
	tiles(
		networks.map((name) => h("div", { class: "tile" }, ...tile(name, nodes))),
		nodes,
	);
