import type { Json } from "./host";

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function hex(value: number, digits = 1): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

export function bytesInWords(size: number): string {
  const power = Math.min(Math.floor(Math.log2(size || 1) / 10), 3);
  const amount = size / 1024 ** power;
  return `${amount.toFixed(power && amount < 10 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** `replace_picture` as "Replace picture". */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Why something failed, as a sentence without its place. */
export function reasonOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** A value as text. A float that was stored in 32 bits gets the fewest digits that give the same bits. */
export function spell(value: Json): string {
  if (typeof value === "number" && !Number.isInteger(value) && Math.fround(value) === value) {
    for (let digits = 1; digits < 10; digits++) {
      const short = Number(value.toPrecision(digits));
      if (Math.fround(short) === value) return String(short);
    }
  }
  return value === null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);
}
