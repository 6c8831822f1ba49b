// A double click counts as one click. Its second half would repeat the action, undo a toggle, or
// press whatever has taken the button's place, as Reopen takes that of Resolve.

const CONTROLS = "a, button, summary, input:is([type=checkbox], [type=radio], [type=file])";

function ignoreRepeat(event) {
  if (event.detail < 2 || !event.target.closest?.(CONTROLS)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", ignoreRepeat, true);
// Or it would take back the focus that the first click gave to a text box.
addEventListener("mousedown", ignoreRepeat, true);
