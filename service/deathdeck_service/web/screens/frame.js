// What every screen has.

/** @import { Child } from "../ui/dom.js" */
import { byId, h, icon } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { WORDS, language, say, switchLanguage } from "../words/index.js";

/**
 * @param {string} kind The screen's class.
 * @param {(Child | Child[])[]} bar
 * @param {...(Child | Child[])} content
 */
export function showScreen(kind, bar, ...content) {
  const home = h("a", { class: "home", href: "#", "aria-label": say("home") }, icon("skull"));
  document.title = "Deathdeck";
  byId("screen").className = kind;
  byId("screen").replaceChildren(
    h("header", { class: "bar" }, home, ...bar),
    h("main", {}, ...content),
  );
  scrollTo(0, 0);
}

/**
 * A screen that is not a match.
 * @param {...(Child | Child[])} content
 */
export function showPage(...content) {
  const docs = h("a", { href: "docs" }, say("api_docs"));
  showScreen("page", [h("h1", {}, "Deathdeck"), docs, languagePicker()], ...content);
}

/** @param {string} sentence */
export function showDeadEnd(sentence) {
  showPage(
    h(
      "section",
      { class: "panel narrow" },
      h("p", { role: "alert" }, sentence),
      h("a", { class: "button primary", href: "#" }, say("new_match")),
    ),
  );
}

export function languagePicker() {
  /** @type {[string, string][]} */
  const names = Object.entries(WORDS).map(([tag, words]) => [tag, String(words.own_name)]);
  const picker = select("language", names, language);
  picker.ariaLabel = say("language");
  picker.onchange = () => switchLanguage(picker.value);
  return picker;
}
