// Joins the page's parts to the server's topics, and handles the clock and the keys.

import { connect, send } from "./connection.js";
import { showInputs, showProperties } from "./controls.js";
import { byId } from "./dom.js";
import { addToLog, clearLog, showBuild, showError } from "./messages.js";
import { showFrame, showScreens, touchByKey } from "./monitors.js";
import { addSamples, showOutputs } from "./outputs.js";

const TICKS_PER_SECOND = 60;
const BUTTON_OF_KEY = { p: "pause", s: "step", r: "respawn", c: "copy" };
const STATES = {
  running: ["Running", "good"],
  slow: ["Running slowly", "warning"],
  paused: ["Paused", "warning"],
  stopped: ["Stopped", "error"],
  offline: ["stormgen preview has ended", "error"],
};

let state = null;

function showState(next) {
  state = next;
  [byId("status").textContent, byId("status").className] = STATES[state];
  document.body.classList.toggle("stopped", state === "stopped" || state === "offline");
  byId("pause").textContent = state === "paused" ? "Resume" : "Pause";
  byId("pause").disabled = byId("step").disabled = state === "stopped" || state === "offline";
}

function showScript({ name, file }) {
  document.title = `${name} · stormgen preview`;
  byId("name").textContent = name;
  byId("file").textContent = file;
}

// With no monitor to show, the plots take its place.
function showDraws(draws) {
  document.body.classList.toggle("no-monitor", !draws);
  byId(draws ? "properties-panel" : "display").after(byId("outputs-panel"));
}

function showTick(tick) {
  byId("clock").textContent = `tick ${tick.toLocaleString("en")} · ${(tick / TICKS_PER_SECOND).toFixed(1)} s`;
}

function onKey(event) {
  const isTyping = event.target.matches("input[type=text], input[type=number], select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (touchByKey(event)) return event.preventDefault();
  const button = BUTTON_OF_KEY[event.key.toLowerCase()];
  if (button && event.type === "keydown") byId(button).click();
}

byId("pause").onclick = () => send("pause", { on: state !== "paused" });
byId("step").onclick = () => send("step");
byId("respawn").onclick = () => send("respawn");
addEventListener("keydown", onKey);
addEventListener("keyup", onKey);

connect({
  topics: {
    script: showScript, draws: showDraws, state: showState, tick: showTick, error: showError,
    build: showBuild, screens: showScreens, inputs: showInputs, properties: showProperties,
    outputs: showOutputs, samples: addSamples, log: addToLog,
  },
  frame: showFrame,
  opened: clearLog,
  closed: () => showState("offline"),
});
