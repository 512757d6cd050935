/** Aliens or a device: trials, tests, answers, confidence and feedback. */

import { h } from "../../shared/dom.js";
import { ring } from "../aliens/board.js";
import { greeting, pick, pictures, whereabouts } from "../aliens/common.js";
import { drawing } from "../aliens/drawing.js";
import { grid, picker, sheet } from "../aliens/grid.js";
import { historyRow, inView, withPanels } from "../aliens/panels.js";
import { described, stage, thoughtWords } from "../aliens/stage.js";
import * as zapping from "../aliens/zapping.js";
import { actions, button, card, config, heading, words } from "../page.js";
import { keep, recall } from "../storage.js";

const ZAP_MS = 450;
const { settings } = config;
const total = settings.trials + settings.zapped_trials;
const [{ tester }, ratings] = await Promise.all([
  settings.tests === "any" ? import("../aliens/switches.js") : zapping,
  settings.confidence ? import("../ratings/scale.js") : undefined,
]);

/** @type {(block: number, trial?: number) => HTMLElement} */
const count = (block, trial) => h("p", { class: "count" }, ...whereabouts(block, trial, total));

/** @type {MakeView} */
function trial(first, respond) {
  const { block, history } = first;
  const { zapped } = history.at(-1);
  const scene = stage({ block, balloons: true, zapper: Boolean(zapped) }).think([], zapped);
  const where = count(block);
  const next = button("next_trial", (event) => respond("next", event), "primary");
  const title = zapped ? heading("zapped_title", { alien: zapped }) : heading("watch_title");
  const note = zapped && settings.yoked && h("p", { class: "hint" }, ...words("yoked_note"));
  const main = card(where, title, note, scene.element, actions(next));
  const element = withPanels(main, history.slice(0, -1), inView(first));
  return {
    element,
    focus: next,
    stimulus: {
      continues: (step) => step.kind === "trial" && step.block === block && step.history.at(-1).zapped === zapped,
      hide: () => scene.think([], zapped),
      show(step) {
        const thoughts = step.history.at(-1).words;
        scene.think(thoughts, zapped);
        where.replaceChildren(...whereabouts(block, step.trial, total));
        element.querySelector("tbody")?.replaceChildren(...step.history.map(historyRow));
        const chosen = note ? `${title.textContent}. ${note.textContent} ` : "";
        return [...words("trial_count", { trial: step.trial, total }), ". ", chosen, ...thoughtWords(thoughts, zapped)];
      },
    },
  };
}

/** @type {MakeView} */
function zap(step, respond) {
  const main = card(count(step.block, step.trial), heading("zap_title"), tester(step.block, respond));
  return { element: withPanels(main, step.history, inView(step)), linger: settings.tests === "any" ? 0 : ZAP_MS };
}

/** @type {(control: {element: HTMLElement, answer: () => unknown}, respond: Respond) => HTMLElement} */
function submitting(control, respond) {
  const submit = (/** @type {MouseEvent} */ event) => {
    const given = control.answer() ?? "";
    if (given !== "") respond(given, event);
  };
  return h("div", {}, control.element, actions(button("submit", submit, "primary")));
}

/** @type {(step: Step, respond: Respond, start?: string) => HTMLElement} */
function answering({ block = 0, candidates = settings.networks }, respond, start) {
  if (settings.answer === "pick") return picker(candidates, respond);
  return submitting(settings.answer === "grid" ? grid(candidates) : drawing(block, candidates, start), respond);
}

/** The latest answer given in this browser. @returns {{block?: number, seq?: number, given?: string}} */
const latest = () => recall("answer")[0] ?? {};

/** @type {MakeView} */
function answer(step, respond) {
  const { block, seq } = step;
  const again = settings.answers === "after_each";
  /** @type {Respond} */
  const remembering = (given, event) => {
    const taken = respond(given, event);
    if (taken && (again || ratings)) keep("answer", { block, seq, given });
    return taken;
  };
  const control = answering(step, remembering, again && latest().block === block ? latest().given : "");
  const main = card(count(block), heading(`${step.which}_title`), control);
  return { element: withPanels(main, step.history, settings.answer === "draw" ? inView(step) : undefined) };
}

/** @type {MakeView} */
function confidence(step, respond) {
  const { seq, given } = latest();
  const own =
    given && seq === step.seq - 1 && h("figure", { class: "own" }, caption("feedback_yours"), sheet(given.split("|")));
  const control = ratings && submitting(ratings.scale({ question: "confidence_title", ends: "confidence" }), respond);
  const main = card(count(step.block), heading("confidence_title"), own, control);
  return { element: withPanels(main, step.history, own ? undefined : inView(step)) };
}

/** @param {string} key */
const caption = (key) => h("figcaption", {}, ...words(key));

/** @type {MakeView} */
function feedback({ block, answer, truth, right }, respond) {
  /** @type {(networks: string[]) => Element[]} */
  const drawn = (networks) =>
    ring
      ? [sheet(networks)]
      : networks.flatMap((network) => [stage({ block, network, arcs: true }).picture, described(network)]);
  const next = button("next", (event) => respond("next", event), "primary");
  const verdict = right ? (answer.length > 1 ? "among" : "right") : "wrong";
  const shown =
    verdict === "right"
      ? stage({ block, network: truth }).element
      : h(
          "div",
          { class: ring ? "pair verdict" : "pair compare" },
          h("figure", {}, caption("feedback_yours"), ...drawn(answer)),
          h("figure", {}, caption("feedback_truth"), ...drawn([truth])),
        );
  return {
    element: card(count(block), heading(`feedback_${verdict}`), shown, actions(next)),
    focus: next,
  };
}

/** The study's candidates, or examples where each block has its own. */
const examples = () => sheet(settings.networks ?? ["A>B", "B>A"]);

/** @type {typeof pictures} */
const ownPictures = {
  draw: () => drawing(0, settings.candidates === "paper" ? settings.networks : null).element,
  grid: examples,
  pick: examples,
  zapper: () => tester(0),
  zapper_each: () => tester(0),
  yoked: () => stage({ balloons: true, zapper: true }).think(zapping.unlinked("B"), "B").element,
  plan: () => greeting(0),
};

/** @type {Task} */
export const task = {
  views: { trial, answer, confidence, zap, feedback },
  controls: { pick, network: answering, zap: (_, respond) => tester(0, respond) },
  picture: (page) => (pictures[page] ?? ownPictures[page])(),
  greeting,
  sheets: settings.networks ? { sheet: examples } : {},
};
