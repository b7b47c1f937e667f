// The routes that need no token.

/** @import { CreatedMatch, Game, SeatGrant } from "./types.js" */
import { isRefusal, request } from "./http.js";

export class Server {
  /**
   * @param {Game[]} games None if the server wants a key that we lack. Tokens and codes still work.
   * @param {string | null} apiKey A publishable key, if the operator has set one.
   */
  constructor(games, apiKey) {
    this.games = games;
    this.apiKey = apiKey;
  }

  /** @param {AbortSignal} signal */
  static async connect(signal) {
    const { api_key: apiKey } = await request("play/config.json", { signal });
    try {
      return new Server((await request("v1/games", { signal, apiKey })).games, apiKey);
    } catch (error) {
      if (!isRefusal(error, "unauthorized")) throw error;
      return new Server([], null);
    }
  }

  /** @param {string} id */
  game(id) {
    return this.games.find((game) => game.id === id);
  }

  /**
   * @param {object} body
   * @param {AbortSignal} signal
   * @returns {Promise<CreatedMatch>}
   */
  create(body, signal) {
    return request("v1/matches", { body, signal, apiKey: this.apiKey });
  }

  /**
   * @param {{ join_code: string, name: string | null }} body
   * @param {AbortSignal} signal
   * @returns {Promise<SeatGrant>}
   */
  join(body, signal) {
    return request("v1/joins", { body, signal });
  }
}
