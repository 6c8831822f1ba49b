const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;

/** Keeps a socket open. `onGap` is called whenever hints may have been missed. */
export function listen({ onHint, onGap }) {
  const notice = document.getElementById("offline");
  const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws/inbox/`;
  let retryMs = FIRST_RETRY_MS;
  let socket;

  function show(isLive) {
    notice.hidden = isLive;
    document.body.dataset.live = isLive;
  }

  function connect() {
    socket = new WebSocket(url);
    socket.onmessage = ({ data }) => onHint(JSON.parse(data).conversation_id);
    socket.onopen = () => {
      retryMs = FIRST_RETRY_MS;
      show(true);
      onGap();
    };
    socket.onclose = () => {
      show(false);
      // Keeps the page current where only sockets are blocked, and finds out if the login ended.
      onGap();
      setTimeout(connect, retryMs);
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    };
  }

  // A socket can take minutes to notice that the network has gone.
  addEventListener("offline", () => show(false));
  addEventListener("online", () => {
    show(socket.readyState === WebSocket.OPEN);
    onGap();
  });
  connect();
}
