// Builds elements. A string child always becomes a text node, so nothing from a trace is ever parsed as markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number>;

function fill<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** `search` is given the text in lower case. */
export function searchBox(label: string, search: (text: string) => void): HTMLInputElement {
  const input = el("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("input", () => search(input.value.toLowerCase()));
  return input;
}

export function note(text: string): HTMLElement {
  return el("p", { class: "note" }, text);
}

export function status(): HTMLElement {
  return el("span", { class: "status", role: "status" });
}

export function toolbar(...children: Child[]): HTMLElement {
  return el("div", { class: "toolbar" }, ...children);
}

/** Each entry is a label and the class that colours its swatch. */
export function legend(entries: [label: string, colour: string][]): HTMLElement {
  const items = entries.map(([label, colour]) => el("span", {}, el("i", { class: colour }), label));
  return el("span", { class: "legend" }, ...items);
}

/** Calls `resize` once the element has a width, and whenever that changes. */
export function onWidth(element: Element, resize: (width: number) => void): void {
  let known = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (width === 0 || width === known) return;
    known = width;
    // Changing a size from inside the observer would be reported as a loop.
    requestAnimationFrame(() => resize(width));
  }).observe(element);
}

/** Runs the action that `actions` has for the `key` of a key press. The browser keeps its own shortcuts. */
export function onKeys(element: HTMLElement, actions: Record<string, () => void>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
