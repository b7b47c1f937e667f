// A game's options as fields of a form, and as words.

/** @import { Game, GameOption, OptionPart, Options } from "../api/types.js" */
/** @import { Choices, Read } from "../ui/forms.js" */
import { h } from "../ui/dom.js";
import { checkbox, field, select } from "../ui/forms.js";
import { say } from "../words/index.js";

/**
 * Games share a field if it means the same in each, which a target of 105 and one of 10 do not.
 * @param {GameOption} option
 * @param {OptionPart} [part]
 */
function nameFor(option, part) {
  return `${option.name}.${part?.name ?? option.default}`;
}

/**
 * An option of a type that the page does not know is left out.
 * @param {GameOption[]} options
 * @param {Record<string, string>} values By the fields' names.
 * @returns {HTMLElement[]}
 */
export function optionFields(options, values) {
  return options.flatMap((option) => {
    const { type, title = option.name, description, choices, parts = [] } = option;
    const name = nameFor(option);
    if (type === "integer") return field(title, number(values, option), description);
    const about = h("small", { class: "muted" }, description);
    if (type === "boolean")
      return h(
        "div",
        { class: "field" },
        checkbox(title, { name, checked: !!values[name] }),
        about,
      );
    if (type === "group") {
      const fields = parts.map((part) => field(part.title, number(values, option, part)));
      return h("fieldset", { class: "fields group" }, h("legend", {}, title), about, fields);
    }
    if (type !== "choice") return [];
    /** @type {Choices} */
    const titled = choices.map((id, place) => [id, option.choice_titles?.[place] ?? id]);
    return field(title, select(name, titled, values[name] ?? option.default_choice), description);
  });
}

/**
 * @param {Record<string, string>} values
 * @param {GameOption} option
 * @param {OptionPart} [part]
 */
function number(values, option, part) {
  const { minimum: min, maximum: max, default: usual } = part ?? option;
  const name = nameFor(option, part);
  const pointer = ["/options", option.name, part?.name].filter(Boolean).join("/");
  const props = { name, min, max, value: values[name] || null, "data-for": pointer };
  return h("input", { type: "number", placeholder: usual ?? say("auto"), ...props });
}

/**
 * One option can lower another's minimum.
 * @param {Game} game
 * @param {HTMLElement} fields
 */
export function fitMinimums(game, fields) {
  /** @type {(name?: string) => HTMLInputElement | null} */
  const find = (name) => fields.querySelector(`[data-for="/options/${name}"]`);
  for (const { name, minimum, lower_minimum: lower, lower_minimum_with: other } of game.options)
    if (other) find(name)?.setAttribute("min", String(find(other)?.value ? lower : minimum));
}

/**
 * @param {Game} game
 * @param {Read} read
 */
export function readOptions(game, read) {
  /** @type {(option: GameOption) => unknown} */
  const valueOf = (option) => {
    const text = read(nameFor(option));
    if (option.type !== "group")
      return !text
        ? null
        : option.type === "integer"
          ? Number(text)
          : option.type === "boolean" || text;
    const parts = (option.parts ?? []).filter((part) => read(nameFor(option, part)));
    const points = parts.map((part) => [part.name, Number(read(nameFor(option, part)))]);
    return parts.length ? Object.fromEntries(points) : null;
  };
  const all = game.options.map((option) => [option.name, valueOf(option)]);
  return Object.fromEntries(all.filter(([, value]) => value !== null));
}

/**
 * Those that are not as usual, such as "Hand size: 7".
 * @param {Game} game
 * @param {Options} options
 */
export function unusualOptions(game, options) {
  /** @type {Record<string, any>} */
  const set = options;
  return game.options.flatMap((option) => {
    const { type, title, choices, parts = [] } = option;
    const [value, usual] = [set[option.name], option.default ?? option.default_choice];
    if (type === "boolean") return value ? `${title}` : [];
    if (type === "group") {
      const changed = parts.filter((part) => (value?.[part.name] ?? part.default) !== part.default);
      return changed.map((part) => `${part.title}: ${value[part.name]}`);
    }
    if (usual === null || (value ?? usual) === usual) return [];
    return `${title}: ${option.choice_titles?.[choices.indexOf(value)] ?? value}`;
  });
}
