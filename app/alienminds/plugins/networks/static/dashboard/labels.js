/** Puts a picture above the name of each network that the page lists. */

import { compact } from "../pictures.js";

for (const label of document.querySelectorAll(".network")) {
	const nodes = Number(label.getAttribute("data-nodes"));
	label.prepend(compact(label.textContent ?? "", nodes, label.hasAttribute("data-ring") || undefined));
}
