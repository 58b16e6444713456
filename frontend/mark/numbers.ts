// Typing a mark. A browser's own number field would read 0,5 as 5, and a slip as nothing.

import { el } from "../common/dom";

/** In a dialog, it keeps a wrong mark from being saved. */
export function markField(value: number | "", least: number, most: number): HTMLInputElement {
  const field = el("input", { className: "mark", value: String(value) });
  field.oninput = () => {
    const mark = read(field.value);
    const isRight = mark >= least && mark <= most;
    field.setCustomValidity(isRight ? "" : `Type a number from ${least} to ${most}.`);
  };
  return field;
}

export function markIn(text: string): number {
  if (Number.isNaN(read(text))) throw new Error(`Not saved: “${text}” is not a number.`);
  return read(text);
}

function read(text: string): number {
  const typed = text.trim().replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(typed) ? Number(typed) : Number.NaN;
}
