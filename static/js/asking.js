// Questions to the server over the socket, where it answers those of many pages together.

const TIMEOUT_MS = 15_000;
// The server closes a socket that sends more.
const MAX_BYTES = 4096;

const waiting = new Map();
let socket = null;
let lastNumber = 0;

export const canAsk = () => socket?.readyState === WebSocket.OPEN;

/** Null when the socket is lost, and with it the answers. */
export function askThrough(opened) {
  socket = opened;
  for (const settle of waiting.values()) settle(null);
}

/** Resolves to null if there is no answer this way. The caller then makes an ordinary request. */
export function ask(question) {
  const number = ++lastNumber;
  const text = JSON.stringify({ ask: number, ...question });
  if (!canAsk() || text.length > MAX_BYTES) return Promise.resolve(null);
  return new Promise((resolve) => {
    const timer = setTimeout(settle, TIMEOUT_MS, null);
    function settle(answer) {
      clearTimeout(timer);
      waiting.delete(number);
      resolve(answer);
    }
    waiting.set(number, settle);
    socket.send(text);
  });
}

export function hearAnswer({ answer: number, ...answer }) {
  waiting.get(number)?.("html" in answer ? answer : null);
}
