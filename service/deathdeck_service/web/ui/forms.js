// The controls of the start screen and the lobby.

/** @import { Child } from "./dom.js" */
import { Refusal } from "../api/http.js";
import { recall, remember } from "../memory.js";
import { label, say } from "../words/index.js";
import { button, h } from "./dom.js";

/** @typedef {[value: string, label: Child | Child[]][]} Choices */

/**
 * A form that is sent once at a time, and shows a refusal beside its button.
 * @param {string} action
 * @param {(read: (name: string) => string) => Promise<unknown>} send
 * @param {...(Child | Child[])} fields
 */
export function form(action, send, ...fields) {
  const refusal = h("p", { class: "refusal", role: "alert" });
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    const data = new FormData(element);
    element.ariaBusy = "true";
    refusal.textContent = "";
    try {
      await send((name) => String(data.get(name) ?? "").trim());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal.textContent = error.problem.code === "unauthorized" ? say("no_key") : error.message;
      element.ariaBusy = null;
    }
  }
  const submit = h("button", { class: "button primary" }, action);
  const element = h("form", { onsubmit }, ...fields, refusal, submit);
  return element;
}

/**
 * @param {string} title
 * @param {HTMLElement} control
 */
export function field(title, control) {
  return h("label", { class: "field" }, h("span", {}, title), control);
}

export function nameField() {
  const oninput = () => remember("name", input.value);
  const props = { name: "name", value: recall("name"), maxlength: 64, autocomplete: "nickname" };
  const input = h("input", { ...props, oninput });
  return field(say("your_name"), input);
}

/**
 * @param {string} set
 * @param {string[]} ids
 * @returns {Choices}
 */
export function labelled(set, ids) {
  return ids.map((id) => [id, label(set, id)]);
}

/**
 * @param {string} name
 * @param {Choices} choices
 * @param {string | null} [chosen]
 */
export function select(name, choices, chosen) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select", { name }, options);
}

/**
 * @param {string} title
 * @param {string} name
 * @param {Choices} choices
 * @param {string} chosen
 */
export function radios(title, name, choices, chosen) {
  const options = choices.map(([value, text]) =>
    h("label", {}, h("input", { type: "radio", name, value, checked: value === chosen }), text),
  );
  return h("fieldset", { class: ["radios", name] }, h("legend", {}, title), h("div", {}, options));
}

/**
 * A link to this page, to pass on.
 * @param {string} title
 * @param {string} fragment
 */
export function sharedLink(title, fragment) {
  const value = new URL(fragment, location.href).href;
  const input = h("input", { value, readonly: true, onfocus: () => input.select() });
  const copy = button(h("span", { "aria-live": "polite" }, say("copy")), async () => {
    input.select();
    // Plain HTTP has no clipboard, but the link is selected for copying by hand.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(value);
    copy.children[0].textContent = say("copied");
  });
  return h("div", { class: "shared-link" }, field(title, input), copy);
}
