// Ideas for code that passes.

import { button, el, withCode } from "../common/dom";
import { showPane } from "./panes";
import type { Point } from "./stepper";
import type { Advice } from "./types";

export function review(ideas: Advice[], parts: string[], point: Point): HTMLDetailsElement {
  const count = ideas.length === 1 ? "1 idea" : `${ideas.length} ideas`;
  const subject = parts.length === 1 ? parts[0] : "your code";
  return el(
    "details",
    "review",
    el("summary", {}, `${count} to make ${subject} clearer. Your marks stay the same.`),
    ...ideas.map((each) => idea(each, point)),
  );
}

function idea({ file, line, quote, text, before, after }: Advice, point: Point): HTMLElement {
  const show = button(`Show line ${line}`, () => {
    point(file, line, true);
    showPane("code");
  });
  return el(
    "div",
    "box",
    el("pre", {}, quote),
    el("p", {}, ...withCode(text)),
    el("p", "soft", "For example, in other code:"),
    el("pre", {}, before),
    el("p", "soft", "can become:"),
    el("pre", {}, after),
    show,
  );
}
