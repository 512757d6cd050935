/** For the scripts with which tasks add editors to the boxes of their settings. */

/** @typedef {{spelling?: string, fault?: string}} Reading A text in its standard spelling, or why it has none. */

/**
 * Has the field's task read some texts on the server. Gives nothing if the server does not answer.
 * @param {HTMLElement} field The element that has `data-editor`.
 * @param {string[]} texts
 * @returns {Promise<Reading[] | undefined>}
 */
export async function readTexts(field, texts) {
	const token = /** @type {HTMLInputElement} */ (field.closest("form")?.querySelector("[name=csrf_token]"));
	const body = new URLSearchParams([["csrf_token", token.value], ...texts.map((text) => ["text", text])]);
	return fetch(`${field.dataset.readAt}`, { method: "POST", body })
		.then((reply) => (reply.ok ? reply.json() : undefined))
		.catch(() => undefined);
}
