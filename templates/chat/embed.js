/* Puts a button that opens the chat on this page. The chat itself runs in a frame of its own. */
(() => {
  const config = {{ config|safe }};
  const server = new URL(document.currentScript.src).origin;
  const ICONS = { open: "M4 5h16v11H9l-5 4z", close: "M6 9l6 6 6-6" };
  if (window[config.key]) return; // the tag is on the page twice
  window[config.key] = true;
  if (!config.origins.some(isThisWebsite)) {
    console.warn(`Balcão: add ${location.origin} to the websites that may embed the chat.`);
    return;
  }

  const holder = make("div", { id: "balcao-chat" });
  const root = holder.attachShadow({ mode: "open" });
  const styles = make("link", { rel: "stylesheet", href: server + config.styles });
  const button = make("button", { type: "button", hidden: true });
  const badge = make("span", { hidden: true });
  const icon = draw("path", draw("svg", button, { viewBox: "0 0 24 24", "aria-hidden": true }));
  let frame;
  let isLoaded = false;
  let isOpen = false;
  let unread = 0;

  function isThisWebsite(origin) {
    // The browser enforces the list. This only spares a button that would open an empty frame.
    const [, scheme, wildcard, host] = origin.match(/^(https?):\/\/(\*\.)?(.*)$/);
    const { hostname, port } = new URL(`${scheme}://${host}`);
    const isHost = wildcard ? location.hostname.endsWith(`.${hostname}`) : location.hostname === hostname;
    return isHost && location.port === port && location.protocol.startsWith(scheme);
  }

  function make(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  function draw(tag, parent, attributes = {}) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return parent.appendChild(shape);
  }

  function kept() {
    try {
      return JSON.parse(localStorage.getItem(config.key));
    } catch {
      return null;
    }
  }

  function keep(memory) {
    try {
      localStorage.setItem(config.key, JSON.stringify(memory));
    } catch {
      // The frame's own storage may still work.
    }
  }

  function loadFrame() {
    frame = make("iframe", { src: server + config.page, title: config.title, hidden: true });
    frame.addEventListener("load", () => {
      isLoaded = true;
      tellFrame();
    });
    root.append(frame);
  }

  function tellFrame() {
    if (isLoaded) frame.contentWindow.postMessage({ balcao: "panel", isOpen, kept: kept() }, server);
  }

  function toggle(opens) {
    if (!frame) loadFrame();
    isOpen = opens;
    frame.hidden = !isOpen;
    (isOpen ? frame : button).focus();
    tellFrame();
    paint();
  }

  function paint() {
    const closedLabel = unread ? `${config.unread} ${unread}` : config.open;
    button.setAttribute("aria-label", isOpen ? config.close : closedLabel);
    button.setAttribute("aria-expanded", isOpen);
    icon.setAttribute("d", isOpen ? ICONS.close : ICONS.open);
    badge.textContent = unread > 9 ? "9+" : unread;
    badge.hidden = isOpen || !unread;
  }

  function hear({ source, origin, data }) {
    if (!frame || source !== frame.contentWindow || origin !== server) return;
    if (data.balcao === "keep") keep(data.kept);
    if (data.balcao === "close") toggle(false);
    if (data.balcao === "unread") unread = data.count;
    paint();
  }

  function start() {
    styles.addEventListener("load", () => (button.hidden = false));
    button.addEventListener("click", () => toggle(!isOpen));
    addEventListener("message", hear);
    button.append(badge);
    root.append(styles, button);
    document.body.append(holder);
    paint();
    // Only somebody who has written can have a reply waiting. The others load nothing more.
    if (kept()) loadFrame();
  }

  if (document.body) start();
  else document.addEventListener("DOMContentLoaded", start);
})();
