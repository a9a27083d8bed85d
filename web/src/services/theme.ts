import { signal } from "@preact/signals";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");

export const theme = signal<Theme>("light");

function apply(): void {
  const chosen = localStorage.getItem("theme");
  const next = chosen === "light" || chosen === "dark" ? chosen : system.matches ? "dark" : "light";
  document.documentElement.dataset.theme = next;
  theme.value = next;
}

apply();
system.addEventListener("change", apply);
addEventListener("storage", apply);

export function switchTheme(): void {
  localStorage.setItem("theme", theme.value === "dark" ? "light" : "dark");
  apply();
}

/** Tokens hold both themes' colours, so only the browser can say which one applies. */
export function colour(token: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${token})`;
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}
