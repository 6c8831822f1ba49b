/* Puts a button that opens the chat on this page. The chat itself runs in a frame of its own. */
(() => {
  const config = {{ config|safe }};
  const server = new URL(document.currentScript.src).origin;
  const ICONS = { open: "M4 5h16v11H9l-5 4z", close: "M6 9l6 6 6-6" };
  const LOAD_PATIENCE_MS = 15000;
  const ANSWER_PATIENCE_MS = 1000;
  const PAGE_CHECK_MS = 500;
  if (window[config.key]) return; // the tag is on the page twice
  window[config.key] = true;
  const isInHelpCenter = config.hasHelpCenter && location.origin === server;
  if (!isInHelpCenter && !config.origins.some(isThisWebsite)) {
    console.warn(`Balcão: add ${location.origin} to the websites that may embed the chat.`);
    window.Balcao ??= { identify() {}, logout() {} }; // so that the website's own script goes on
    return;
  }

  const holder = make("div", { id: "balcao-chat" });
  const root = holder.attachShadow({ mode: "open" });
  const styles = make("link", { rel: "stylesheet", href: server + config.styles });
  const button = make("button", { type: "button", className: "launcher", hidden: true });
  const badge = make("span", { hidden: true });
  const icon = draw("path", draw("svg", button, { viewBox: "0 0 24 24", "aria-hidden": true }));
  // Stands in for the frame until the chat answers, since an error page has no way to close it.
  const notice = make("section", { hidden: true, tabIndex: -1, ariaLabel: config.title });
  const noticeText = make("p", { role: "status" });
  const retry = make("button", { type: "button", textContent: config.retry });
  const dismiss = make("button", { type: "button", textContent: config.close });
  const fillsScreen = matchMedia("(max-width: 480px), (max-height: 480px)"); // as in launcher.css
  const backButton = followBackButton();
  const customerKey = `${config.key}.customer`;
  let jwt = null;
  let isSignedIn = false;
  let mustForget = false;
  let frame;
  let frameState = "absent"; // then "loading", and "ready" or "failed"
  let patience;
  let isOpen = false;
  let unread = 0;
  let pageWatch;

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

  function kept(key = config.key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function keep(memory, key = config.key) {
    store(key, { ...kept(key), ...memory });
  }

  function store(key, value) {
    try {
      if (value) localStorage.setItem(key, JSON.stringify(value));
      else localStorage.removeItem(key);
    } catch {
      // The frame's own storage may still work.
    }
  }

{% include "chat/embed_history.js" %}
{% include "chat/embed_session.js" %}
  function loadFrame() {
    // A new element, since loading the old one again would add to the website's history.
    frame?.remove();
    frame = make("iframe", { src: server + config.page, title: config.title, hidden: true });
    frameState = "loading";
    giveUpIn(LOAD_PATIENCE_MS);
    // An error page fires "load" too.
    frame.addEventListener("load", () => giveUpIn(ANSWER_PATIENCE_MS));
    root.append(frame);
    paint();
  }

  function giveUpIn(ms) {
    clearTimeout(patience);
    patience = setTimeout(() => {
      if (frameState === "loading") frameState = "failed";
      paint();
    }, ms);
  }

  function tellFrame(what) {
    if (frameState !== "ready") return;
    const memory = { kept: mustForget ? { isAfresh: true } : kept(), keptForCustomer: jwt && kept(customerKey) };
    frame.contentWindow.postMessage({ balcao: what, isOpen, jwt, page: thisPage(), ...memory }, server);
  }

  // Without the query, which may hold a token or an e-mail.
  function thisPage() {
    return { url: location.origin + location.pathname, title: document.title };
  }

  function toggle(opens) {
    show(opens);
    backButton.follow();
    // The second half of a double click would undo this, or press what lay under the chat.
    addEventListener("click", ignoreRepeat, { capture: true, once: true });
  }

  function ignoreRepeat(event) {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    addEventListener("click", ignoreRepeat, { capture: true, once: true });
  }

  function show(opens) {
    isOpen = opens;
    if (isOpen && ["absent", "failed"].includes(frameState)) loadFrame();
    paint();
    (!isOpen ? button : frame.hidden ? notice : frame).focus();
    tellFrame("panel");
    // A single-page shop changes its address and title with no event that all browsers fire.
    clearInterval(pageWatch);
    if (isOpen) pageWatch = setInterval(() => tellFrame("page"), PAGE_CHECK_MS);
  }

  function paint() {
    if (frame) frame.hidden = !isOpen || frameState !== "ready";
    notice.hidden = !isOpen || frameState === "ready";
    noticeText.textContent = frameState === "failed" ? config.failed : config.loading;
    retry.hidden = frameState !== "failed";
    const closedLabel = unread ? `${config.unread} ${unread}` : config.open;
    button.setAttribute("aria-label", isOpen ? config.close : closedLabel);
    button.setAttribute("aria-expanded", isOpen);
    icon.setAttribute("d", isOpen ? ICONS.close : ICONS.open);
    badge.textContent = unread > 9 ? "9+" : unread;
    badge.hidden = isOpen || !unread;
  }

  function hear({ source, origin, data }) {
    if (!frame || source !== frame.contentWindow || origin !== server) return;
    if (data.balcao === "ready") {
      frameState = "ready";
      if (isOpen) show(true);
      else tellFrame("panel");
    }
    if (data.balcao === "keep" && data.isCustomers) keep(data.kept, customerKey);
    if (data.balcao === "keep" && !data.isCustomers) {
      keep({ ...data.kept, isAfresh: undefined });
      mustForget = false;
    }
    if (data.balcao === "signed-in") {
      isSignedIn = true;
      announce("signed-in");
    }
    if (data.balcao === "refused") reportRefusal(data.code);
    if (data.balcao === "leave") leaveSession(data.draft);
    if (data.balcao === "close") toggle(false);
    if (data.balcao === "unread") unread = data.count;
    paint();
  }

  function start() {
    styles.addEventListener("load", () => (button.hidden = false));
    button.addEventListener("click", () => toggle(!isOpen));
    addEventListener("message", hear);
    addEventListener("storage", ({ key }) => {
      if (key === customerKey || key === null) followOtherTabs();
      if (key === customerKey || key === config.key) tellFrame("kept");
    });
    addEventListener("pageshow", ({ persisted }) => persisted && followOtherTabs());
    addEventListener("online", () => frameState === "failed" && loadFrame());
    retry.addEventListener("click", () => show(true));
    dismiss.addEventListener("click", () => toggle(false));
    notice.addEventListener("keydown", ({ key }) => key === "Escape" && toggle(false));
    holder.dataset.position = config.position;
    for (const [name, shade] of Object.entries(config.shades)) button.style.setProperty(`--${name}`, shade);
    button.append(badge);
    notice.append(noticeText, retry, dismiss);
    root.append(styles, button, notice);
    document.body.append(holder);
    paint();
    // Only somebody who has written can have a reply waiting. The others load nothing more.
    if (kept()?.token || jwt) loadFrame();
  }

  if (document.body) start();
  else document.addEventListener("DOMContentLoaded", start);
  window.Balcao = { identify: (token) => void identify(token), logout };
  announce("ready");
})();
