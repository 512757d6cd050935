/** A dialog in which one network is drawn, by mouse, touch or keyboard. */

import { h, svg } from "alienminds/shared/dom.js";
import { pointIn, toggled } from "../links.js";
import { layout } from "../pictures.js";

const RADIUS = 35;
const HINT = "Press a cause and then its effect, or drag from one to the other. Drawing an arrow again removes it.";

/**
 * Gives the links as drawn, "remove", or nothing if the person cancels.
 * @param {string} title
 * @param {string[]} start
 * @param {number} nodes
 * @param {boolean} removable
 * @returns {Promise<string[] | "remove" | undefined>}
 */
export function drawNetwork(title, start, nodes, removable) {
	const { letters, at, arrow, span } = layout(nodes, true);
	let links = start;
	let cause = "";
	let pressed = "";

	const arrows = svg("g");
	const thread = svg("line", { class: "thread" });
	const said = h("p", { class: "said", role: "status" });
	const discs = letters.map((node) => {
		const [x, y] = at(node);
		const keydown = (/** @type {KeyboardEvent} */ event) => {
			if (event.key !== "Enter" && event.key !== " ") return;
			event.preventDefault();
			press(node);
		};
		// A screen reader sends a click with no pointer, and so with a count of 0.
		const click = (/** @type {MouseEvent} */ event) => event.detail || press(node);
		const shapes = [svg("circle", { cx: x, cy: y, r: RADIUS }), svg("text", { x, y: y + 11 }, node)];
		return svg("g", { role: "button", tabindex: 0, "aria-label": `Node ${node}`, keydown, click }, ...shapes);
	});

	function show(warning = "") {
		arrows.replaceChildren(...links.map(arrow));
		for (const [i, disc] of discs.entries()) disc.setAttribute("aria-pressed", `${letters[i] === cause}`);
		said.textContent = warning || (cause ? `Now press the effect of ${cause}.` : links.join(" ") || "No arrows");
	}

	/** @type {(from: string, to: string) => void} */
	function toggle(from, to) {
		const link = `${from}>${to}`;
		const drawn = toggled(links, link);
		cause = "";
		if (drawn.loop) return show(`${link} would make a loop, which a network cannot have.`);
		links = drawn.links;
		show();
	}

	/** @param {string} node */
	function press(node) {
		if (cause && cause !== node) return toggle(cause, node);
		cause = cause ? "" : node;
		show();
	}

	/** @param {DOMPoint} point */
	const nodeAt = ({ x, y }) =>
		letters.find((node) => Math.hypot(at(node)[0] - x, at(node)[1] - y) < RADIUS * 1.3) ?? "";

	/** @param {PointerEvent} event */
	function pointerdown(event) {
		pressed = nodeAt(pointIn(board, event));
		board.setPointerCapture(event.pointerId);
	}

	/** @param {PointerEvent} event */
	function pointermove(event) {
		if (!pressed) return;
		const [[x1, y1], { x: x2, y: y2 }] = [at(pressed), pointIn(board, event)];
		for (const [name, value] of Object.entries({ x1, y1, x2, y2 })) thread.setAttribute(name, `${value}`);
		thread.classList.add("pulled");
	}

	/** @param {PointerEvent} event */
	function pointerup(event) {
		const released = event.type === "pointerup" && pressed && nodeAt(pointIn(board, event));
		if (released === pressed && released) press(released);
		else if (released) toggle(pressed, released);
		pressed = "";
		thread.classList.remove("pulled");
	}

	const [top, bottom] = span(1);
	const viewBox = `0 ${top - RADIUS - 10} 360 ${bottom - top + 2 * RADIUS + 20}`;
	const pointing = { pointerdown, pointermove, pointerup, pointercancel: pointerup };
	const board = /** @type {SVGSVGElement} */ (
		svg("svg", { class: "scene board", viewBox, role: "group", ...pointing }, thread, arrows, ...discs)
	);

	return new Promise((resolve) => {
		/** @type {(label: string, kind: string, result?: () => string[] | "remove") => HTMLElement} */
		const ending = (label, kind, result) => {
			const click = () => {
				dialog.close();
				resolve(result?.());
			};
			return h("button", { type: "button", class: kind, click }, label);
		};
		const close = () => {
			dialog.remove();
			resolve(undefined);
		};
		const endings = [
			ending("Done", "primary", () => links),
			ending("Cancel", ""),
			removable && ending("Remove", "danger", () => "remove"),
		];
		const dialog = h(
			"dialog",
			{ class: "panel drawing", "aria-label": title, close },
			h("h2", {}, title),
			h("small", {}, HINT),
			board,
			said,
			h("p", { class: "buttons" }, ...endings),
		);
		show();
		document.body.append(dialog);
		dialog.showModal();
	});
}
