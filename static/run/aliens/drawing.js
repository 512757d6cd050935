/** Draw a network: press the thinker and then the reader, or drag from one to the other. */

import { h, svg } from "../../shared/dom.js";
import { linksOf } from "../../shared/networks.js";
import { button, config, plain, verbatim, words } from "../page.js";
import { arrow, at, letters, overlay, ring } from "./board.js";
import { objection } from "./rules.js";
import { linkWords, stage } from "./stage.js";

/** How near to a node a drag must end, in the picture's units. */
const REACH = 75;

/** @param {string} link */
const label = (link) => ({ link: plain("reads", { thinker: link[0], reader: link[2] }) });

/**
 * @param {number} block
 * @param {string[] | null} candidates Null for any network without a loop.
 * @returns {Control}
 */
export function drawing(block, candidates, start = "") {
  /** An empty drawing is "", and becomes the answer "none" only by a press of its own. */
  let network = "";
  let thinker = "";
  let dragFrom = "";
  const allows = (/** @type {string} */ name) => candidates?.includes(name) ?? true;
  const { element: board, picture } = stage({ block, arcs: true });
  const arrows = picture.appendChild(svg("g"));
  const band = picture.appendChild(svg("path", { class: "band" }));
  const hint = h("p", { class: "hint", role: "status" }, ...words(start ? "draw_kept" : "draw_start"));
  const list = h("div", { class: "actions links" });
  const offersNone = (candidates ?? config.settings.networks)?.includes("none") ?? true;
  const none = offersNone ? button("no_links", toggleNone, "small none") : undefined;

  /** @type {(alien: string, message: (Node | string)[], refused?: boolean) => void} */
  function choose(alien, message, refused = false) {
    thinker = alien;
    for (const [i, handle] of handles.entries()) handle.setAttribute("aria-pressed", `${letters[i] === alien}`);
    hint.replaceChildren(...message);
    hint.classList.toggle("refused", refused);
  }

  /** @param {string} name */
  function become(name) {
    network = name;
    const links = linksOf(name);
    arrows.replaceChildren(...links.map(arrow));
    none?.setAttribute("aria-pressed", `${name === "none"}`);
    if (links.length || !none) list.replaceChildren(...links.map(chip));
    else if (!none.parentNode) list.replaceChildren(none);
  }

  function toggleNone() {
    become(network ? "" : "none");
    choose("", words(network ? "draw_none" : "draw_start"));
  }

  /** Drawing an arrow again removes it, and drawing its opposite turns it round. @param {string} link */
  function toggle(link) {
    const others = linksOf(network).filter((other) => other !== link && other !== `${link[2]}>${link[0]}`);
    const removing = linksOf(network).includes(link);
    const refusal = !removing && objection(others, link, candidates);
    if (refusal) return choose("", refusal, true);
    become((removing ? others : [...others, link].sort()).join(" "));
    choose("", removing ? words("draw_removed", label(link)) : linkWords(link));
  }

  /** @param {string} link */
  function chip(link) {
    const click = () => {
      toggle(link);
      handles[letters.indexOf(link[0])].focus();
    };
    const name = plain("draw_remove", label(link));
    // A ring may have ten arrows, which in words would push Submit off the screen.
    const text = ring ? [verbatim(link.replace(">", " → "))] : linkWords(link);
    return h("button", { type: "button", class: "small", "aria-label": name, click }, ...text);
  }

  /** @param {string} alien */
  function press(alien) {
    if (!thinker) choose(alien, words("draw_from", { alien }));
    else if (thinker === alien) choose("", words("draw_start"));
    else toggle(`${thinker}>${alien}`);
  }

  /** In the picture's units. @param {PointerEvent} event */
  const pointOf = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(
      /** @type {SVGSVGElement} */ (picture).getScreenCTM()?.inverse(),
    );

  /** @type {(alien: string, point: DOMPoint) => number} */
  const distance = (alien, { x, y }) => Math.hypot(at(alien)[0] - x, at(alien)[1] - y);

  /** @param {PointerEvent} event */
  function endDrag(event) {
    const point = pointOf(event);
    const [reader] = [...letters].sort((a, b) => distance(a, point) - distance(b, point));
    const landed = event.type === "pointerup" && distance(reader, point) < REACH;
    if (landed && dragFrom && reader !== dragFrom) toggle(`${dragFrom}>${reader}`);
    dragFrom = "";
    band.removeAttribute("d");
  }

  const handles = letters.map((alien) =>
    h("button", {
      type: "button",
      "aria-label": plain("alien", { alien }),
      "aria-pressed": "false",
      click: () => press(alien),
      pointerdown: () => {
        dragFrom = alien;
      },
    }),
  );
  board.append(overlay(picture, "handles", handles));
  board.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (dragFrom && distance(dragFrom, point) > 45) band.setAttribute("d", `M${at(dragFrom)}L${point.x} ${point.y}`);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    board.addEventListener(type, (event) => endDrag(/** @type {PointerEvent} */ (event)));
  }
  become(start);

  return {
    element: h("div", {}, board, hint, list),
    answer() {
      if (network && allows(network)) return network;
      choose("", words(network ? "draw_unfinished" : none ? "draw_empty_or_none" : "draw_empty"), true);
      return "";
    },
  };
}
