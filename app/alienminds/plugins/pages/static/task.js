/** A page of text, or a break. A questionnaire is drawn as the closing questions are. */

import { actions, button, card, prose, speak, words } from "alienminds/run/page.js";
import { draftOf } from "alienminds/run/storage.js";
import { h } from "alienminds/shared/dom.js";

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/** @type {MakeView} */
function page(step, respond) {
	const draft = draftOf(step);
	// A reload does not start the wait again, and a clock that is set back does not lengthen it.
	const whole = 1000 * step.least_seconds;
	const endsAt = performance.now() + Math.min(whole, (draft.kept ?? Infinity) - Date.now());
	const secondsLeft = () => Math.ceil((endsAt - performance.now()) / 1000);
	if (draft.kept === undefined) draft.keep(Date.now() + whole);

	const wait = h("p", { class: "hint", role: "timer", id: "wait" });
	const next = button("next", (event) => secondsLeft() <= 0 && respond("next", event), "primary");
	next.setAttribute("aria-describedby", "wait");
	(function tick() {
		const left = secondsLeft();
		if (left <= 0 && next.ariaDisabled === "true" && next.isConnected) speak(...words("next"));
		next.setAttribute("aria-disabled", `${left > 0}`);
		wait.replaceChildren(...(left > 0 ? words("page_wait", { time: clock(left) }) : []));
		if (left > 0) setTimeout(tick, 250);
	})();
	return { element: card(prose(step.html), actions(next), wait), scrolls: true };
}

export const task = { views: { page } };
