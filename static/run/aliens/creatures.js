/** The look of aliens: in a row with the zapper below, or smaller in a ring with the zapper beside them. */

import { h, svg } from "../../shared/dom.js";
import { scene } from "../../shared/networks.js";
import { verbatim } from "../page.js";
import { at, letters, ring, span } from "./board.js";

/** @param {string} alien */
function place(alien) {
  const [x, y] = at(alien);
  return `translate(${x} ${y}) scale(${ring ? 0.8 : 1}) translate(0 -52)`;
}

/** In a ring the zapper aims from the inside, and keeps clear of the lowest balloon. @param {string} alien */
function aim(alien) {
  const [x, y] = at(alien);
  return ring ? (x < 179 ? -1 : 1) * (y > 1 ? 108 : 90) : 0;
}

/** @param {Staging} options */
function viewBox({ network = "", arcs = /A>C|C>A/.test(network), zapper, balloons }) {
  const [first, last] = span(1);
  const top = ring ? first - (balloons ? 98 : 46) : arcs ? -48 : 0;
  const bottom = ring ? last + (zapper ? 62 : 46) : zapper ? 162 : 96;
  return `0 ${top} 360 ${bottom - top}`;
}

/** Each block's group has its own colour and shape. Within a group, only the letters differ. @type {Look} */
export const look = {
  word: (word) => word,
  cell: (word) => [verbatim(word)],
  examples: { meet: "TUS JOF PIF KEB VUD", reading: "JOF JOF TUS KEB VUD", slips: "PIF TUS JOF KEB VUD" },
  alone: (i, fixed) => (fixed ? "ZZZ" : look.examples.meet.split(" ")[i]),

  draw(options) {
    const { block = 0 } = options;
    const bodies = letters.map((alien) =>
      svg("g", { transform: place(alien) }, svg("use", { href: `#alien-${block % 3}` }), svg("text", { y: 79 }, alien)),
    );
    const picture = scene(`kin-${block % 5}`, viewBox(options), ...bodies);
    const balloons = letters.map(() => h("div", { class: "balloon" }));
    const gun = svg("use", { href: "#zapper", class: "zapper" });
    return {
      picture,
      readouts: balloons,
      show(thoughts, fixed) {
        for (const [i, balloon] of balloons.entries())
          balloon.replaceChildren(thoughts[i] ? verbatim(thoughts[i]) : "");
        for (const alien of fixed.keys()) {
          gun.setAttribute("transform", `${place(alien)} rotate(${aim(alien)} 0 52)`);
          if (!gun.parentNode) picture.prepend(gun);
        }
      },
    };
  },
};
