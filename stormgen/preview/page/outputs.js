// Each output's value, and a plot of its last seconds.

import { byId, element, keyedList, portKey, portName } from "./dom.js";

const PLOT_TICKS = 600;
const ROOMY_PLOT = 50; // CSS pixels of height, from which a plot has room for its limits

let rows = [];
let samples = []; // {tick, number: {channel: value}, boolean: {channel: value}, nodes: {name: value}}, oldest first
let isDrawPending = false;

const short = (value) => String(Number(value.toPrecision(6)));

const listRows = keyedList(byId("outputs"), portKey, (port) => {
  const canvas = element("canvas", { role: "img", ariaLabel: `Plot of ${port.name}` });
  const value = element("span", { className: "value" });
  return { port, canvas, value, node: element("div", { className: "row" }, portName(port, "span"), canvas, value) };
});

function drawRow({ port, canvas, value }) {
  // NaN and the infinities come as text, which JSON has no numbers for.
  const values = samples.map((sample) => Number((port.node ? sample.nodes?.[port.name] : sample[port.kind][port.channel]) ?? 0));
  const last = values.at(-1) ?? 0, isBoolean = port.kind === "boolean";
  value.textContent = isBoolean ? (last ? "on" : "off") : short(last);
  value.classList.toggle("on", isBoolean && last === 1);
  value.classList.toggle("not-finite", !Number.isFinite(last));

  const finite = isBoolean ? [0, 1] : values.filter(Number.isFinite);
  const low = Math.min(...finite), high = Math.max(...finite), ratio = devicePixelRatio;
  const width = canvas.width = Math.round(canvas.clientWidth * ratio);
  const height = canvas.height = Math.round(canvas.clientHeight * ratio);
  const margin = 3 * ratio;
  const yOf = (each) => high > low ? margin + (high - each) / (high - low) * (height - 2 * margin) : height / 2;
  const pen = canvas.getContext("2d");
  let isDown = false;
  values.forEach((each, index) => {
    const x = width * (1 - (values.length - 1 - index) / PLOT_TICKS);
    if (Number.isFinite(each)) pen[isDown ? "lineTo" : "moveTo"](x, yOf(each));
    isDown = Number.isFinite(each);
  });
  Object.assign(pen, { strokeStyle: getComputedStyle(canvas).color, lineWidth: 1.5 * ratio, lineJoin: "round" });
  pen.stroke();

  const hasRange = !isBoolean && high > low;
  canvas.title = hasRange ? `from ${short(low)} to ${short(high)}` : "";
  if (hasRange && canvas.clientHeight >= ROOMY_PLOT) {
    Object.assign(pen, { fillStyle: getComputedStyle(value).color, font: `${10 * ratio}px system-ui` });
    pen.fillText(short(high), 0, 10 * ratio);
    pen.fillText(short(low), 0, height - margin);
  }
}

function drawSoon() {
  if (isDrawPending) return;
  isDrawPending = true;
  requestAnimationFrame(() => {
    isDrawPending = false;
    rows.forEach(drawRow);
  });
}

export function showOutputs(ports) {
  rows = listRows(ports);
  drawSoon();
}

export function addSamples(news) {
  for (const sample of news) {
    if (sample.tick <= samples.at(-1)?.tick) samples = []; // it has respawned
    samples.push(sample);
  }
  samples = samples.slice(-PLOT_TICKS);
  drawSoon();
}

addEventListener("resize", drawSoon);
