/** The look of a researcher's own variables: each has its name, and a picture and a word for each state. */

import { boardOf } from "alienminds/plugins/networks/board.js";
import { linksOf, scene } from "alienminds/plugins/networks/pictures.js";
import { config, plain } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";
import { look as device, showing } from "./device.js";

/** @type {(state: string, fixed?: boolean, variable?: Variable) => string} */
function word(state, fixed, variable) {
	if (state === "-") return device.word(state);
	const own = (state === "1" ? variable?.on : variable?.off) ?? "";
	return fixed ? plain("story_fixed", { word: own }) : own;
}

/** A long name breaks at the space nearest to its middle, or else with a hyphen. @param {string} name */
function linesOf(name) {
	const spaces = [...name.matchAll(/ /g)].map(({ index }) => index);
	const [middle] = spaces.sort((a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length));
	if (middle && name.length > 12) return [name.slice(0, middle), name.slice(middle + 1)];
	const letters = [...name];
	const half = Math.ceil(letters.length / 2);
	return letters.length > 15 ? [`${letters.slice(0, half).join("")}-`, letters.slice(half).join("")] : [name];
}

/**
 * Each name stands on the side of its node that faces away from the arrows. All shrink until the longest line fits.
 * `reach` is how far they go from the middle of their nodes.
 * @param {Variable[]} variables @param {number[][]} positions @param {{distance: number, size: number, width: number}} room
 */
function labels(variables, positions, { distance, size, width }) {
	const names = variables.map(({ name }) => linesOf(name));
	const fitted = Math.min(size, (1.6 * width) / Math.max(...names.flat().map((line) => line.length)));
	const texts = names.flatMap((lines, node) => {
		const [x, y] = positions[node];
		const first = y < 0 ? y - distance - (lines.length - 1) * fitted : y + distance + 0.75 * fitted;
		return lines.map((line, i) => svg("text", { class: "name", x, y: first + i * fitted }, line));
	});
	for (const text of texts) text.style.fontSize = `${fitted}px`;
	return { texts, reach: distance + fitted * Math.max(...names.map((lines) => lines.length)) + 3 };
}

/** Both states are there from the start, so that showing one fetches nothing. @type {(variable: Variable, position: number[]) => SVGElement} */
function picture(variable, position) {
	const states = Object.entries({ off: variable.picture_off, on: variable.picture_on }).map(([state, image]) =>
		image
			? svg("image", { class: state, href: config.images[image], x: -35, y: -35, width: 70, height: 70 })
			: svg("circle", { class: state, r: 24 }),
	);
	const frame = svg("rect", { x: -39, y: -39, width: 78, height: 78, rx: 12 });
	return svg("g", { class: "variable", transform: `translate(${position})` }, frame, ...states);
}

/** @param {Nodes} [nodes] */
function placed(nodes) {
	const board = boardOf(nodes);
	const variables = board.letters.map((node) => /** @type {Variable} */ (board.variable(node)));
	return { ...board, variables, positions: board.letters.map(board.at) };
}

/** @type {Look} */
export const look = {
	...device,
	word,
	cell: (state, variable) => [h("span", { class: state === "1" ? "state on" : "state" }, word(state, false, variable))],

	compact(network, nodes) {
		const { variables, positions, arrow, span } = placed(nodes);
		const room = { distance: 46, size: 34, width: variables.length > 4 ? 130 : 168 };
		const [[left, right], [top, bottom]] = [0, 1].map(span);
		const { texts, reach } = labels(variables, positions, room);
		const above = top < 0 ? reach : 44;
		return scene(
			"compact story",
			`${left - room.width / 2} ${top - above} ${right - left + room.width} ${bottom - top + above + reach}`,
			...variables.map((own, i) => picture(own, positions[i])),
			...texts,
			...linksOf(network).map(arrow),
		);
	},

	draw({ nodes }) {
		const { letters, variables, positions, span } = placed(nodes);
		const room = { distance: 68, size: 18, width: letters.length > 4 ? 96 : 160 };
		const [first, last] = span(1);
		const { texts, reach } = labels(variables, positions, room);
		const pictures = variables.map((own, i) => picture(own, positions[i]));
		const readouts = letters.map(() => h("div", { class: "readout" }));
		return {
			picture: scene("story", `0 ${first - reach} 360 ${last - first + 2 * reach}`, ...pictures, ...texts),
			readouts,
			show: showing(letters, pictures, readouts, (state, fixed, i) => word(state, fixed, variables[i])),
		};
	},
};
