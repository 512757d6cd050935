/** Plain signs for a cause and an effect, which suit whatever cover story a study gives them. */

import { loadStyles, words } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";

await loadStyles(new URL("ratings.css", import.meta.url));

/** @type {(kind: string, ...parts: Node[]) => SVGElement} */
export const sign = (kind, ...parts) =>
	svg("svg", { class: kind, viewBox: "-24 -24 48 48", "aria-hidden": "true" }, ...parts);

/** Each block's cause has its own colour. @param {number} block */
export const tint = (block) => `tint-${block % 5}`;

/** @type {(shape: string, present: boolean, block: number, kind?: string) => SVGElement} */
export const causeSign = (shape, present, block, kind = "") =>
	sign(
		`${kind} ${tint(block)}`,
		svg("path", { d: shape, class: present ? "tinted" : "outline" }),
		...(present ? [] : [svg("path", { d: "M-19 19 19-19", class: "outline" })]),
	);

/** @param {boolean} present */
export const causeWords = (present) => words(present ? "cause_present" : "cause_absent");

/** The evidence with the cause beside that without. @type {(content: (present: boolean) => Node[]) => HTMLElement} */
export const groups = (content) =>
	h(
		"div",
		{ class: "exhibit pair groups" },
		...[true, false].map((present) => h("div", {}, h("h2", {}, ...causeWords(present)), ...content(present))),
	);
