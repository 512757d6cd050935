/** The look of aliens: in a row with the zapper below, or smaller in a ring with the zapper beside them. */

import { boardOf } from "alienminds/plugins/networks/board.js";
import { scene } from "alienminds/plugins/networks/pictures.js";
import { verbatim } from "alienminds/run/page.js";
import { h, svg } from "alienminds/shared/dom.js";

/** @type {(position: number[], ring: boolean) => string} */
function transformAt([x, y], ring) {
	return `translate(${x} ${y}) scale(${ring ? 0.8 : 1}) translate(0 -52)`;
}

/** In a ring the zapper aims from the inside, and keeps clear of the lowest balloon. @param {number[]} position */
const zapperAngle = ([x, y]) => (x < 179 ? -1 : 1) * (y > 1 ? 108 : 90);

/** @param {StageOptions} options */
function viewBox({ network = "", withArcs = /A>C|C>A/.test(network), withIntervention, withTrial, nodes }) {
	const { ring, span } = boardOf(nodes);
	const [first, last] = span(1);
	const top = ring ? first - (withTrial ? 98 : 46) : withArcs ? -48 : 0;
	const bottom = ring ? last + (withIntervention ? 62 : 46) : withIntervention ? 162 : 96;
	return `0 ${top} 360 ${bottom - top}`;
}

/** Each block's group has its own colour and shape. Within a group, only the letters differ. @type {Look} */
export const look = {
	word: (word) => word,
	cell: (word) => [verbatim(word)],
	examples: { meet: "TUS JOF PIF KEB VUD", reading: "JOF JOF TUS KEB VUD", slips: "PIF TUS JOF KEB VUD" },
	wordWithoutLinks: (i, fixed) => (fixed ? "ZZZ" : look.examples.meet.split(" ")[i]),

	draw(options) {
		const { block = 0, nodes } = options;
		const { letters, ring, at } = boardOf(nodes);
		const bodies = letters.map((alien) =>
			svg(
				"g",
				{ transform: transformAt(at(alien), ring) },
				svg("use", { href: `#alien-${block % 3}` }),
				svg("text", { y: 79 }, alien),
			),
		);
		const picture = scene(`tint-${block % 5}`, viewBox(options), ...bodies);
		const balloons = letters.map(() => h("div", { class: "balloon" }));
		const zapper = svg("use", { href: "#zapper", class: "zapper" });
		return {
			picture,
			readouts: balloons,
			show(observations, fixed) {
				for (const [i, balloon] of balloons.entries())
					balloon.replaceChildren(observations[i] ? verbatim(observations[i]) : "");
				for (const alien of fixed.keys()) {
					zapper.setAttribute(
						"transform",
						`${transformAt(at(alien), ring)} rotate(${ring ? zapperAngle(at(alien)) : 0} 0 52)`,
					);
					if (!zapper.parentNode) picture.prepend(zapper);
				}
			},
		};
	},
};
