// A control for each input and property that the script reads.

import { send } from "./connection.js";
import { byId, element, keyedList, portKey, portName } from "./dom.js";

const RANGES = { "±1": 1, "±10": 10, "±100": 100, "±1k": 1e3, "±10k": 1e4, "±100k": 1e5 };
const SLIDER_STEPS = 100; // to each side of 0
let controlsMade = 0;

// Each of these gives its nodes, the one that the name labels, and how to show a value.

function numberControl(port, set) {
  const field = element("input", { type: "number", step: "any" });
  const slider = element("input", { type: "range", ariaLabel: `${port.name} slider` });
  const range = element("button", { className: "small", title: "The slider's range" });
  const labels = Object.keys(RANGES);

  function setRange(label) {
    range.textContent = label;
    Object.assign(slider, { min: -RANGES[label], max: RANGES[label], step: RANGES[label] / SLIDER_STEPS });
    slider.value = field.value;
  }
  function moveSlider(value) {
    const wideEnough = labels.find((label) => RANGES[label] >= Math.abs(value)) ?? labels.at(-1);
    setRange(RANGES[wideEnough] > slider.max ? wideEnough : range.textContent);
  }
  range.onclick = () => setRange(labels[(labels.indexOf(range.textContent) + 1) % labels.length]);
  slider.oninput = () => set(Number(field.value = slider.value));
  field.oninput = () => {
    if (!Number.isFinite(field.valueAsNumber)) return; // half typed
    moveSlider(field.valueAsNumber);
    set(field.valueAsNumber);
  };
  setRange(labels[0]);
  const show = (value) => moveSlider(field.value = value);
  return { nodes: [element("div", { className: "slider" }, slider, range), field], labelled: field, show };
}

function booleanControl(port, set) {
  const toggle = element("input", { type: "checkbox", role: "switch", onchange: () => set(toggle.checked) });
  return { nodes: [toggle], labelled: toggle, show: (value) => { toggle.checked = value; } };
}

function textControl(port, set) {
  const field = element("input", { type: "text", spellcheck: false, onchange: () => set(field.value) });
  return { nodes: [field], labelled: field, show: (value) => { field.value = value; } };
}

const CONTROLS = { number: numberControl, boolean: booleanControl, text: textControl };

function controlRow(port) {
  const { kind, channel, name, node: onNode } = port;
  const control = CONTROLS[kind](port, (value) => send("set", { kind, channel, name, value, node: onNode }));
  const label = portName(port, "label");
  label.htmlFor = control.labelled.id = `control-${controlsMade++}`;
  const node = element("div", { className: "row" }, label, ...control.nodes);
  let latest;
  node.addEventListener("focusout", () => kind === "number" && control.show(latest));
  function update({ value }) {
    latest = value;
    // The server echoes each change a little later, which must not undo the next one.
    const isEdited = kind !== "boolean" && document.hasFocus() && node.contains(document.activeElement);
    if (!isEdited) control.show(value);
  }
  return { node, update };
}

export const showInputs = keyedList(byId("inputs"), portKey, controlRow);
const listProperties = keyedList(byId("properties"), portKey, controlRow);

export function showProperties(ports) {
  listProperties(ports);
  byId("properties-panel").hidden = !ports.length;
}
