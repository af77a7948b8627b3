// Runs inside the transcript. Its data comes from users, so it only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const cells = JSON.parse(byId("data")?.textContent ?? "{}");
const pad = (number) => String(Math.floor(number)).padStart(2, "0");
const clock = (ms) => `${Math.floor(ms / 3600000)}:${pad((ms / 60000) % 60)}:${pad((ms / 1000) % 60)}`;
const outOf = (score, most) => (score == null ? "" : most == null ? `${score}` : `${score} / ${most}`);

function element(tag, className, content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(content ?? "");
  return made;
}

function badge(code = "") {
  const known = [...byId("verdicts").content.children].find((each) => each.dataset.code === code);
  return known ? known.cloneNode(true) : element("span", "badge bad", code);
}

function tableRow(name, ...others) {
  const row = element("tr", "", element("th", "nowrap", name));
  row.append(...others.map(([className, content]) => element("td", className, content)));
  return row;
}

function subtaskRow([name, verdict, score, most], words) {
  const [status, tone] =
    verdict === "SKIPPED" ? ["skipped", "quiet"] : verdict === "AC" ? ["full", "good"] : score ? ["partial", "partial"] : ["none", "bad"];
  return tableRow(name, ["", verdict && element("span", `badge ${tone}`, words[status])], ["figure", outOf(score, most)]);
}

function testRow([name, verdict, score, most, ms, kb, message]) {
  const time = ms == null ? "" : `${ms} ms`;
  const memory = kb == null ? "" : `${(kb / 1024).toFixed(1)} MiB`;
  return tableRow(name, ["", badge(verdict)], ["figure", outOf(score, most)], ["figure", time], ["figure", memory], ["muted lines", message]);
}

function drawEntry(entry, isOpen) {
  const item = byId("entry").content.firstElementChild.cloneNode(true);
  const field = (name) => item.querySelector(`[data-field=${name}]`);
  for (const name of ["language", "message", "rejudges", "revision"]) field(name).append(entry[name] ?? "");
  field("time").append(entry.time == null ? "" : clock(entry.time));
  field("verdict").append(badge(entry.verdict));
  field("score").append(outOf(entry.score, entry.most));
  field("subtasks").append(...(entry.subtasks ?? []).map((each) => subtaskRow(each, field("subtasks").dataset)));
  field("tests").append(...(entry.tests ?? []).map(testRow));
  item.querySelectorAll("[data-part]").forEach((part) => (part.hidden = !(part.dataset.part in entry)));
  item.open = isOpen;
  return item;
}

document.addEventListener("click", (event) => {
  if (event.target === byId("cell")) byId("cell").close();
  const link = event.target.closest("a[href^='#cell-']");
  if (!link) return;
  event.preventDefault();
  const key = link.getAttribute("href").slice(1);
  const entries = cells[key] ?? [];
  const problem = document.querySelectorAll(".board thead .cell")[key.split("-").pop()];
  byId("cell-title").textContent = `${link.closest("tr").querySelector("bdi").textContent} · ${problem.textContent}`;
  byId("entries").replaceChildren(...entries.map((entry, index) => drawEntry(entry, index === entries.length - 1)));
  byId("cell").showModal();
});

byId("theme").addEventListener("change", ({ target }) => (document.documentElement.dataset.theme = target.value));
