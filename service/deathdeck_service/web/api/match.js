// The routes of one match. Changes return nothing: the stream tells of them, in order with
// everyone else's.

/** @import { Hint, Move, MoveVerdict, Scores, View } from "./types.js" */
import { isRefusal, request } from "./http.js";
import { follow } from "./stream.js";

/**
 * @typedef {object} Access
 * @property {string} id
 * @property {string} token A seat's token, or one that watches.
 * @property {{ token: string, watchToken: string, joinCode: string | null }} [host]
 */

export class Match {
  /**
   * @param {Access} access
   * @param {AbortSignal} signal
   */
  constructor(access, signal) {
    this.access = access;
    this.signal = signal;
    this.path = `v1/matches/${encodeURIComponent(access.id)}`;
  }

  /** @returns {Promise<View>} */
  view() {
    return this.#request("");
  }

  /** The view, with the events of the whole deal so far. */
  async catchUp() {
    let view = await this.view();
    const events = [];
    for (let after = Math.max(view.deal_version - 1, 0); after < view.version;) {
      view = await this.#request(`?after=${after}`);
      events.push(...view.events);
      after = view.events_through;
    }
    return { view, events };
  }

  /** @param {number} version */
  changesAfter(version) {
    return follow(`${this.path}/stream`, version, {
      token: this.access.token,
      signal: this.signal,
    });
  }

  /**
   * @param {Move} move
   * @param {number} [version] The move is refused if the match has gone past it.
   */
  async move(move, version) {
    await this.#request("/moves", { move, version });
  }

  /**
   * @param {Move} move
   * @returns {Promise<MoveVerdict>}
   */
  validate(move) {
    return this.#request("/validate", { move });
  }

  /** @returns {Promise<Hint>} */
  async hint() {
    for (;;) {
      const hint = await this.#request("/hint", {});
      if (hint.status === "ready") return hint;
    }
  }

  /** @returns {Promise<Scores>} */
  scores() {
    return this.#request("/scores");
  }

  dealNext() {
    return this.#unlessDone(this.#request("/deals", {}, this.access.host?.token));
  }

  leave() {
    return this.#unlessDone(this.#request("/leave", {}));
  }

  /**
   * @param {"start" | "abandon" | "rematch" | `seats/${number}/bot`} action
   * @param {{ level?: string }} body
   */
  async manage(action, body = {}) {
    await this.#request(`/${action}`, body, this.access.host?.token);
  }

  /**
   * It is no fault when another player got there first.
   * @param {Promise<unknown>} change
   */
  async #unlessDone(change) {
    try {
      await change;
    } catch (error) {
      if (!isRefusal(error, "wrong_status")) throw error;
    }
  }

  /**
   * @param {string} route
   * @param {object} [body]
   */
  #request(route, body, token = this.access.token) {
    return request(this.path + route, { body, token, signal: this.signal });
  }
}
