/** Networks as pictures, 360 units wide. Three aliens stand in a row, and every other set of nodes in a ring. */

import { svg } from "alienminds/shared/dom.js";

/** By the number of nodes. */
const RADII = [0, 0, 85, 108, 124, 142];

/** @param {string | null} network */
export const linksOf = (network) => (network && network !== "none" ? network.split(" ") : []);

/** @type {(shaft: string, head: string, transform: string) => SVGElement} */
const arrowOf = (shaft, head, transform) =>
	svg(
		"g",
		{ class: "arrow", transform },
		svg("path", { class: "shaft", d: shaft }),
		svg("path", { d: "M0 0-18-10v20z", transform: head }),
	);

/** A ring runs clockwise from the top left. Its top is level, so that no node stands above the rest. */
export function layout(count = 3, ring = count !== 3) {
	const letters = [..."ABCDE".slice(0, count)];

	/** The middle of a node. @param {string} node */
	function at(node) {
		const i = letters.indexOf(node);
		const angle = ((2 * i - 1) * Math.PI) / count;
		return ring ? [180 + RADII[count] * Math.sin(angle), -RADII[count] * Math.cos(angle)] : [45 + 135 * i, 52];
	}

	/** Drawn pointing right from the origin, and then turned. A row's outer link arcs over it. @param {string} link */
	function arrow(link) {
		const [[x, y], [toX, toY]] = link.split(">").map(at);
		const length = Math.hypot(toX - x, toY - y);
		if (!ring && length > 135) {
			const mirror = `translate(${x}) scale(${Math.sign(toX - x)} 1)`;
			return arrowOf("M20-6Q135-78 238-14", "translate(250 -6) rotate(33)", mirror);
		}
		const turn = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
		return arrowOf(`M44 0H${length - 59}`, `translate(${length - 44})`, turn);
	}

	/** The least and greatest x (0) or y (1) of the nodes. @param {number} axis */
	function span(axis) {
		const values = letters.map((node) => at(node)[axis]);
		return [Math.min(...values), Math.max(...values)];
	}

	return { letters, ring, at, arrow, span };
}

/** @type {(kind: string, viewBox: string, ...parts: Node[]) => SVGElement} */
export const scene = (kind, viewBox, ...parts) =>
	svg("svg", { class: `scene notranslate ${kind}`, viewBox, "aria-hidden": "true" }, ...parts);

/** A small picture, with discs for nodes. @param {string} network @param {number} [count] @param {boolean} [inRing] */
export function compact(network, count, inRing) {
	const { letters, ring, at, arrow, span } = layout(count, inRing);
	const discs = letters.flatMap((node) => {
		const [x, y] = at(node);
		return [svg("circle", { cx: x, cy: y, r: 35 }), svg("text", { x, y: y + 15 }, node)];
	});
	const [[left, right], [top, bottom]] = [0, 1].map(span);
	const box = ring ? `${left - 39} ${top - 39} ${right - left + 78} ${bottom - top + 78}` : "6 -50 348 140";
	return scene("compact", box, ...discs, ...linksOf(network).map(arrow));
}
