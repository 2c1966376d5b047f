// The socket to stormgen. It sends news by topic, and takes commands.

const RETRY_MS = 500;
let socket;

export function send(command, fields = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...fields }));
}

// A text message maps topics to their news. A binary one is a frame of a monitor.
export function connect({ topics, frame, opened, closed }) {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.binaryType = "arraybuffer";
  socket.onopen = opened;
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return frame(data);
    for (const [topic, news] of Object.entries(JSON.parse(data))) topics[topic](news);
  };
  socket.onclose = () => {
    closed();
    setTimeout(connect, RETRY_MS, { topics, frame, opened, closed });
  };
}
