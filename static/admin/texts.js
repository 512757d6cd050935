/** Keeps each preview on the Texts page in step with its boxes. The server renders it, as it does for participants. */

import { postFields } from "./post.js";

const PAUSE_MS = 250;

for (const row of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-preview]"))) {
	const shown = /** @type {HTMLElement} */ (row.querySelector(".preview"));
	let edits = 0;

	/** @param {number} edit */
	async function refresh(edit) {
		if (edit !== edits) return;
		const form = new FormData(row.closest("form") ?? undefined);
		const names = ["version", ...[...row.querySelectorAll("textarea")].map((box) => box.name)];
		const fields = names.map((name) => [name, `${form.get(name)}`]);
		const html = await postFields(`${row.dataset.preview}`, row, fields);
		if (edit !== edits) return;
		if (html === undefined) shown.textContent = "There is no preview just now. What you type is kept.";
		else shown.innerHTML = html;
	}

	row.addEventListener("input", () => setTimeout(refresh, PAUSE_MS, ++edits));
}

for (const link of document.querySelectorAll(".screens nav a")) {
	link.addEventListener("click", () =>
		document.querySelector(`${link.getAttribute("href")}`)?.setAttribute("open", ""),
	);
}
