export const byId = (id) => document.getElementById(id);

/** Also for elements that come later. The handler gets the matching element, then the event. */
export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

export const tell = (name) => document.dispatchEvent(new Event(name));
