/** The screens of the coins task. */

import { actions, button, card, heading } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";

/** @type {MakeView} */
function guess(step, respond) {
	const choice = (/** @type {string} */ name) => button(name, (event) => respond(name, event));
	return { element: card(heading("question", step), actions(...step.options.map(choice))) };
}

const coin = () => h("p", { class: "code", "aria-hidden": "true" }, "◐");

/** @type {Task} */
export const task = { views: { guess }, picture: coin, greeting: coin };
