// Making elements. A script's text only ever becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Keeps one child of `parent` for each item, in order. A child is made once for its key, so that
// it keeps the focus while it is updated. `make` gives {node, update}; the result gives them all.
export function keyedList(parent, keyOf, make) {
  let rows = new Map();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? make(item)]));
    for (const [key, row] of rows) if (!wanted.has(key)) row.node.remove();
    rows = wanted;
    return items.map((item, index) => {
      const row = rows.get(keyOf(item));
      if (parent.children[index] !== row.node) parent.insertBefore(row.node, parent.children[index] ?? null);
      row.update?.(item);
      return row;
    });
  };
}

export const portKey = (port) => JSON.stringify([port.kind, port.channel, port.name, port.unit]);

// A signal's name, with its channel and unit below.
export function portName(port, tag) {
  const channel = port.channel ? `${port.kind} ${port.channel}` : "";
  const details = [channel !== port.name && channel, port.unit].filter(Boolean).join(" · ");
  const below = element("span", { className: "quiet" }, details);
  return element(tag, { className: "name", title: port.help }, port.name, " ", below);
}
