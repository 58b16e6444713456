// The comment on an answer. It is saved apart from the mark, so no clash can cut it short.

import { button, byId, el, fill } from "../common/dom";
import { notice } from "./doubts";
import { store } from "./server";
import type { Act, Cell } from "./types";
import { Working } from "./working";

const TYPING_MS = 400;
let working: Working<string>;
let act: Act;
let timer = 0;
let isUnsaved = false;

export function commentBox(): HTMLElement[] {
  const box = el("textarea", { id: "comment", rows: 3, maxLength: 5000, onblur: saveSoon });
  box.oninput = () => {
    isUnsaved = true;
    clearTimeout(timer);
    timer = setTimeout(saveSoon, TYPING_MS);
  };
  return [el("label", {}, "Comment for the student", box), el("div", { id: "other-comments" })];
}

function saveSoon(): void {
  if (isUnsaved) act(saveComment);
}

/** Must be awaited before moving on, so that a comment stays with its answer. */
export async function saveComment(): Promise<void> {
  if (!isUnsaved) return;
  clearTimeout(timer);
  isUnsaved = false;
  try {
    await working.save(byId<HTMLTextAreaElement>("comment").value);
  } catch (error) {
    isUnsaved = true; // The text stays in its box, and is tried again.
    throw error;
  }
}

export function showComment(cell: Cell<string>, isOpened: boolean, acting: Act): void {
  act = acting;
  const box = byId<HTMLTextAreaElement>("comment");
  const isInUse = isUnsaved || document.activeElement === box;
  if (isOpened && !isInUse) working = new Working(cell, (all) => [...new Set(all)].join("\n\n"));
  else working.update(cell);
  if (!isInUse) box.value = working.value ?? "";
  const others = working.others().map(({ who, text }) => {
    const onlyMine = button("Use only mine", () => act(() => store(cell, box.value, true), true));
    return notice(`${who} wrote ${text}. The student will see both comments.`, onlyMine);
  });
  fill(byId("other-comments"), ...others);
}

/** Adds what was typed while the page was busy. */
export function continueComment(text: string, takesFocus: boolean): void {
  const box = byId<HTMLTextAreaElement>("comment");
  box.value += text;
  if (takesFocus) box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
  isUnsaved ||= text !== "";
  saveSoon();
}
