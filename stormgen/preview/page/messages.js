// What the page says about the script: its error, its size, its findings and its log.

import { byId, element } from "./dom.js";

const LOG_LINES = 500;
const COPIED_MS = 1500;

const margin = (text) => element("span", { className: "margin" }, text);
const count = (number) => number.toLocaleString("en");

export function showError(error) {
  byId("error").hidden = !error;
  if (!error) return;
  byId("error-title").textContent = error.title;
  byId("error-place").textContent = error.place;
  byId("error-message").textContent = error.message;
  byId("error-hint").textContent = error.hint && `Fix: ${error.hint}`;
  byId("error-lines").replaceChildren(...error.lines.map(([number, text]) =>
    element("div", { className: number === error.line ? "at-fault" : "" }, margin(number), text)));
}

let minified = null;

export function showBuild({ working, size, budget, text, note, findings }) {
  minified = text;
  Object.assign(byId("copy"), { disabled: text === null, title: note });
  byId("build").classList.toggle("working", working);
  if (working) return; // the last size stays, dimmed, until there is a new one

  const isOver = size > budget;
  const share = isOver ? `${count(size - budget)} over` : `${Math.round(100 * size / budget)}%`;
  byId("size").textContent = size === null ? "Not built" : `${count(size)} of ${count(budget)} characters (${share})`;
  byId("used").style.width = `${Math.min(100 * size / budget, 100)}%`;
  byId("build").classList.toggle("over", isOver);
  byId("build").title = note;

  byId("findings-panel").hidden = !findings.length;
  byId("findings-count").textContent = findings.length;
  byId("findings").replaceChildren(...findings.map(({ severity, place, rule, message, hint }) =>
    element("li", { className: severity },
      element("code", {}, `${place} ${severity} [${rule}]`),
      element("p", {}, message),
      element("p", { className: "quiet" }, hint && `Fix: ${hint}`))));
}

byId("copy").onclick = async () => {
  const button = byId("copy");
  button.textContent = await navigator.clipboard.writeText(minified).then(() => "Copied", () => "Browser refused");
  setTimeout(() => { button.textContent = "Copy minified"; }, COPIED_MS);
};

// A line that repeats the one before it is counted, so that a log of every tick stays readable.
export function addToLog(entries) {
  const log = byId("log");
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  for (const { tick, text } of entries) {
    const last = log.lastElementChild;
    if (last?.children[1].textContent === text) {
      last.children[0].textContent = tick;
      last.children[2].textContent = `×${++last.dataset.repeats}`;
    } else {
      log.append(element("div", {}, margin(tick), element("span", {}, text), element("span", { className: "repeats" })));
      log.lastElementChild.dataset.repeats = 1;
    }
  }
  while (log.childElementCount > LOG_LINES) log.firstElementChild.remove();
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}

export const clearLog = () => byId("log").replaceChildren();

byId("clear").onclick = clearLog;
