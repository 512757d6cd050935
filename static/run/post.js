import { pause } from "../shared/dom.js";

/**
 * Post JSON once. Status 0 means that our server did not answer: a proxy's or a Wi-Fi portal's page is
 * not JSON, so it can never pass for an acknowledgement.
 * @param {string} url
 * @param {unknown} content
 * @returns {Promise<{status: number, body: any}>}
 */
export async function post(url, content) {
	const abort = new AbortController();
	const body = JSON.stringify(content);
	// Long closing answers need time to get through a slow link.
	const timer = setTimeout(() => abort.abort(), 15000 + body.length / 4);
	try {
		const headers = { "Content-Type": "application/json" };
		const reply = await fetch(url, { method: "POST", headers, body, signal: abort.signal });
		return { status: reply.status, body: await reply.json() };
	} catch {
		return { status: 0, body: {} };
	} finally {
		clearTimeout(timer);
	}
}

/**
 * Post again and again until the server either accepts or refuses the request.
 * @param {string} url
 * @param {() => unknown} content Called for each try.
 * @param {(status: number) => void} [onTrouble]
 */
export async function postWithRetry(url, content, onTrouble) {
	for (let wait = 250; ; wait = Math.min(2 * wait, 3000)) {
		const reply = await post(url, content());
		if (reply.status === 200 || (reply.status >= 400 && reply.status < 500 && reply.body?.error)) return reply;
		onTrouble?.(reply.status);
		await pause(wait * (0.5 + Math.random()));
	}
}
