/** What stands beside the main card: the block's candidates, and the list of its trials. */

import { h } from "../../shared/dom.js";
import { config, verbatim, words } from "../page.js";
import { fixedBy, letters } from "./board.js";
import { FEW, sheet } from "./grid.js";
import { look } from "./stage.js";

/** The ring marks the node that was fixed, and not its word. @type {(trial: Trial, i: number) => HTMLElement} */
export const historyRow = (trial, i) =>
  h(
    "tr",
    {},
    h("th", { scope: "row" }, `${i + 1}`),
    ...letters.map((node, n) => {
      const fixed = fixedBy(trial.zapped).has(node);
      const note = fixed && h("span", { class: "unseen" }, " ", ...words("history_zapped"));
      return h("td", { class: fixed && "zapped" }, ...look.cell(trial.words[n]), note);
    }),
  );

/** @param {Trial[]} trials */
function history(trials) {
  const titles = [words("history_trial"), ...letters.map((node) => [verbatim(node)])];
  const head = h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, ...title))));
  const table = h("table", {}, head, h("tbody", {}, ...trials.map(historyRow)));
  return h("div", { class: "card history" }, h("h2", {}, ...words("history")), table);
}

/** @param {string[]} networks */
const suspects = (networks) =>
  h("div", { class: "card candidates" }, h("h2", {}, ...words("candidates")), sheet(networks));

/** The candidates to keep in view: the block's own, or the study's if they are few. @param {Step} step */
export function inView(step) {
  const { candidates, networks } = config.settings;
  return step.candidates ?? (candidates === "list" && networks.length <= FEW ? networks : undefined);
}

/** @type {(main: HTMLElement, trials: Trial[], networks?: string[]) => HTMLElement} */
export function withPanels(main, trials, networks) {
  const panels = [networks && suspects(networks), config.settings.history && history(trials)];
  if (!panels.some(Boolean)) return main;
  return h("div", { class: "with-panels" }, main, h("div", { class: "panels" }, ...panels));
}
