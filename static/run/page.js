/** What the server put in the page, and the study's texts. */

import { find, h } from "../shared/dom.js";

/** @type {Config} */
export const config = JSON.parse(find("#config").textContent ?? "");

/** Text that a browser's translation must leave alone. @param {string} text */
export const verbatim = (text) => h("span", { translate: "no", class: "notranslate" }, text);

/** @type {(key: string, values?: Record<string, unknown>) => (Node | string)[]} */
export const words = (key, values = {}) =>
	config.text[key].split(/\{([a-z_]+)\}/).map((part, i) => (i % 2 ? verbatim(`${values[part]}`) : part));

/** The same as one string, for an attribute. @type {(key: string, values?: Record<string, unknown>) => string} */
export const plain = (key, values) => h("p", {}, ...words(key, values)).textContent ?? "";

/** @type {(key: string, click: (event: MouseEvent) => void, kind?: string) => HTMLButtonElement} */
export const button = (key, click, kind = "") => h("button", { type: "button", class: kind, click }, ...words(key));

/** @type {(key: string, values?: Record<string, unknown>) => HTMLElement} */
export const heading = (key, values) => h("h1", {}, ...words(key, values));

/** The line above a heading. @type {typeof heading} */
export const counter = (key, values) => h("p", { class: "count" }, ...words(key, values));

/** @type {(...children: import("../shared/dom.js").Child[]) => HTMLElement} */
export const card = (...children) => h("div", { class: "card" }, ...children);

/** @type {typeof card} */
export const actions = (...children) => h("div", { class: "actions" }, ...children);

/** The button of a screen that asks nothing. @param {Respond} respond */
export const nextButton = (respond, key = "next") => button(key, (event) => respond("next", event), "primary");

/** The button that answers, once `answer` gives something. @type {(key: string, answer: () => unknown, respond: Respond) => HTMLElement} */
export function submitButton(key, answer, respond) {
	const submit = (/** @type {MouseEvent} */ event) => {
		const given = answer();
		if (given !== undefined) respond(given, event);
	};
	return actions(button(key, submit, "primary"));
}

/** Markdown that the server rendered, with all raw HTML escaped. @param {string} html */
export function prose(html) {
	const element = h("div", { class: "prose" });
	element.innerHTML = html;
	for (const link of element.querySelectorAll("a")) link.target = "_blank";
	for (const image of element.querySelectorAll("img")) image.src = config.images[`${image.dataset.image}`];
	return element;
}

/** Tell a screen reader. @param {(Node | string)[]} message */
export const speak = (...message) => find("#spoken").replaceChildren(h("span", {}, ...message));

/** For a style sheet that only some settings need. The module that needs it awaits it. @param {URL} url */
export const loadStyles = (url) =>
	new Promise((load, error) => {
		// A plugin's styles apply only while its part lasts.
		const setup = url.pathname.includes("/plugins/") && config.setup;
		document.head.append(h("link", { rel: "stylesheet", href: url.href, "data-setup": setup, load, error }));
	});
