// Requests that survive a lost connection, and are never carried out twice.

/** @import { Problem } from "./types.js" */
import { language } from "../words/index.js";
import { backOff, reportConnection } from "./connection.js";

/** Found from this file's own address, so the table also works under a proxy's path prefix. */
const ROOT = new URL("../../", import.meta.url);
const TRY_AGAIN = [502, 503, 504];
const TIME_LIMIT_MS = 15_000;

/** The server's "no". Its message is a sentence for the player. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.errors?.[0]?.detail ?? problem.detail);
    this.problem = problem;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function isRefusal(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.problem.code);
}

/**
 * @typedef {object} Call
 * @property {AbortSignal} signal Ends the request and its retries.
 * @property {string} [token]
 * @property {string | null} [apiKey]
 * @property {object} [body] Makes it a POST.
 */

/**
 * One attempt. Only a `Refusal` is final: after any other error, try again.
 * @param {string} path
 * @param {Call} call
 * @param {string} [idempotencyKey]
 */
export async function send(path, { signal, token, apiKey, body }, idempotencyKey) {
  const headers = new Headers({ "Accept-Language": language });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (apiKey) headers.set("X-API-Key", apiKey);
  if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(new URL(path, ROOT), {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    cache: "no-store",
    headers,
    signal,
  });
  if (TRY_AGAIN.includes(response.status)) throw new Error(response.statusText);
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * The server's answer, however many attempts it takes. They all carry one Idempotency-Key, so a
 * move whose answer was lost is not made again.
 * @param {string} path
 * @param {Call} call
 * @returns {Promise<any>}
 */
export async function request(path, call) {
  const key = call.body && randomKey();
  for (let failures = 0; ; failures++) {
    try {
      const signal = AbortSignal.any([call.signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
      const answer = await (await send(path, { ...call, signal }, key)).json();
      reportConnection(true);
      return answer;
    } catch (error) {
      call.signal.throwIfAborted();
      reportConnection(error instanceof Refusal);
      if (error instanceof Refusal) throw error;
      await backOff(failures);
    }
  }
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
