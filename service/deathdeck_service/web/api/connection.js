// Whether the server answers, and when to try it again.

/** Sends "lost" and "found", and "wake" after a sleep or a change of network. */
export const connection = new EventTarget();

const wake = () => connection.dispatchEvent(new Event("wake"));
addEventListener("online", wake);
addEventListener("offline", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());

/** @param {boolean} answered */
export function reportConnection(answered) {
  connection.dispatchEvent(new Event(answered ? "found" : "lost"));
}

/**
 * Waits longer after each failure, up to 4 s. The jitter spreads the crowd after a restart.
 * @param {number} failures
 */
export function backOff(failures) {
  const ms = Math.min(250 * 2 ** failures, 4000) * (1 - Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, ms));
}
