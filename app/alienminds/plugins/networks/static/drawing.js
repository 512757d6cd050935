/** Draw a network: press the cause and then the effect, or drag from one to the other. */

import { pageScrolls } from "alienminds/run/fit.js";
import { button, config, plain, verbatim, words } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";
import { boardOf, overlay } from "./board.js";
import { pointIn, toggled } from "./links.js";
import { linksOf } from "./pictures.js";
import { describeLink, stage } from "./stage.js";

/** How near to a node a drag must end, in the picture's units. */
const REACH = 60;

/**
 * @param {BlockNodes} group
 * @param {string[] | null} candidates Null for any network without a loop.
 * @param {{draft?: Draft, previous?: string, trial?: Trial}} [given] A `trial` is shown under the arrows.
 * @returns {Control}
 */
export function drawing({ block, nodes }, candidates, { draft, previous = "", trial } = {}) {
	const { letters, ring, at, arrow, nameOf } = boardOf(nodes);
	/** @param {string} link */
	const label = (link) => ({ link: h("p", {}, ...describeLink(link, nodes)).textContent });
	const start = draft?.kept ?? previous;
	/** An empty drawing is "", and becomes the answer "none" only by a press of its own. */
	let network = "";
	let source = "";
	const allows = (/** @type {string} */ name) => candidates?.includes(name) ?? true;
	const scene = stage({ block, nodes, withArcs: true, withTrial: Boolean(trial) });
	const { element: board, picture } = trial ? scene.showTrial(trial.words, trial.zapped) : scene;
	const arrows = picture.appendChild(svg("g"));
	const band = picture.appendChild(svg("path", { class: "band" }));
	const hint = h(
		"p",
		{ class: "hint", role: "status" },
		...words(start && start === previous ? "draw_kept" : "draw_start"),
	);
	const list = h("div", { class: "actions links" });
	const offersNone = (candidates ?? config.settings.networks)?.includes("none") ?? true;
	const none = offersNone ? button("no_links", toggleNone, "small none") : undefined;

	/** @type {(node: string, message: (Node | string)[], refused?: boolean) => void} */
	function choose(node, message, refused = false) {
		source = node;
		for (const [i, handle] of handles.entries()) handle.setAttribute("aria-pressed", `${letters[i] === node}`);
		hint.replaceChildren(...message);
		hint.classList.toggle("refused", refused);
	}

	/** @param {string} name */
	function setNetwork(name) {
		network = name;
		draft?.keep(name);
		const links = linksOf(name);
		arrows.replaceChildren(...links.map(arrow));
		none?.setAttribute("aria-pressed", `${name === "none"}`);
		if (links.length || !none) list.replaceChildren(...links.map(chip));
		else if (!none.parentNode) list.replaceChildren(none);
	}

	function toggleNone() {
		setNetwork(network ? "" : "none");
		choose("", words(network ? "draw_none" : "draw_start"));
	}

	/** A drawing on the way to a candidate is allowed. @param {string} link */
	function toggle(link) {
		const { links, loop } = toggled(linksOf(network), link);
		const removing = !links.includes(link);
		// With at most two arrows, that limit is the rule that the instructions give.
		if (loop && config.settings.candidates !== "paper")
			return choose("", words("draw_loop", { loop: loop.map(nameOf).join("\u00a0→\u00a0") }), true);
		const fits = (/** @type {string} */ name) => links.every((drawn) => linksOf(name).includes(drawn));
		if (!removing && candidates && !candidates.some(fits)) return choose("", words("draw_refused"), true);
		setNetwork(links.join(" "));
		choose("", removing ? words("draw_removed", label(link)) : describeLink(link, nodes));
	}

	/** @param {string} link */
	function chip(link) {
		const click = () => {
			toggle(link);
			handles[letters.indexOf(link[0])].focus();
		};
		// A ring may have ten arrows, which in words would push Submit off the screen.
		const arrow = link.split(">").map(nameOf).join(" → ");
		const text = ring ? [verbatim(arrow)] : describeLink(link, nodes);
		// Voice control finds a button by what it shows.
		const name = plain("draw_remove", label(link)) + (ring ? `, ${arrow}` : "");
		return h("button", { type: "button", class: "small", "aria-label": name, click }, ...text);
	}

	/** @param {string} node */
	function press(node) {
		if (!source) choose(node, words("draw_from", { alien: nameOf(node) }));
		else if (source === node) choose("", words("draw_start"));
		else toggle(`${source}>${node}`);
	}

	/** @type {(node: string, point: DOMPoint) => number} */
	const distance = (node, { x, y }) => Math.hypot(at(node)[0] - x, at(node)[1] - y);

	/** Follows the pointer over the whole page, as a drag may curve outside the picture. @param {string} from */
	function drag(from) {
		const over = new AbortController();
		/** @param {PointerEvent} event */
		function follow(event) {
			const point = pointIn(picture, event);
			const moving = event.type === "pointermove";
			band.setAttribute("d", moving && distance(from, point) > 45 ? `M${at(from)}L${point.x} ${point.y}` : "");
			if (moving) return;
			over.abort();
			const to = letters.find((node) => distance(node, point) < REACH);
			if (event.type === "pointerup" && to && to !== from) toggle(`${from}>${to}`);
		}
		for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"]))
			addEventListener(type, follow, { signal: over.signal });
	}

	const handles = letters.map((node) =>
		h("button", {
			type: "button",
			"aria-label": plain("alien", { alien: nameOf(node) }),
			"aria-pressed": "false",
			click: () => press(node),
			pointerdown: (event) => event.isPrimary && !event.button && drag(node),
			// A swipe up or down scrolls, and draws nothing, unless this node was chosen or there is nowhere to scroll.
			touchmove: (event) => (source === node || !pageScrolls()) && event.cancelable && event.preventDefault(),
		}),
	);
	board.append(overlay(picture, "handles", handles));
	setNetwork(start);

	return {
		element: h("div", {}, board, hint, list),
		answer() {
			if (network && allows(network)) return network;
			choose("", words(network ? "draw_unfinished" : none ? "draw_empty_or_none" : "draw_empty"), true);
		},
	};
}
