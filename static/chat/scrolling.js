/** Follows the end of the conversation, unless the visitor has scrolled up to read. */

const NEAR_PIXELS = 60;

const scroller = document.getElementById("scroller");
const jump = document.getElementById("jump");
let isFollowing = true;
let lastTop = 0;

export function toEnd() {
  isFollowing = jump.hidden = true;
  scroller.scrollTop = scroller.scrollHeight;
  lastTop = scroller.scrollTop;
}

export function pointToNews() {
  jump.hidden = isFollowing;
}

/** For adding above what is being read. */
export function keepingPlace(change) {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  isFollowing = false;
  change();
  scroller.scrollTop = scroller.scrollHeight - fromEnd;
}

scroller.addEventListener("scroll", () => {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  if (scrollHeight - scrollTop - clientHeight < NEAR_PIXELS) isFollowing = jump.hidden = true;
  else if (scrollTop < lastTop) isFollowing = false;
  lastTop = scrollTop;
});
jump.addEventListener("click", toEnd);

const sizes = new ResizeObserver(() => isFollowing && toEnd());
sizes.observe(scroller);
sizes.observe(document.getElementById("flow"));
