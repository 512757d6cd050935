/** Conveniences for the dashboard, which also works without them. */

const REFRESH_MS = 5000;

for (const button of document.querySelectorAll("[data-copy]")) {
	button.addEventListener("click", async () => {
		const source = /** @type {HTMLInputElement} */ (button.parentElement?.querySelector("[readonly]"));
		source.select();
		if (!navigator.clipboard) return; // Plain HTTP has none, and leaves the text selected.
		await navigator.clipboard.writeText(source.value);
		button.textContent = "Copied";
		setTimeout(() => button.replaceChildren("Copy"), 2000);
	});
}

for (const button of document.querySelectorAll("[data-confirm]")) {
	button.addEventListener(
		"click",
		(event) => confirm(`${button.getAttribute("data-confirm")}`) || event.preventDefault(),
	);
}

/** @param {Element} live */
async function refresh(live) {
	const wanted = document.querySelector("#refresh:checked") && !document.hidden && !live.matches(":focus-within");
	if (wanted) {
		const html = await fetch(location.href).then(
			(reply) => reply.text(),
			() => "",
		);
		const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
		if (fresh) live.replaceChildren(...fresh.childNodes);
		live.classList.toggle("stale", !fresh);
	}
	setTimeout(refresh, REFRESH_MS, live);
}

for (const live of document.querySelectorAll("#live")) setTimeout(refresh, REFRESH_MS, live);
