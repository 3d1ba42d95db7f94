import { el } from "../dom";

const GAP = 14;
const MOST_LETTERS = 400;
const box = el("div", { class: "tooltip", role: "tooltip", hidden: "" });

export interface Description {
  name: string;
  facts: string[];
}

export function showTooltip(event: MouseEvent, { name, facts }: Description): void {
  const shown = name.length > MOST_LETTERS ? `${name.slice(0, MOST_LETTERS)}…` : name;
  box.replaceChildren(el("b", {}, shown), ...facts.map((fact) => el("div", {}, fact)));
  box.hidden = false;
  if (!box.isConnected) document.body.append(box);
  const left = Math.min(event.clientX + GAP, document.documentElement.clientWidth - box.offsetWidth - GAP);
  const fitsBelow = event.clientY + GAP + box.offsetHeight < innerHeight;
  const top = fitsBelow ? event.clientY + GAP : event.clientY - GAP - box.offsetHeight;
  box.style.transform = `translate(${Math.max(left, 0)}px, ${Math.max(top, 0)}px)`;
}

export function hideTooltip(): void {
  box.hidden = true;
}

/** What the tooltip would say, in a line that stays: for the keyboard, screen readers and copying. */
export function detailLine(): { element: HTMLElement; show: (description?: Description) => void } {
  const element = el("p", { class: "detail", "aria-live": "polite" });
  const show = (description?: Description): void => {
    if (description) element.replaceChildren(el("b", {}, description.name), ` · ${description.facts.join(" · ")}`);
    else element.replaceChildren();
  };
  return { element, show };
}
