/** For the scripts with which tasks add editors to the boxes of their settings. */

import { postFields } from "./post.js";

/** @typedef {{spelling?: string, fault?: string}} Reading A text in its standard spelling, or why it has none. */

/**
 * Has the field's task read some texts on the server. Gives nothing if the server does not answer.
 * @param {HTMLElement} field The element that has `data-editor`.
 * @param {string[]} texts
 * @returns {Promise<Reading[] | undefined>}
 */
export async function readTexts(field, texts) {
	const fields = texts.map((text) => ["text", text]);
	const reply = await postFields(`${field.dataset.readAt}`, field, fields);
	return reply && JSON.parse(reply);
}
