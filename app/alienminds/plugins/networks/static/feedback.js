/** The screen after a block, which sets the answer beside the true network. */

import { actions, card, heading, loadStyles, nextButton, words } from "alienminds/run/page.js";
import { h } from "alienminds/shared/dom.js";
import { boardOf } from "./board.js";
import { caption, countLine } from "./common.js";
import { describeNetwork, stage } from "./stage.js";
import { sheet } from "./tiles.js";

await loadStyles(new URL("feedback.css", import.meta.url));

/** @type {MakeView} */
export function feedback({ block, nodes, answer, truth, right, earned }, respond) {
	const { ring } = boardOf(nodes);
	/** @type {(networks: string[]) => Element[]} */
	const drawn = (networks) =>
		ring
			? [sheet(networks, nodes)]
			: networks.flatMap((network) => [
					stage({ block, nodes, network, withArcs: true }).picture,
					describeNetwork(network),
				]);
	const next = nextButton(respond);
	const verdict = right ? (answer.length > 1 ? "among" : "right") : "wrong";
	const points = earned && h("p", {}, h("strong", {}, ...words("feedback_points", earned)));
	const shown =
		verdict === "right"
			? stage({ block, nodes, network: truth }).element
			: h(
					"div",
					{ class: ring ? "pair verdict" : "pair compare" },
					h("figure", {}, caption("feedback_yours"), ...drawn(answer)),
					h("figure", {}, caption("feedback_truth"), ...drawn([truth])),
				);
	return {
		element: card(countLine(block), heading(`feedback_${verdict}`), points, shown, actions(next)),
		focus: next,
	};
}
