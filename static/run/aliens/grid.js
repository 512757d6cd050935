/** Candidate networks: as a sheet to look at, a grid to tick, or buttons to press. */

import { h } from "../../shared/dom.js";
import { compact } from "../../shared/networks.js";
import { plain, words } from "../page.js";
import { letters, ring } from "./board.js";
import { described } from "./stage.js";

/** So many candidates get large pictures, and stay in view. */
export const FEW = 4;

/** @param {string} name */
const tile = (name) => [compact(name, letters.length, ring), described(name)];

/** @param {string[]} networks */
const kind = (networks) => `tiles${ring ? " square" : ""}${networks.length <= FEW ? " few" : ""}`;

/** @param {string[]} networks */
export const sheet = (networks) =>
  h("div", { class: kind(networks) }, ...networks.map((name) => h("div", { class: "tile" }, ...tile(name))));

/** @param {string[]} networks @returns {Control} */
export function grid(networks) {
  const boxes = networks.map((value) => h("input", { type: "checkbox", value }));
  const ticked = () => networks.filter((_, i) => boxes[i].checked);
  const hint = h("p", { class: "hint", role: "status" }, ...words("grid_hint"));
  const change = () => hint.replaceChildren(...words("grid_count", { count: ticked().length }));
  const tiles = networks.map((name, i) => h("label", { class: "tile" }, boxes[i], ...tile(name)));
  const group = h("div", { class: kind(networks), role: "group", "aria-label": plain("grid_hint"), change }, ...tiles);
  return {
    element: h("div", {}, group, hint),
    answer() {
      if (!ticked().length) hint.replaceChildren(...words("grid_empty"));
      return ticked().join("|");
    },
  };
}

/** One press answers. @type {(networks: string[], respond: Respond) => HTMLElement} */
export function picker(networks, respond) {
  const buttons = networks.map((value) =>
    h("button", { type: "button", class: "tile", value, click: (event) => respond(value, event) }, ...tile(value)),
  );
  return h(
    "div",
    {},
    h("p", { class: "hint" }, ...words("pick_hint")),
    h("div", { class: kind(networks) }, ...buttons),
  );
}
