/** The machine with its shelf of objects, and the list of earlier tests. */

import { config, plain } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";
import { among, drawToy, nameOf } from "./objects.js";

/** @typedef {import("./objects.js").Toy} Toy */

export const FLIGHT_MS = 450;
const PAINTS = ["#4d47a8", "#2b6f86", "#86457a", "#3c7355", "#8a5636"];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** A new machine has a new paint. @param {number} block */
export function drawMachine(block = 1) {
	const paint = PAINTS[config.settings.same_machine ? 0 : (block - 1) % PAINTS.length];
	const bulb = (/** @type {number} */ x) => svg("circle", { class: "bulb", cx: x, cy: 78, r: 5 });
	const rays = "M22 22L6 12M20 50H2M22 78L6 88M238 22l16-10M240 50h18M238 78l16 10";
	return svg(
		"svg",
		{ viewBox: "0 0 260 100", class: "machine", "aria-hidden": "true" },
		svg("path", { class: "rays", d: rays }),
		svg("path", { class: "metal", d: "M52 88h26v11H52zM182 88h26v11h-26zM100 6h60v8h-60z" }),
		svg("rect", { class: "metal", x: 18, y: 0, width: 224, height: 7, rx: 3.5 }),
		svg("rect", { fill: paint, x: 32, y: 12, width: 196, height: 80, rx: 16 }),
		svg("rect", { class: "window", x: 70, y: 21, width: 120, height: 46, rx: 14 }),
		svg("path", { class: "face asleep", d: "M98 40q8 7 16 0M146 40q8 7 16 0M123 56h14" }),
		svg("path", { class: "face awake", d: "M106 33v8M154 33v8M114 50q16 15 32 0" }),
		svg("path", { class: "vents", d: "M43 34h16M43 44h16M43 54h16M201 34h16M201 44h16M201 54h16" }),
		...[82, 106, 130, 154, 178].map(bulb),
	);
}

/** Moves something to its place from where something else is. @type {(moved: Element, from: DOMRect) => void} */
function fly(moved, from) {
	if (calm.matches) return;
	const to = moved.getBoundingClientRect();
	const translate = `${from.x + from.width / 2 - to.x - to.width / 2}px ${from.bottom - to.bottom}px`;
	moved.animate([{ translate }, { translate: "0 -10px", offset: 0.75 }, { translate: "0 0" }], {
		duration: FLIGHT_MS,
		easing: "ease-out",
	});
}

/**
 * With `onPress`, the objects are buttons.
 * @param {Toy[]} toys
 * @param {number} [block]
 * @param {(name: string) => void} [onPress]
 */
export function bench(toys, block, onPress) {
	const plate = h("div", { class: "plate", "aria-hidden": "true" });
	const slots = toys.map((toy) => {
		const click = () => onPress?.(toy.name);
		const copy = h("span", { click }, drawToy(toy));
		const slot = onPress
			? h("button", { type: "button", class: "slot", "aria-label": nameOf(toy), click }, drawToy(toy))
			: h("span", { class: "slot" }, drawToy(toy));
		return { name: toy.name, copy, slot };
	});
	const shelf = h("div", { class: `shelf ${toys.length > 6 ? "crowded" : ""}` }, ...slots.map(({ slot }) => slot));
	const element = h("div", { class: "bench exhibit" }, plate, drawMachine(block), shelf);
	return {
		element,
		/** Has just these objects on the machine. @param {string} names */
		place(names, moving = false) {
			const moves = slots
				.filter(({ name, copy }) => moving && names.includes(name) !== copy.isConnected)
				.map(({ copy, slot }) => (copy.isConnected ? [slot.children[0], copy] : [copy, slot]))
				.map(([moved, from]) => ({ moved, from: from.getBoundingClientRect() }));
			plate.replaceChildren(...slots.filter(({ name }) => names.includes(name)).map(({ copy }) => copy));
			for (const { name, slot } of slots) {
				slot.classList.toggle("away", names.includes(name));
				if (onPress) slot.setAttribute("aria-pressed", `${names.includes(name)}`);
			}
			for (const { moved, from } of moves) fly(moved, from);
		},
		/** @param {boolean} went */
		light(went) {
			element.classList.toggle("lit", went);
		},
	};
}

/** One earlier test. @type {(toys: Toy[], test: [string, boolean]) => HTMLElement} */
export const testTile = (toys, [placed, went]) =>
	h(
		"li",
		{ class: went ? "went" : "" },
		...among(toys, placed).map(drawToy),
		svg(
			"svg",
			{ viewBox: "-10 -10 20 20", class: "lamp", role: "img", "aria-label": plain(went ? "result_on" : "result_off") },
			svg("circle", { r: 4 }),
			went && svg("path", { d: "M0-7v-2M0 7v2M-7 0h-2M7 0h2M5 5l1.5 1.5M-5 5l-1.5 1.5M5-5l1.5-1.5M-5-5l-1.5-1.5" }),
		),
	);

/** @type {(toys: Toy[], tests: [string, boolean][]) => HTMLElement} */
export const earlierTests = (toys, tests) =>
	h("ol", { class: "tests", "aria-label": plain("history_title") }, ...tests.map((test) => testTile(toys, test)));
