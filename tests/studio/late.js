// Runs before the page, and stands between it and its socket: all that the server says can come late, in order.
window.wire = { delay: 0, isHeld: false, waiting: [], unanswered: new Set(), socket: null };

wire.deliver = () => {
  if (wire.isHeld || !wire.waiting.length) return;
  const early = wire.waiting[0].due - performance.now();
  if (early <= 0) wire.waiting.shift().arrive();
  setTimeout(wire.deliver, early); // Each message gets a task of its own, as from a real socket.
};

wire.quiet = async () => {
  do await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  while (wire.unanswered.size || wire.waiting.length);
};

window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    wire.socket = this;
    this.addEventListener("close", () => wire.waiting.splice(0));
  }

  send(text) {
    wire.unanswered.add(JSON.parse(text).id);
    super.send(text);
  }

  set onmessage(listener) {
    super.onmessage = (event) => {
      wire.unanswered.delete(JSON.parse(event.data).id);
      const message = { due: performance.now() + wire.delay, arrive: () => listener(event) };
      if (wire.waiting.push(message) === 1) wire.deliver();
    };
  }
};
