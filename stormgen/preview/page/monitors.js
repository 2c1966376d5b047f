// The monitors: their sizes, their zoom, their frames, and touching them.

import { send } from "./connection.js";
import { byId, element, keyedList } from "./dom.js";

const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16];
const LARGEST_FIT = 16; // CSS pixels along one pixel of a monitor
const PADDING = 12, GAP = 16, CAPTION = { width: 150, height: 28 }; // as in style.css
const TOUCH_OF_KEY = { e: 1, enter: 1, " ": 1, q: 2 };
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const FRAME_HEADER = 4; // bytes: the width and the height

const stage = byId("stage");
const frames = new Map(); // the last of each size: one that has not changed is not sent again
let monitors = [];
let aimedAt = null; // the monitor under the mouse, or with the focus

class Monitor {
  constructor({ name, width, height }) {
    Object.assign(this, { name, width, height, x: width >> 1, y: height >> 1, held: new Set() });
    this.canvas = element("canvas", { width, height, tabIndex: 0, role: "application" });
    this.canvas.ariaLabel = `Monitor ${name}`;
    this.canvas.setAttribute("aria-describedby", "touch-help");
    this.marker = element("div", { className: "aim", hidden: true });
    this.caption = element("span", { className: "quiet" });
    const save = element("button", { className: "small", onclick: () => this.save() }, "Save PNG");
    const glass = element("div", { className: "glass" }, this.canvas, this.marker);
    this.node = element("figure", {}, glass, element("figcaption", {}, this.caption, save));
    this.listen();
    this.showAim(false);
    this.paint();
  }

  paint() {
    const frame = frames.get(`${this.width}x${this.height}`);
    if (frame) this.canvas.getContext("2d").putImageData(frame, 0, 0);
  }

  listen() {
    const canvas = this.canvas;
    // A second button comes as a move, so every event compares `buttons` with what is held.
    canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = (event) => {
      if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
      const box = canvas.getBoundingClientRect();
      this.aim((event.clientX - box.left) / box.width * this.width, (event.clientY - box.top) / box.height * this.height);
      if (event.button < 0 || !canvas.hasPointerCapture(event.pointerId)) return;
      this.hold(1, event.buttons & 1);
      this.hold(2, event.buttons & 2);
    };
    canvas.onfocus = () => this.showAim(true);
    canvas.onpointerleave = canvas.onpointercancel = canvas.onblur = () => this.leave();
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  aim(x, y) {
    const within = (value, size) => Math.min(Math.max(Math.floor(value), 0), size - 1);
    this.x = within(x, this.width);
    this.y = within(y, this.height);
    this.showAim(true);
    for (const touch of this.held) this.sendTouch(touch, true);
  }

  showAim(shown) {
    if (shown) aimedAt = this;
    this.marker.hidden = !shown;
    Object.assign(this.marker.style, {
      left: `${100 * this.x / this.width}%`, width: `${100 / this.width}%`,
      top: `${100 * this.y / this.height}%`, height: `${100 / this.height}%`,
    });
    this.caption.textContent = shown ? `x ${this.x}, y ${this.y}` : `${this.name} · ${this.width}×${this.height}`;
  }

  leave() {
    for (const touch of this.held) this.hold(touch, false);
    if (aimedAt === this) aimedAt = null;
    this.showAim(false);
  }

  hold(touch, down) {
    if (Boolean(down) === this.held.has(touch)) return;
    this.held[down ? "add" : "delete"](touch);
    this.sendTouch(touch, Boolean(down));
  }

  sendTouch(touch, down) {
    send("touch", { screen: this.name, touch, x: this.x, y: this.y, down });
  }

  save() {
    const download = `${byId("name").textContent}-${this.name}.png`;
    element("a", { href: `picture/${this.name}`, download }).click();
  }
}

const listMonitors = keyedList(stage, (screen) => screen.name, (screen) => new Monitor(screen));

const listSizes = keyedList(byId("sizes"), (screen) => screen.name, ({ name }) => {
  const onclick = (event) => send("show", { screen: name, alone: !event.shiftKey && !byId("several").checked });
  const node = element("button", { onclick }, name);
  return { node, update: (screen) => { node.ariaPressed = screen.shown; } };
});

// Whether the monitors fit in the room at this zoom, wrapped into rows as the stage does.
function fits(zoom, room) {
  let x = 0, top = 0, rowHeight = 0;
  for (const monitor of monitors) {
    const width = Math.max(monitor.width * zoom, CAPTION.width);
    if (width > room.width) return false;
    if (x + width > room.width) [x, top, rowHeight] = [0, top + rowHeight + GAP, 0];
    x += width + GAP;
    rowHeight = Math.max(rowHeight, monitor.height * zoom + CAPTION.height);
  }
  return top + rowHeight <= room.height;
}

// A monitor's pixel takes a whole number of the display's, whatever the browser's own zoom is.
function resize() {
  const ratio = devicePixelRatio;
  const isNarrow = matchMedia("(width <= 900px)").matches; // the stage then grows with its content
  const height = isNarrow ? innerHeight * 0.6 : stage.offsetHeight;
  const room = { width: stage.offsetWidth - 2 * PADDING, height: height - 2 * PADDING };
  const chosen = Number(byId("zoom").value);
  let devicePixels = Math.max(Math.round((chosen || LARGEST_FIT) * ratio), 1);
  while (!chosen && devicePixels > 1 && !fits(devicePixels / ratio, room)) devicePixels--;
  for (const { canvas, width } of monitors) canvas.style.width = `${width * devicePixels / ratio}px`;
}

export function showScreens({ screens, brighten }) {
  listSizes(screens);
  monitors = listMonitors(screens.filter((screen) => screen.shown));
  if (!monitors.includes(aimedAt)) aimedAt = null;
  byId("brighten").checked = brighten;
  resize();
}

export function showFrame(buffer) {
  const header = new DataView(buffer);
  const [width, height] = [header.getUint16(0), header.getUint16(2)];
  frames.set(`${width}x${height}`, new ImageData(new Uint8ClampedArray(buffer, FRAME_HEADER), width, height));
  monitors.find((each) => each.width === width && each.height === height)?.paint();
}

// Gives whether the key was one for a monitor. Only E and Q work without the focus.
export function touchByKey(event) {
  const key = event.key.toLowerCase(), down = event.type === "keydown";
  const focused = monitors.find((monitor) => monitor.canvas === event.target);
  const monitor = key === "e" || key === "q" ? aimedAt ?? focused : focused;
  if (!monitor) return false;
  if (key in TOUCH_OF_KEY) monitor.hold(TOUCH_OF_KEY[key], down);
  if (key in ARROWS && down) {
    const stride = event.shiftKey ? 8 : 1;
    monitor.aim(monitor.x + ARROWS[key][0] * stride, monitor.y + ARROWS[key][1] * stride);
  }
  return key in TOUCH_OF_KEY || key in ARROWS;
}

byId("zoom").append(...ZOOMS.map((zoom) => element("option", { value: zoom }, `${zoom}×`)));
byId("zoom").onchange = resize;
byId("brighten").onchange = (event) => send("brighten", { on: event.target.checked });
addEventListener("resize", resize);
addEventListener("blur", () => monitors.forEach((monitor) => monitor.leave()));
new ResizeObserver(() => requestAnimationFrame(resize)).observe(stage);
