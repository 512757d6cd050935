/** The look of a device: a panel of lights. A lit one has rays, a fixed one a frame and a padlock, and each a label. */

import { boardOf } from "alienminds/plugins/networks/board.js";
import { scene } from "alienminds/plugins/networks/pictures.js";
import { config, plain } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";

const RAYS = Array.from({ length: 12 }, (_, i) => i * 30);
/**
 * The instructions show a link that fails and a light that comes on by itself only where these can happen.
 * A mechanism that lacks these two settings gets examples with neither.
 */
const linksFail = Number(config.settings.strength_percent) < 100;
const hasBackground = Number(config.settings.background_percent) > 0;
const BACKGROUND_STATE = hasBackground ? "1" : "0";

/** @type {(light: string, position: number[]) => SVGElement} */
const lamp = (light, position) =>
	svg(
		"g",
		{ class: "lamp", transform: `translate(${position})` },
		svg("circle", { class: "glow", r: 36 }),
		...RAYS.map((angle) => svg("path", { class: "ray", d: "M0-29v-6", transform: `rotate(${angle})` })),
		svg("circle", { class: "bulb", r: 24 }),
		svg("text", { y: 8 }, light),
		svg(
			"g",
			{ class: "clamp" },
			svg("rect", { x: -39, y: -39, width: 78, height: 78, rx: 14 }),
			svg("circle", { cx: 37, cy: -26, r: 12 }),
			svg("path", { d: "M32-27h10v7H32zm2 0v-3a3 3 0 0 1 6 0v3" }),
		),
	);

/** @type {(state: string, fixed?: boolean) => string} */
const word = (state, fixed) =>
	plain(state === "-" ? "light_hidden" : `${fixed ? "fixed" : "light"}_${state === "1" ? "on" : "off"}`);

/**
 * Shows each node's state in its picture and its readout.
 * @type {(letters: string[], pictures: SVGElement[], readouts: HTMLElement[], say: (state: string, fixed: boolean, i: number) => string) => ReturnType<Look["draw"]>["show"]}
 */
export const showing = (letters, pictures, readouts, say) => (states, fixed) => {
	for (const [i, node] of letters.entries()) {
		pictures[i].dataset.state = states[i] ?? "";
		for (const part of [pictures[i], readouts[i]]) part.classList.toggle("fixed", fixed.has(node));
		readouts[i].replaceChildren(states[i] ? say(states[i], fixed.has(node), i) : "");
	}
};

/** Each block's device has a rim of its own colour. @type {Look} */
export const look = {
	word,
	cell: (state) =>
		state === "-"
			? [h("span", { class: "pilot", "aria-hidden": "true" }, "?"), h("span", { class: "unseen" }, word(state))]
			: [h("span", { class: state === "1" ? "pilot on" : "pilot" }, word(state))],
	examples: {
		meet: `1 0 ${BACKGROUND_STATE} 0 0`,
		reading: "1 1 0 0 0",
		slips: `1 ${linksFail ? "0" : "1"} ${BACKGROUND_STATE} 0 0`,
	},
	exampleIntervention: hasBackground ? "" : "A",
	showsTrialUnderDrawing: true,
	wordWithoutLinks: (_, fixed) => fixed ?? "0",

	draw({ block = 0, nodes }) {
		const { letters, at, span } = boardOf(nodes);
		const [first, last] = span(1);
		const [top, height] = [first - 60, last - first + 132];
		const screws = [14, 346].flatMap((cx) =>
			[top + 14, top + height - 14].map((cy) => svg("circle", { class: "screw", cx, cy, r: 3.5 })),
		);
		const panel = svg("rect", { class: "panel", x: -4, y: top, width: 368, height, rx: 22 });
		const lamps = letters.map((light) => lamp(light, at(light)));
		const labels = letters.map(() => h("div", { class: "readout" }));
		return {
			picture: scene(`device tint-${block % 5}`, `0 ${top} 360 ${height}`, panel, ...screws, ...lamps),
			readouts: labels,
			show: showing(letters, lamps, labels, word),
		};
	},
};
