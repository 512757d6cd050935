/** Particle counts with the field on and off. */

import { heading, words } from "alienminds/run/page.js";
import { rating, scale } from "alienminds/run/scale.js";
import { options } from "alienminds/run/views.js";
import { h, svg } from "alienminds/shared/dom.js";
import { causeSign, groups, sign, tint } from "./signs.js";

const CRYSTAL = "M0-21 13-8 9 19H-9L-13-8z";
const GOLDEN_ANGLE = 2.39996;
const scaleTexts = { question: "question_rate", ends: "rate" };

/** Dots spiral out evenly, so the area that they cover grows with the count. @type {(count: number, most: number, block?: number) => SVGElement} */
function particles(count, most, block = 0) {
	const spacing = 21 / Math.sqrt(Math.max(most, 100) + 12);
	const dots = Array.from({ length: count }, (_, i) => {
		const [radius, angle] = [spacing * Math.sqrt(i + 12), i * GOLDEN_ANGLE];
		return svg("circle", {
			cx: radius * Math.cos(angle),
			cy: radius * Math.sin(angle),
			r: 0.45 * spacing,
			class: "lit",
		});
	});
	return sign(
		`particles ${tint(block)}`,
		svg("path", { d: CRYSTAL, class: "tinted", transform: `scale(${spacing / 8.5})` }),
		...dots,
	);
}

/** To two decimals, or to two digits for less than one. @param {number} time */
const rounded = (time) => Number(time < 1 ? time.toPrecision(2) : time.toFixed(2));

/** @type {(counts: number[], block?: number) => HTMLElement} */
const evidence = ([on, off, timeOn = 1, timeOff = 1], block) =>
	groups((present) => {
		const [count, time] = present ? [on, rounded(timeOn)] : [off, rounded(timeOff)];
		const caption = h("p", {}, ...words("particle_count", { count }), h("br"), ...words("exposure", { time }));
		return [particles(count, Math.max(on, off), block), caption];
	});

/** @param {number} block */
const greeting = (block) => h("div", {}, causeSign(CRYSTAL, true, block, "greeting"));

/** @type {Record<string, () => HTMLElement>} */
const pictures = { story: () => h("div", { class: "actions" }, particles(30, 30)), counts: () => evidence([25, 18]) };

/** @type {Task} */
export const task = {
	views: { rating: rating(scaleTexts, ({ counts, block }) => [heading(scaleTexts.question), evidence(counts, block)]) },
	controls: { pick: (step, respond) => options(step, respond, step.topic === "particles" && evidence([9, 16])) },
	picture: (page) => pictures[page]?.() ?? scale(scaleTexts).element,
	greeting,
};
