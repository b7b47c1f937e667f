// The page's own words. Game names, rules, refusals and events come from the server, translated.

import { recall, remember } from "../memory.js";
import en from "./en.js";
import ru from "./ru.js";
import sr from "./sr-Latn.js";

/** @typedef {string | Partial<Record<Intl.LDMLPluralRule, string>>} Phrase */
/** @typedef {keyof typeof en} Key */
/** @typedef {Record<Key, Phrase>} Words */

/** @type {Record<string, Words>} */
export const WORDS = { en, "sr-Latn": sr, ru };

export const language =
  [recall("language"), ...navigator.languages]
    .map((wanted) => Object.keys(WORDS).find((ours) => ours.split("-")[0] === wanted.split("-")[0]))
    .find(Boolean) ?? "en";

const plurals = new Intl.PluralRules(language);

/**
 * A reload also fetches the rules and the log in the new language, and loses nothing.
 * @param {string} tag
 */
export function switchLanguage(tag) {
  remember("language", tag);
  location.reload();
}

/**
 * @param {Key} key
 * @param {Record<string, string | number>} facts They fill the braces; `count` picks the plural.
 */
export function say(key, facts = {}) {
  const phrase = WORDS[language][key];
  const text = typeof phrase === "string" ? phrase : phrase[plurals.select(Number(facts["count"]))];
  return (text ?? key).replace(/\{(\w+)\}/g, (_, name) => String(facts[name]));
}

/**
 * The words for one of the API's ids. Those are open sets, so an unknown id is spelt as words.
 * @param {string} set
 * @param {string} id
 * @param {Record<string, string | number>} [facts]
 */
export function label(set, id, facts) {
  if (hasLabel(set, id)) return say(/** @type {Key} */ (`${set}.${id}`), facts);
  return id.charAt(0).toUpperCase() + id.slice(1).replace(/[_-]/g, " ");
}

/**
 * @param {string} set
 * @param {string} id
 */
export function hasLabel(set, id) {
  return `${set}.${id}` in en;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat(language).format(items);
}
