/** The rating: a slider from 0 to 100 that has no value, and shows no handle, until it is used. */

import { h } from "../../shared/dom.js";
import { actions, button, card, heading, loadStyles, plain, words } from "../page.js";

await loadStyles(new URL("ratings.css", import.meta.url));

/** @typedef {{question: string, ends: string}} Asking The keys of the question's text, and of those of the two ends. */

/** @param {Asking} asking */
export function scale({ question, ends }) {
  const shown = h("output", { "aria-hidden": "true" });
  const hint = h("p", { class: "hint", role: "status" }, ...words("rating_hint"));
  const take = () => {
    slider.classList.remove("unset");
    slider.removeAttribute("aria-valuetext");
    shown.value = slider.value;
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 100,
    class: "unset",
    "aria-label": `${plain(question)} 0: ${plain(`low_${ends}`)}. 100: ${plain(`high_${ends}`)}.`,
    "aria-valuetext": plain("rating_none"),
    input: take,
    click: take, // A press on the very middle changes no value.
  });
  const labels = [h("span", {}, "0: ", ...words(`low_${ends}`)), h("span", {}, "100: ", ...words(`high_${ends}`))];
  return {
    element: h("div", { class: "scale" }, shown, slider, h("div", { class: "ends" }, ...labels), hint),
    answer() {
      if (!slider.classList.contains("unset")) return slider.valueAsNumber;
      hint.replaceChildren(...words("rating_empty"));
      return undefined;
    },
  };
}

/** @type {(asking: Asking, evidence: (counts: number[]) => HTMLElement) => MakeView} */
export const rating = (asking, evidence) => (step, respond) => {
  const control = scale(asking);
  const submit = (/** @type {MouseEvent} */ event) => {
    const answer = control.answer();
    if (answer !== undefined) respond(answer, event);
  };
  return {
    element: card(
      h("p", { class: "count" }, ...words("block_count", step)),
      heading(asking.question),
      step.counts && evidence(step.counts),
      control.element,
      actions(button("rating_submit", submit, "primary")),
    ),
  };
};
