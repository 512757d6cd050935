/** A slider over whole numbers that has no value, and shows no handle, until it is used. */

import { h } from "../shared/dom.js";
import { loadStyles } from "./page.js";

/** How far a finger must move, in pixels, before it counts as sliding or scrolling. */
const MOVE_THRESHOLD = 10;
/** The handle's width in slider.css. Its middle stops half of this short of each end. */
const HANDLE_REM = 1.8;

/** Whoever shows a slider awaits this first. */
export const loadSliderStyles = () => loadStyles(new URL("slider.css", import.meta.url));

/**
 * Gives the slider, the element that shows its value, and a way to empty it.
 *
 * The browser's own slider serves keys and screen readers. Pointers are followed here, because browsers move
 * the handle under a finger that is only scrolling, and some ignore a tap on the line.
 * @param {string} label
 * @param {string} unsetLabel What a screen reader says until there is a value.
 * @param {number | undefined} value
 * @param {(value: number | undefined) => void} onChange
 */
export function slider(label, unsetLabel, value, onChange, [min, max] = [0, 100]) {
	const input = h("input", { type: "range", min, max, "aria-label": label });
	const shown = h("output", { "aria-hidden": "true" });
	/** @type {{x: number, y: number, before: number | undefined, sliding: boolean} | undefined} */
	let press;
	/** A touch outlasts its pointer once it has become a scroll. */
	let touching = false;

	function draw() {
		shown.value = `${value ?? ""}`;
		input.valueAsNumber = value ?? Math.round((min + max) / 2);
		input.classList.toggle("unset", value === undefined);
		if (value === undefined) input.setAttribute("aria-valuetext", unsetLabel);
		else input.removeAttribute("aria-valuetext");
	}

	/** @param {number | undefined} next */
	function set(next) {
		value = next;
		draw();
		onChange(value);
	}

	/** @param {PointerEvent} event */
	function moveTo({ clientX }) {
		const { left, width } = input.getBoundingClientRect();
		const handle = HANDLE_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
		const share = Math.min(1, Math.max(0, (clientX - left - handle / 2) / (width - handle)));
		set(min + Math.round((max - min) * (getComputedStyle(input).direction === "rtl" ? 1 - share : share)));
	}

	input.addEventListener("input", () => (press || touching ? draw() : set(input.valueAsNumber)));
	input.addEventListener("mousedown", (event) => event.preventDefault());
	input.addEventListener("pointerdown", (event) => {
		if (event.button || !event.isPrimary) return;
		touching = event.pointerType === "touch";
		press = { x: event.clientX, y: event.clientY, before: value, sliding: event.pointerType === "mouse" };
		input.setPointerCapture(event.pointerId);
		if (press.sliding) moveTo(event);
	});
	input.addEventListener("pointermove", (event) => {
		if (!press || !event.isPrimary) return;
		press.sliding ||= Math.abs(event.clientX - press.x) > Math.max(MOVE_THRESHOLD, Math.abs(event.clientY - press.y));
		if (press.sliding) moveTo(event);
	});
	input.addEventListener("pointerup", (event) => {
		if (!press || !event.isPrimary) return;
		if (press.sliding || Math.abs(event.clientY - press.y) <= MOVE_THRESHOLD) moveTo(event);
		press = undefined;
		input.focus({ preventScroll: true });
	});
	input.addEventListener("pointercancel", () => {
		if (press) set(press.before);
		press = undefined;
	});
	for (const type of ["touchend", "touchcancel"]) {
		// The browser's own answer to the touch comes after this event.
		input.addEventListener(type, () =>
			setTimeout(() => {
				touching = false;
			}),
		);
	}
	draw();
	return { input, shown, empty: () => set(undefined) };
}
