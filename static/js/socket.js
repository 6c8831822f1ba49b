import { askThrough, hearAnswer } from "./asking.js";
import { byId } from "./dom.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 3000;
const BEAT_MS = 5000;

/**
 * Keeps a socket open. `onGap` is called whenever events may have been missed. `report()` is sent
 * on every beat and answered, because a socket can take minutes to notice a dead link by itself.
 */
export function listen({ report, onOpen, onNews, onGap }) {
  const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws/inbox/`;
  let retryMs = FIRST_RETRY_MS;
  let socket;
  let wasHeard = false;
  let beat;

  function show(isLive) {
    byId("offline").hidden = isLive;
    document.body.dataset.live = isLive;
  }

  function send() {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(report()));
  }

  function checkPulse() {
    if (!wasHeard) return drop();
    wasHeard = false;
    send();
  }

  function drop() {
    clearInterval(beat);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    askThrough(null);
    show(false);
    // Keeps the page current where only sockets are blocked, and finds out if the login ended.
    onGap();
    setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }

  function connect() {
    wasHeard = false;
    beat = setInterval(checkPulse, BEAT_MS);
    socket = new WebSocket(url);
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      wasHeard = true;
      show(true);
      const news = JSON.parse(data);
      if ("answer" in news) hearAnswer(news);
      else onNews(news);
    };
    socket.onopen = () => {
      wasHeard = true;
      retryMs = FIRST_RETRY_MS;
      show(true);
      askThrough(socket);
      send();
      onGap();
      onOpen();
    };
  }

  addEventListener("offline", () => show(false));
  addEventListener("online", () => {
    send();
    onGap();
  });
  document.addEventListener("presence:changed", send);
  connect();
}
