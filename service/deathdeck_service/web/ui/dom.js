// Builds and updates the page. Strings only ever become text nodes, so a name is never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, unknown>} Props */

/**
 * An HTML element. In `props`, a function is a handler and `style` is an object; `class` can be a
 * list. Whatever is false, null or undefined is left out, here and among the children.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Props} props
 * @param {...(Child | Child[])} children
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children.flat());
}

/**
 * An SVG element.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Props} props
 * @param {...(Child | Child[])} children
 */
export function svg(tag, props, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children.flat());
}

/** @param {string} name A symbol in index.html. */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#${name}` }));
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Props} props
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", class: "button", onclick, ...props }, label);
}

/**
 * @param {string} caption
 * @param {Child[]} heads
 * @param {HTMLElement[]} rows
 */
export function table(caption, heads, rows) {
  const cells = heads.map((head) => head && h("th", { scope: "col" }, head));
  return h(
    "table",
    {},
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, cells)),
    h("tbody", {}, rows),
  );
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes `parent` hold `children`, changing only what differs, so that the focus, a tap in
 * progress and running animations survive. Elements are reused by `id`, or else by position.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function update(parent, ...children) {
  const wanted = nodes(children.flat());
  const ids = new Set(wanted.map(idOf));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  wanted.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old || idOf(old) !== idOf(node)) parent.insertBefore(node, old ?? null);
    else if (isElement(old) && isElement(node) && old.tagName === node.tagName) copy(node, old);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {HTMLElement | SVGElement} from
 * @param {HTMLElement | SVGElement} to
 */
function copy(from, to) {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of from.attributes) {
    if (to.getAttribute(name) === value) continue;
    // The Content-Security-Policy allows styles through the CSSOM only.
    if (name === "style") to.style.cssText = value;
    else to.setAttribute(name, value);
  }
  to.onclick = from.onclick;
  update(to, [...from.childNodes]);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props} props
 * @param {Child[]} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (!isPresent(value)) continue;
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else if (name !== "style") element.setAttribute(name, value === true ? "" : String(value));
    else
      for (const [key, set] of Object.entries(Object(value))) element.style.setProperty(key, set);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.filter(isPresent).map((it) => (it instanceof Node ? it : new Text(String(it))));
}

/** @param {unknown} value */
function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/** @param {Node} node */
function idOf(node) {
  return isElement(node) ? node.id : "";
}
