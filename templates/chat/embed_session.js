  /* Who is signed in. The token stays in memory: the website gives it again on each page. */
  function identify(token) {
    // Websites say this on every page that has no login, which must not end an anonymous chat.
    if (!token) return (jwt || kept(customerKey)) && logout();
    const [given, stored] = [String(token), kept(customerKey)];
    if (given === jwt) return;
    const isSamePerson = jwt && subjectOf(given) === subjectOf(jwt);
    if (stored && stored.sub !== subjectOf(given)) forget();
    jwt = given;
    keep({ sub: subjectOf(jwt) }, customerKey);
    if (isSamePerson && isSignedIn) tellFrame("token");
    else restart();
  }

  function logout() {
    forget();
    jwt = null;
    restart();
  }

  function forget() {
    store(customerKey, null);
    store(config.key, { isAfresh: true });
    mustForget = true; // where storage is blocked, the line above says nothing
  }

  /** The token no longer works, and the visitor chose to go on without it. */
  function leaveSession(draft) {
    keep({ draft: "" }, customerKey);
    keep({ draft });
    jwt = null;
    restart();
  }

  /** Another tab may have signed out, or signed someone else in. */
  function followOtherTabs() {
    if (!jwt || kept(customerKey)?.sub === subjectOf(jwt)) return;
    jwt = null;
    restart();
  }

  /** A new frame has nothing of whoever was in the old one. */
  function restart() {
    isSignedIn = false;
    unread = 0;
    if (holder.isConnected && (frame || jwt)) loadFrame();
  }

  /** Only to tell customers apart. The server checks the signature. */
  function subjectOf(token) {
    try {
      return String(JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).sub);
    } catch {
      return "";
    }
  }

  function announce(name, detail) {
    dispatchEvent(new CustomEvent(`balcao:${name}`, { detail }));
  }

  function reportRefusal(code) {
    console.warn(`Balcão: the chat refused the token given to Balcao.identify (${code}).`);
    announce("refused", { code });
  }
