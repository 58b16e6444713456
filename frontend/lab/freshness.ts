// Tells a result for the code as it is from one for code that has since been changed.

import { el } from "../common/dom";
import type { Texts } from "./course";
import * as store from "./store";

export function checksum(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

/** Of the parts and their helpers, but not of the student's tests. */
export function codeChecksum(files: Texts): number {
  const code = Object.entries(files).filter(([path]) => !path.startsWith("my_tests/"));
  return checksum(JSON.stringify(code.sort()));
}

const shown = new Map<HTMLElement, [notice: HTMLElement, isFresh: () => boolean]>();

/** Puts a notice above the result in `place`, for as long as `isFresh` is false. */
export function watchResult(place: HTMLElement, isFresh: () => boolean): void {
  const said = "Your code has changed since this result. Run or check it again.";
  const notice = el("p", { className: "yellow stale", hidden: isFresh() }, said);
  place.prepend(notice);
  shown.set(place, [notice, isFresh]);
}

store.onEdit(() => {
  for (const [notice, isFresh] of shown.values()) notice.hidden = isFresh();
});
