/**
 * Posts some fields with the token of the form that an element is in. Gives nothing unless the server accepts them.
 * @param {string} url
 * @param {Element} inForm
 * @param {string[][]} fields
 * @returns {Promise<string | undefined>}
 */
export function postFields(url, inForm, fields) {
	const token = /** @type {HTMLInputElement} */ (inForm.closest("form")?.querySelector("[name=csrf_token]"));
	return fetch(url, { method: "POST", body: new URLSearchParams([[token.name, token.value], ...fields]) })
		.then((reply) => (reply.ok && !reply.redirected ? reply.text() : undefined))
		.catch(() => undefined);
}
