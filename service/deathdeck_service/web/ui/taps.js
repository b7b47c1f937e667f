// A move changes what lies under the finger, so the second half of a double tap could make
// another move, and a legal one. It is dropped here, as is an Enter key that is held down.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 24;

/** @type {MouseEvent | undefined} */
let latest;
/** @type {MouseEvent | undefined} */
let spent;

/** Call this while handling a tap whose repeat could do harm. */
export function dropSecondTap() {
  spent = latest;
}

/** @param {MouseEvent} tap */
function screenTap(tap) {
  const byKeyboard = tap.detail === 0;
  latest = byKeyboard ? undefined : tap;
  if (
    !byKeyboard &&
    spent &&
    tap.timeStamp - spent.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(tap.x - spent.x, tap.y - spent.y) < DOUBLE_TAP_PX
  ) {
    tap.stopPropagation();
    tap.preventDefault();
  } else {
    spent = undefined;
  }
}

addEventListener("click", screenTap, { capture: true });
addEventListener("keydown", (event) => {
  if (!event.repeat) latest = undefined;
  else if (event.key === "Enter") event.preventDefault();
});
