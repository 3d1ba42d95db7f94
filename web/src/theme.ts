// Light or dark: the system's choice, until the reader makes another.
import { button } from "./dom";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];

function setDark(dark: boolean): void {
  root.dataset.theme = dark ? "dark" : "light";
  for (const listener of listeners) listener();
}

export function followSystemTheme(): void {
  setDark(system.matches);
  system.addEventListener("change", () => setDark(system.matches));
}

export function themeButton(): HTMLElement {
  return button("Light / dark", () => setDark(root.dataset.theme !== "dark"));
}

/** For canvases, which do not follow the style sheet by themselves. */
export function onTheme(redraw: () => void): void {
  listeners.push(redraw);
}

/** The present value of one of the style sheet's variables. */
export function themed(variable: string): string {
  return getComputedStyle(root).getPropertyValue(`--${variable}`).trim();
}
