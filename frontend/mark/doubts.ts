// What the views share: documents, a mark's history, and the ways to settle a hold.

import { button, el } from "../common/dom";
import { address, post } from "./server";
import type { Act, Cell, Choice, Common, Hold } from "./types";

export function documents({ documents, student }: Common): HTMLElement | false {
  const links = documents.map((kind, number) => {
    const href = address(`document/${number}`, { student });
    const label = `Open document ${number + 1} (${kind})`;
    return el("a", { href, target: "_blank", rel: "noopener", className: "button" }, label);
  });
  return links.length > 0 && el("p", "actions", ...links);
}

export function history(cell: Cell): HTMLElement | false {
  const rows = cell.history.map(({ who, at, text }) =>
    el("li", {}, `${at && new Date(at).toLocaleString()} ${who}: ${text}`),
  );
  return (
    rows.length > 0 && el("details", "soft", el("summary", {}, "History"), el("ol", {}, ...rows))
  );
}

export function settle(picks: [Hold, Choice][]): Promise<unknown> {
  const asked = picks.map(([{ student, id }, { digit }]) => ({ student, id, digit }));
  return post("settle", { picks: asked });
}

export function labelOf({ name, detail }: Choice): string {
  return detail ? `${name}: ${detail}` : name;
}

export function doubts(view: Common, act: Act): HTMLElement[] {
  const boxes = view.holds.map((hold) => {
    const choices = hold.choices.map((choice) =>
      button(labelOf(choice), () => act(() => settle([[hold, choice]]), true)),
    );
    return notice(`Not settled: ${hold.text}.`, ...choices);
  });
  if (view.alsoOpenBy) boxes.unshift(notice(`${view.alsoOpenBy} has this open too.`));
  return boxes;
}

export function notice(text: string, ...choices: HTMLElement[]): HTMLElement {
  const actions = choices.length > 0 && el("p", "actions", ...choices);
  return el("div", "doubt", el("p", {}, text), actions);
}
