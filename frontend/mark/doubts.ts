// What both views share: documents, a mark's history, and whatever is in doubt.

import { button, el } from "../common/dom";
import { address, post, store } from "./server";
import type { Cell, Common, Item } from "./types";

/** Runs a change, and then shows the result. */
export type Act = (change: () => Promise<unknown>) => void;

export function documents({ documents, student }: Common): HTMLElement | false {
  const links = documents.map((name, number) => {
    const href = address(`document/${number}`, { student });
    const label = `Open document ${number + 1} (${name.split(".").pop()})`;
    return el("a", { href, target: "_blank", rel: "noopener", className: "button" }, label);
  });
  return links.length > 0 && el("p", "actions", ...links);
}

export function described(value: unknown, rubric: Item[] = []): string {
  if (!value) return "nothing";
  const { items, points, score, text, reason, comment, use, note } = value as Record<string, never>;
  const named = ((items ?? []) as string[]).map(
    (id) => rubric.findIndex((item) => item.id === id) + 1 || id,
  );
  const number = points ?? score ?? null;
  const words = [text, reason, comment, note].filter(Boolean).map((each) => `“${each}”`);
  const pieces = [
    named.length && `items ${named.join(", ")}`,
    number !== null && `${number} marks`,
    use && `the ${use}'s`,
    ...words,
  ];
  return pieces.filter(Boolean).join(", ") || "settled";
}

export function history(cell: Cell, rubric: Item[] = []): HTMLElement | false {
  const rows = cell.history.map(({ who, at, value }) =>
    el("li", {}, `${at && new Date(at).toLocaleString()} ${who}: ${described(value, rubric)}`),
  );
  return (
    rows.length > 0 && el("details", "soft", el("summary", {}, "History"), el("ol", {}, ...rows))
  );
}

export function clash(cell: Cell, text: string, act: Act, rubric: Item[] = []): HTMLElement {
  const sides = cell.history.filter((each) => each.isCurrent);
  const choices = sides.map(({ who, value }) =>
    button(`Keep ${who}'s: ${described(value, rubric)}`, () => act(() => store(cell, value))),
  );
  return doubt(text, ...choices);
}

export function doubts(view: Common, act: Act, rubric: Item[] = []): HTMLElement[] {
  const ofPage = view.doubts.map(({ text, cell, values }) => {
    const set = (label: string, value: unknown) =>
      button(label, () => act(() => store(cell, value)));
    if (values) {
      const [sheet, page] = values;
      return doubt(
        text,
        set(`Use ${sheet}, from marks.csv`, { sheet, page, use: "sheet" }),
        set(`Use ${page}, from this page`, { sheet, page, use: "page" }),
      );
    }
    if (cell.isClash) return clash(cell, text, act, rubric);
    if (!cell.isOutdated) return doubt(text);
    return doubt(
      text,
      set(`Keep it: ${described(cell.value, rubric)}`, cell.value),
      set("Clear it", null),
    );
  });
  const keep = () => act(() => post("publish", { confirmed: [view.student] }));
  const ofSheet = `the hand-in has changed since its ${view.outdated.join(", ")} was entered in marks.csv`;
  return [
    ...ofPage,
    ...(view.outdated.length
      ? [doubt(ofSheet, button("Keep all of this student's marks as they are", keep))]
      : []),
  ];
}

function doubt(text: string, ...choices: HTMLElement[]): HTMLElement {
  return el("div", "doubt", el("p", {}, `Not settled: ${text}.`), el("p", "actions", ...choices));
}
