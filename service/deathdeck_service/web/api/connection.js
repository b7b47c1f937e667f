// Whether the server answers, and when to try it again.

/**
 * Sends "found", "wake" after a sleep or a change of network, and "lost", whose `detail` is the
 * server's reason if it gave one.
 */
export const connection = new EventTarget();

/** The server's "not now". */
export class Delay extends Error {
  /**
   * @param {string | undefined} reason A sentence for the player.
   * @param {number} seconds The least time to wait.
   */
  constructor(reason, seconds) {
    super(reason);
    this.seconds = seconds;
  }
}

const wake = () => connection.dispatchEvent(new Event("wake"));
addEventListener("online", wake);
addEventListener("offline", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());

export function reportAnswer() {
  connection.dispatchEvent(new Event("found"));
}

/** @param {unknown} error */
export function reportFailure(error) {
  const detail = error instanceof Delay ? error.message : "";
  connection.dispatchEvent(new CustomEvent("lost", { detail }));
}

/**
 * Waits longer after each failure, up to 4 s, or as long as the server asked. The jitter spreads
 * the crowd after a restart.
 * @param {number} failures
 * @param {unknown} error
 */
export function backOff(failures, error) {
  const asked = error instanceof Delay ? error.seconds * 1000 : 0;
  const ms = Math.min(250 * 2 ** failures, 4000) * (1 - Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, Math.max(asked, ms)));
}
