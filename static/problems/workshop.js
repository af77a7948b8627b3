// The setter's pages. `unsaved` is that of site.js.
"use strict";

// data-when="mode: tokens float" shows an element only while the field `mode` has one of those values.
function showWhatApplies() {
  for (const element of document.querySelectorAll("[data-when]")) {
    const [name, values] = element.dataset.when.split(": ");
    const chosen = element.closest("form").elements[name].value.split("/")[0];
    element.hidden = !values.split(" ").includes(chosen) && !element.querySelector(".errorlist");
  }
}
document.addEventListener("change", showWhatApplies);
showWhatApplies();

document.addEventListener("click", ({ target }) => {
  const prefix = target.dataset.addRow;
  if (!prefix) return;
  const total = target.form.elements[`${prefix}-TOTAL_FORMS`];
  const rows = target.form.querySelector("tbody");
  rows.insertAdjacentHTML("beforeend", target.form.querySelector("template").innerHTML.replaceAll("__prefix__", total.value++));
  rows.lastElementChild.querySelector("input:not([type=hidden])").focus();
});

// Results that arrive by themselves must neither replace a form that somebody is typing in, nor close a gate.
let openGates = [];
document.addEventListener("htmx:afterSwap", () => openGates.forEach((id) => document.getElementById(id)?.setAttribute("open", "")));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if ([...unsaved].some((form) => detail.target.contains(form))) detail.shouldSwap = false;
  openGates = [...detail.target.querySelectorAll(".gate[open]")].map((gate) => gate.id);
});

function openLinkedGate() {
  document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
}
addEventListener("hashchange", openLinkedGate);
openLinkedGate();
