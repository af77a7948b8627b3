// Puts Ace over a source's textarea, which stays the field that is sent.
"use strict";

for (const area of document.querySelectorAll("textarea[data-editor]")) {
  const editor = ace.edit(area.insertAdjacentElement("afterend", document.createElement("div")), {
    value: area.value,
    minLines: 20,
    maxLines: 42,
    fontSize: 13,
    fontFamily: "var(--mono)",
    showPrintMargin: false,
    useWorker: false,
    enableKeyboardAccessibility: true, // Escape leaves the editor, so Tab can move on
    textInputAriaLabel: area.labels[0].textContent,
    theme: `ace/theme/${matchMedia("(prefers-color-scheme: dark)").matches ? "github_dark" : "github_light_default"}`,
  });
  const language = area.form.elements.language;
  const setMode = () => {
    const modes = { c: "c_cpp", cpp: "c_cpp", python: "python", pypy: "python", java: "java", kotlin: "kotlin", rust: "rust" };
    editor.session.setMode(`ace/mode/${modes[language.value.replace(/\d+$/, "")] ?? "text"}`);
  };
  language.addEventListener("change", setMode);
  setMode();
  editor.on("change", () => {
    area.value = editor.getValue();
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
  editor.commands.addCommand({ name: "save", bindKey: { win: "Ctrl-S", mac: "Command-S" }, exec: () => area.form.requestSubmit() });
  area.hidden = true;
  area.required = false; // a browser cannot point at a hidden field; the server still checks
}
