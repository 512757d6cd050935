/**
 * Shows the networks that are typed in a box as pictures, and lets them be drawn. The box stays the only record.
 *
 * The editor's name says what it holds: "networks", "network-problems" with their candidates, or one "network-problem".
 */

import { readTexts } from "alienminds/admin/editors.js";
import { h } from "alienminds/shared/dom.js";
import { compact, linksOf } from "../pictures.js";
import { drawNetwork } from "./drawing_dialog.js";

const LETTERS = "ABCDE";
const MOST_PICTURES = 300;
const NAMED_LISTS = /^\s*(paper|all)\s*$/i;

/** What the server made of each text that has been typed. @type {Map<string, import("alienminds/admin/editors.js").Reading>} */
const readings = new Map();

/** @param {HTMLElement} field */
function enhance(field) {
	const box = /** @type {HTMLInputElement} */ (field.querySelector("input, textarea"));
	const kind = field.dataset.editor;
	// A condition's boxes have names that begin alike.
	const nodesBox = /** @type {HTMLInputElement | null} */ (document.getElementById(box.name.replace(/\w+$/, "nodes")));
	const pictures = h("div", { class: "drawn" });
	box.after(pictures);
	let isReading = false;

	/** Each line's networks, as they are typed. */
	const lines = () =>
		(NAMED_LISTS.test(box.value) ? [] : box.value.split("\n"))
			.map((line) => line.split(/[|\t]/).flatMap((text) => text.trim() || []))
			.filter((line) => line.length);

	/** @param {string[]} links */
	function nodesFor(links) {
		const set = Number.parseInt(nodesBox?.value || nodesBox?.placeholder || "", 10) || 3;
		const linked = [...links.join("")].map((letter) => LETTERS.indexOf(letter) + 1);
		return Math.min(Math.max(2, set, ...linked), LETTERS.length);
	}

	/** @type {(title: string, row: number, column: number) => Promise<void>} */
	async function draw(title, row, column) {
		const all = lines();
		const typed = all[row]?.[column];
		const start = linksOf(readings.get(typed)?.spelling ?? "");
		const drawn = await drawNetwork(title, start, nodesFor(start), typed !== undefined);
		if (!drawn) return;
		const networks = drawn === "remove" ? [] : [drawn.join(" ") || "none"];
		for (const spelling of networks) readings.set(spelling, { spelling });
		all[row] ??= [];
		all[row].splice(column, 1, ...networks);
		box.value = all.flatMap((line) => line.join(" | ") || []).join("\n");
		await show();
		const buttons = [...pictures.querySelectorAll("button")];
		(buttons.find((button) => button.value === `${row}.${column}`) ?? buttons.at(-1))?.focus();
	}

	/** @type {(title: string, row: number, column: number, typed: string) => HTMLElement} */
	function picture(title, row, column, typed) {
		const { spelling, fault } = readings.get(typed) ?? {};
		const refusal = "Not a network";
		const shown = spelling ? compact(spelling, nodesFor(linksOf(spelling)), true) : h("span", {}, refusal);
		const name = `${title}: ${typed}${spelling ? "" : `. ${refusal}`}`;
		const click = () => draw(title, row, column);
		const facts = { type: "button", value: `${row}.${column}`, "aria-label": name, click };
		return h("button", { ...facts, class: spelling ? "picture" : "picture danger", title: fault }, shown);
	}

	/** @type {(label: string, title: string, row: number, column: number) => HTMLElement} */
	const adding = (label, title, row, column) =>
		h("button", { type: "button", class: "add", click: () => draw(title, row, column) }, label);

	/** @type {(line: string[], row: number) => HTMLElement[]} */
	function problem(line, row) {
		const name = kind === "network-problem" ? "The problem" : `Problem ${row + 1}`;
		const title = (/** @type {number} */ column) => `${name}, candidate ${column + 1}`;
		const drawn = line.map((typed, column) => picture(line.length > 1 ? title(column) : name, row, column, typed));
		const more = adding("+", title(line.length), row, line.length);
		more.title = more.ariaLabel = `Add a candidate to ${name.toLowerCase()}`;
		return [h("div", { class: "problem" }, kind === "network-problems" && h("b", {}, `${row + 1}`), ...drawn, more)];
	}

	/** @type {(line: string[], row: number) => HTMLElement[]} */
	const listed = (line, row) => line.map((typed, column) => picture(`Network ${row + 1}`, row, column, typed));

	/** @returns {Promise<void>} */
	async function show() {
		const all = lines();
		let count = 0;
		const shown = all.filter((line) => {
			count += line.length;
			return count <= MOST_PICTURES;
		});
		const unread = [...new Set(shown.flat())].filter((typed) => !readings.has(typed));
		if (unread.length) {
			if (isReading) return;
			isReading = true;
			const found = await readTexts(field, unread);
			isReading = false;
			if (!found)
				return pictures.replaceChildren(h("small", {}, "There are no pictures just now. What you type is kept."));
			for (const [i, reading] of found.entries()) readings.set(unread[i], reading);
			return show(); // More may have been typed meanwhile.
		}
		pictures.replaceChildren(...shown.flatMap(kind === "networks" ? listed : problem));
		if (shown.length < all.length) pictures.append(h("small", {}, `${all.length - shown.length} more are not drawn.`));
		const next = all.length;
		if (kind === "networks") pictures.append(adding("Draw a network", `Network ${next + 1}`, next, 0));
		else if (kind === "network-problems") pictures.append(adding("Draw a problem", `Problem ${next + 1}`, next, 0));
		else if (!next) pictures.append(adding("Draw the network", "The problem", 0, 0));
	}

	for (const control of [box, nodesBox]) control?.addEventListener("input", show);
	addEventListener("pageshow", show); // Going back restores the box with no input event.
	show();
}

const EDITORS = "[data-editor=networks], [data-editor=network-problems], [data-editor=network-problem]";
for (const field of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(EDITORS))) enhance(field);
