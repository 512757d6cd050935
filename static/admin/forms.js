/** Makes long forms shorter. Without this script, every field shows and faults go by their keys. */

import { h } from "../shared/dom.js";

for (const field of document.querySelectorAll("[data-when]")) {
  const control = /** @type {HTMLSelectElement} */ (document.getElementById(`${field.getAttribute("data-when")}`));
  const values = JSON.parse(`${field.getAttribute("data-is")}`);
  const update = () => field.toggleAttribute("hidden", !values.includes(control.value));
  control.addEventListener("change", update);
  addEventListener("pageshow", update); // Going back restores the control with no change event.
  update();
}

/** @param {Element} control */
function fault(control) {
  const field = control.closest(".field");
  const names = [control.closest("fieldset.panel")?.querySelector("legend"), field?.querySelector("label")];
  const name = names.flatMap((element) => element?.textContent ?? []).join(", ");
  const reason = field?.querySelector(".reason")?.textContent;
  return h("span", { class: "fault" }, h("a", { href: `#${control.id}` }, name), `: ${reason}`);
}

// A fault that belongs to no field keeps the server's whole message.
const refused = [...document.querySelectorAll("[aria-invalid]")];
if (refused.length) document.querySelector(`[data-faults="${refused.length}"]`)?.replaceChildren(...refused.map(fault));

// Choosing a study to copy or a file to import also chooses that way to start.
for (const part of document.querySelectorAll(".indent")) {
  part.addEventListener("change", () => part.previousElementSibling?.querySelector("input")?.click());
}
