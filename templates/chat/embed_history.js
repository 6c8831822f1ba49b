  /* A chat that fills the screen looks like a page, so it gets a history entry for Back to leave. */
  function followBackButton() {
    // The mark is the address, so that a router which copies the state to its next page voids it.
    const isOnEntry = () => history.state?.[config.key] === location.href;
    let entryAddress = null;
    let isLeaving = false;

    function follow() {
      if (isLeaving) return;
      if (isOpen && fillsScreen.matches) {
        if (!isOnEntry()) history.pushState({ ...history.state, [config.key]: location.href }, "");
        entryAddress = location.href;
      } else if (!isOpen && isOnEntry()) {
        leave();
      } else {
        entryAddress = null; // the website has moved on, and going back would undo that
      }
    }

    function leave() {
      entryAddress = location.href;
      isLeaving = true;
      history.back();
    }

    function onPopState(event) {
      const [leftAddress, wasAsked] = [entryAddress, isLeaving];
      entryAddress = isOnEntry() ? location.href : null;
      isLeaving = false;
      if (entryAddress) return show(true);
      if (!leftAddress) return;
      // The website's router never saw the entry come, and has no page to redraw as it goes.
      if (leftAddress === location.href) event.stopImmediatePropagation();
      if (wasAsked) follow();
      else show(false);
    }

    addEventListener("popstate", onPopState, true);
    if (isOnEntry()) leave(); // a reload has closed the chat
    return { follow };
  }
