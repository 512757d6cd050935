/** Pictures and small parts that several screens of the tasks with networks share. */

import { words } from "alienminds/run/page.js";
import { recall } from "alienminds/run/storage.js";
import { options } from "alienminds/run/views.js";
import { h } from "alienminds/shared/dom.js";
import { look } from "look";
import { stage } from "./stage.js";

/** @type {(network: string, page: string) => HTMLElement} */
const example = (network, page) =>
	stage({ network, withTrial: true }).showTrial(look.examples[page].split(" "), look.exampleIntervention).element;

/** @type {Record<string, () => HTMLElement>} */
export const pictures = {
	meet: () => example("", "meet"),
	reading: () => example("A>B", "reading"),
	slips: () => example("A>B", "slips"),
	arrows: () => stage({ network: "A>B" }).element,
};

/** @type {NonNullable<Task["greeting"]>} */
export const greeting = (block, step) => stage({ block, nodes: step?.nodes }).element;

/** @type {(step: Step, respond: Respond) => HTMLElement} */
export const pick = (step, respond) => options(step, respond, stage({ network: step.network }).element);

/** The line above a trial. @type {(block: number, trial?: number, total?: number) => (Node | string)[]} */
export const blockAndTrial = (block, trial, total) => [
	...words("block_count", { block }),
	...(trial ? [" · ", ...words("trial_count", { trial, total })] : []),
];

/** @type {(...counts: Parameters<typeof blockAndTrial>) => HTMLElement} */
export const countLine = (...counts) => h("p", { class: "count" }, ...blockAndTrial(...counts));

/** @param {string} key */
export const caption = (key) => h("figcaption", {}, ...words(key));

/** The latest answer given in this browser. @returns {{block?: number, seq?: number, given?: string}} */
export const latestAnswer = () => recall("answer")[0] ?? {};
