// The students whose totals are held, by kind. One key settles one, and two keys a whole kind.

import { announce, button, byId, el, fill } from "../common/dom";
import { labelOf, settle } from "./doubts";
import { store } from "./server";
import type { Act, Choice, HeldView, Hold } from "./types";

const MOST_SHOWN = 100; // Of each kind. The rest move up as these are settled.
let view: HeldView;
let act: Act;
let open: (hold: Hold) => void;
let selected = 0;
let isForAll = false;

function shown(): Hold[] {
  return view.kinds.flatMap((kind) => kind.holds.slice(0, MOST_SHOWN));
}

export function showHeld(
  next: HeldView,
  isNew: boolean,
  acting: Act,
  opening: (hold: Hold) => void,
): void {
  [view, act, open] = [next, acting, opening];
  selected = isNew ? 0 : Math.min(selected, Math.max(shown().length - 1, 0));
  isForAll = false;
  draw();
}

function draw(): void {
  const current = shown()[selected];
  const sections = view.kinds.flatMap(({ title, step, holds }) => {
    const names = new Set(holds.flatMap((hold) => hold.choices.map((choice) => choice.name)));
    const forAll = [...names].flatMap((name) => {
      const picks = picksFor(holds, name);
      const label = `${name}, for all ${picks.length}`;
      return picks.length > 1 ? [button(label, () => act(() => settle(picks)))] : [];
    });
    const needsMore = holds[0]?.kind === "grader-failed" || holds[0]?.kind === "no-worksheet";
    const more = holds.length - MOST_SHOWN;
    return [
      el("h2", {}, `${title} (${holds.length})`),
      needsMore && el("p", {}, step),
      forAll.length > 0 && el("p", "actions", ...forAll),
      ...holds.slice(0, MOST_SHOWN).map((hold) => row(hold, hold === current)),
      more > 0 && el("p", "soft", `And ${more} more.`),
    ];
  });
  const help = current
    ? "These totals are not exported yet. Keys: ↑ and ↓ move, a number settles the student, " +
      "a and then a number settles that whole kind, Enter opens the work, u undoes."
    : "Nobody is held. Every total is final, and ready to export.";
  fill(
    byId("main"),
    el("section", "held", el("p", current ? "soft" : "", help), ...sections, settled()),
  );
  document.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function settled(): HTMLElement | false {
  const rows = view.settled.map(({ name, text, cell }) => {
    const reopen = button("Hold it again", () => act(() => store(cell, null, true)));
    return el("p", {}, el("b", {}, name), `: ${text}. `, reopen);
  });
  return (
    rows.length > 0 && el("details", {}, el("summary", {}, `Settled (${rows.length})`), ...rows)
  );
}

function row(hold: Hold, isCurrent: boolean): HTMLElement {
  const choices = hold.choices.map((choice) => {
    const choose = button(` ${labelOf(choice)}`, () => act(() => settle([[hold, choice]])));
    choose.prepend(el("kbd", {}, String(choice.digit)));
    return choose;
  });
  const total = el("span", "soft", ` So far: ${hold.total}`);
  return el(
    "div",
    { className: "hold", ariaCurrent: String(isCurrent) },
    el("p", {}, el("b", {}, hold.name), `: ${hold.text}.`, total),
    el(
      "p",
      "actions",
      ...choices,
      button(hold.kind === "unmarked" ? "Mark it" : "Open the work", () => open(hold)),
    ),
  );
}

function picksFor(holds: Hold[], name: string): [Hold, Choice][] {
  return holds.flatMap((hold) =>
    hold.choices
      .filter((choice) => choice.name === name && !choice.isForOne)
      .map((choice): [Hold, Choice] => [hold, choice]),
  );
}

export async function settleSelected(digit: number): Promise<void> {
  const [hold, wholeKind] = [shown()[selected], isForAll];
  isForAll = false;
  const choice = hold?.choices.find((each) => each.digit === digit);
  if (!hold || !choice) throw new Error(`There is no choice ${digit} here.`);
  if (wholeKind && choice.isForOne) throw new Error("That can be right for only one student.");
  const holds = view.kinds.find((kind) => kind.holds.includes(hold))?.holds ?? [];
  await settle(wholeKind ? picksFor(holds, choice.name) : [[hold, choice]]);
}

function moveBy(step: number): void {
  selected = Math.max(Math.min(selected + step, shown().length - 1), 0);
  isForAll = false;
  draw();
}

export const HELD_KEYS: Record<string, () => void> = {
  ArrowUp: () => moveBy(-1),
  ArrowDown: () => moveBy(1),
  Enter: () => {
    const hold = shown()[selected];
    if (hold) open(hold);
  },
  a: () => {
    isForAll = !isForAll;
    announce(isForAll ? "Now press a number, for everyone of this kind." : "");
  },
};
