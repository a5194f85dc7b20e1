// The least that anywidget's front end needs of a host, over a plain websocket.
const socket = new WebSocket(`ws://${location.host}/socket`);
window.socket = socket;
socket.binaryType = "arraybuffer";
const widgets = new Map();
let buffers = [];
let queue = Promise.resolve();

async function open(id, state) {
  const listeners = [];
  const life = new AbortController();
  const model = {
    get: (name) => state[name],
    on: (event, listener) => listeners.push([event, listener]),
    send(content, _callbacks, attached = []) {
      for (const buffer of attached) socket.send(buffer);
      socket.send(JSON.stringify({ id, content }));
    },
  };
  const emit = (event, ...args) => {
    for (const [name, listener] of listeners) if (name === event) listener(...args);
  };
  document.querySelector("style").textContent = state._css;
  const module = await import(URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" })));
  const widget = module.default();
  widget.initialize({ model, signal: life.signal });
  widgets.set(id, { state, model, emit, widget, life });
}

async function receive({ id, kind, data }, views) {
  for (const [index, path] of (data.buffer_paths ?? []).entries()) {
    path.slice(0, -1).reduce((parent, key) => parent[key], data.state)[path.at(-1)] = views[index];
  }
  if (kind === "comm_open" && data.state._esm) return open(id, data.state);
  if (!widgets.has(id)) return;
  const { state, model, emit, widget, life } = widgets.get(id);
  if (kind === "comm_close") {
    life.abort();
    widgets.delete(id);
  } else if (kind === "display") {
    const el = document.body.appendChild(document.createElement("div"));
    el.id = data.name;
    widget.render({ model, el, signal: life.signal });
    life.signal.addEventListener("abort", () => el.remove());
  } else if (data.method === "custom") emit("msg:custom", data.content, views);
  else if (data.method === "update") {
    Object.assign(state, data.state);
    for (const name of Object.keys(data.state)) emit(`change:${name}`);
  }
}

socket.onmessage = ({ data }) => {
  if (typeof data !== "string") return buffers.push(new DataView(data));
  const views = buffers;
  buffers = [];
  queue = queue.then(() => receive(JSON.parse(data), views)).catch(reportError);
};
socket.onopen = () => {
  window.connected = true;
};
