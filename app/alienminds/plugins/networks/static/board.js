/** Where a block's nodes stand, and how to lay controls over them. */

import { config } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";
import { layout } from "./pictures.js";

/** @param {Nodes} [nodes] */
export function boardOf(nodes = config.settings.nodes ?? 3) {
	const order = typeof nodes === "string" ? nodes : "ABCDE".slice(0, nodes);
	/** @type {(node: string) => Variable | undefined} */
	const variable = (node) => config.settings.story?.[order.charCodeAt(node.charCodeAt(0) - 65) - 65];
	const nameOf = (/** @type {string} */ node) => variable(node)?.name ?? node;
	return { ...layout(order.length, config.settings.always_ring || order.length !== 3), variable, nameOf };
}

/** @param {string} node */
export const isHidden = (node) => config.settings.hidden?.includes(node);

/** The nodes that a test fixes, each with "1" for on or zapped, or "0" for off. @param {string} test */
export const fixedNodes = (test) =>
	new Map([...test.matchAll(/([A-E])(=0)?/g)].map(([, node, off]) => [node, off ? "0" : "1"]));

/** Lays one element on each node of a picture. @type {(picture: SVGElement, kind: string, parts: HTMLElement[]) => HTMLElement} */
export function overlay(picture, kind, parts) {
	const { letters, ring, at } = boardOf(parts.length);
	if (!ring) return h("div", { class: `row ${kind}` }, ...parts);
	const box = /** @type {SVGSVGElement} */ (picture).viewBox.baseVal;
	for (const [i, { style, classList }] of parts.entries()) {
		const [x, y] = at(letters[i]);
		classList.toggle("upper", y < 0);
		style.left = `${(100 * x) / box.width}%`;
		style.top = `${(100 * (y - box.y)) / box.height}%`;
	}
	return h(
		"div",
		{ class: `spots ${kind}` },
		...parts.filter((_, i) => !(kind.startsWith("targets") && isHidden(letters[i]))),
	);
}
