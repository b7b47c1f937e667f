// What this browser remembers: preferences, and the tokens of recent matches.

/** @import { Access } from "./api/match.js" */

/**
 * One browser can hold several seats of a match, one in each tab.
 * @typedef {Access & { game: string, seat: number | null, at: number }} Place
 */

/** @typedef {{ name: string, language: string, pace: string, places: Place[] }} Memory */

const MOST_PLACES = 20;
/** @type {Memory} */
const unsaved = { name: "", language: "", pace: "normal", places: [] };

/**
 * @template {keyof Memory} K
 * @param {K} key
 * @returns {Memory[K]}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`deathdeck.${key}`) ?? "null") ?? unsaved[key];
  } catch {
    return unsaved[key];
  }
}

/**
 * @template {keyof Memory} K
 * @param {K} key
 * @param {Memory[K]} value
 */
export function remember(key, value) {
  unsaved[key] = value;
  try {
    localStorage.setItem(`deathdeck.${key}`, JSON.stringify(value));
  } catch {
    // With storage blocked, the table works until the page is closed.
  }
}

/**
 * Names a place without giving its token away.
 * @param {Pick<Place, "id" | "seat">} place
 */
export function addressOf({ id, seat }) {
  return seat === null ? `#match=${id}` : `#match=${id}&seat=${seat}`;
}

/** @param {string} address */
export function findPlace(address) {
  return recall("places").find((place) => addressOf(place) === address);
}

/**
 * Returns the place's address.
 * @param {Omit<Place, "at">} place
 */
export function keepPlace(place) {
  const address = addressOf(place);
  const kept = { ...findPlace(address), ...place, at: Date.now() };
  forgetPlace(place);
  remember("places", [kept, ...recall("places")].slice(0, MOST_PLACES));
  return address;
}

/** @param {Pick<Place, "id" | "seat">} place */
export function forgetPlace(place) {
  const others = recall("places").filter((other) => addressOf(other) !== addressOf(place));
  remember("places", others);
}
