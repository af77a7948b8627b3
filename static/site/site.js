// Small comforts. Every page works without them. Visible words come from the page, where they are translated.
"use strict";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const words = document.body.dataset;
document.cookie = `autocode_zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;

function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Over plain HTTP, as in a classroom, browsers offer only the old way.
  const area = Object.assign(document.createElement("textarea"), { value: text, className: "for-readers" });
  document.body.append(area);
  area.select();
  document.execCommand("copy");
  area.remove();
}

function addCopyButton(figure) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: words.copy });
  button.addEventListener("click", () => {
    copy(figure.querySelector("pre").textContent);
    button.textContent = words.copied;
    setTimeout(() => (button.textContent = words.copy), 1500);
  });
  figure.querySelector("figcaption").append(button);
}

// The first page of a visit is drawn before the server knows the reader's zone.
function showInReadersZone(time) {
  if (time.title === zone) return;
  const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", style);
  time.title = zone;
}

// It counts from the server's figure, since the reader's clock may be wrong.
function countDown(element) {
  const end = performance.now() + 1000 * Number(element.dataset.secondsLeft);
  const tick = () => {
    const left = Math.max(0, Math.round((end - performance.now()) / 1000));
    const pad = (number) => String(number).padStart(2, "0");
    element.textContent = `${Math.floor(left / 3600)}:${pad(Math.floor(left / 60) % 60)}:${pad(left % 60)}`;
    if (left && element.isConnected) setTimeout(tick, 500);
  };
  tick();
}

htmx.onLoad((root) => {
  root.querySelectorAll(".sample figure:not(:has(button))").forEach(addCopyButton);
  root.querySelectorAll("time[datetime]").forEach(showInReadersZone);
  root.querySelectorAll("[data-seconds-left]").forEach(countDown);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.xhr.status > 0 && detail.xhr.status < 500;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("click", (event) => {
  document.querySelectorAll(".menu[open]").forEach((menu) => menu.contains(event.target) || menu.removeAttribute("open"));
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Choosing a file chooses its language, unless the present choice suits it.
document.addEventListener("change", ({ target }) => {
  const select = target.type === "file" && target.form?.elements.language;
  const suffix = select && target.files[0]?.name.split(".").pop().toLowerCase();
  const wanted = { c: /^c$/, cc: /^cpp/, cpp: /^cpp/, cxx: /^cpp/, py: /^py/, java: /^java/, kt: /^kotlin/, rs: /^rust/ }[suffix];
  if (!wanted || wanted.test(select.value)) return;
  const fitting = [...select.options].map((option) => option.value).filter((value) => wanted.test(value));
  if (fitting.length) select.value = fitting.includes("cpp20") ? "cpp20" : fitting[0];
});

// Typed text is never lost to a stray click.
const unsaved = new Set();
document.addEventListener("input", ({ target }) => target.form?.matches("[data-guard]") && unsaved.add(target.form));
document.addEventListener("submit", ({ target }) => unsaved.delete(target));
addEventListener("beforeunload", (event) => [...unsaved].some((form) => form.isConnected) && event.preventDefault());

// The scoreboard: a cell opens over it, and a new table keeps the old one's focus and sideways scroll.
document.addEventListener("click", (event) => {
  const dialog = document.querySelector("#board ~ dialog");
  if (event.target === dialog) dialog.close();
  const link = event.target.closest(".board td > a[href]");
  if (!dialog || !link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  dialog.replaceChildren();
  htmx.ajax("GET", link.href, dialog).then(() => dialog.children.length && dialog.showModal());
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "board" || !detail.shouldSwap) return;
  const left = document.getElementById("standings")?.scrollLeft ?? 0;
  const focused = document.activeElement.closest("#board a")?.getAttribute("href");
  queueMicrotask(() => {
    if (focused) document.querySelector(`#board a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
    document.getElementById("standings")?.scrollTo({ left });
  });
});

// Password slips and the problem set have a button that prints them.
document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());
