// A call, one line at a time, with a picture of the student's own nodes.

import { button, el, fill } from "../common/dom";
import type { Chain, Run, Step } from "./types";

export type Point = (file: string, line: number, isAskedFor?: boolean) => void;

export function stepper({ steps, ending }: Run, point: Point, first = 1): HTMLDetailsElement {
  const slider = el("input", {
    type: "range",
    min: "1",
    max: String(steps.length),
    value: String(first),
    ariaLabel: "Step",
  });
  const shown = el("div", { ariaLive: "polite" });
  const show = (by = 0) => {
    slider.valueAsNumber += by;
    const at = slider.valueAsNumber;
    const step = steps[at - 1] as Step;
    const skipped = step.number - (steps[at - 2]?.number ?? step.number) - 1;
    const call = steps
      .slice(0, at)
      .reverse()
      .find((each) => each.call && each.file === step.file);
    fill(
      shown,
      skipped > 0 && el("p", "soft", `After ${skipped.toLocaleString("en")} more steps:`),
      el(
        "p",
        "soft",
        `Step ${at} of ${steps.length}: `,
        step.file ? `${step.file}, line ${step.line}` : "the call",
        step === call && `, in ${step.call}`,
      ),
      el("pre", {}, step.code),
      variables(step),
      step.raised && el("p", "red", `It raises ${step.raised}.`),
      step.returned && el("p", {}, `It gives back ${step.returned}.`),
      at === steps.length && el("p", {}, el("strong", {}, ending)),
    );
    point(step.file, step.line, true);
  };
  slider.oninput = () => show();
  const controls = el(
    "div",
    "actions",
    button("Back", () => show(-1)),
    slider,
    button("Next", () => show(1)),
  );
  const details = el("details", "stepper", el("summary", {}, "Step by step"), controls, shown);
  details.ontoggle = () => {
    if (details.open) {
      show();
      details.scrollIntoView({ block: "nearest" });
    }
  };
  return details;
}

function variables({ state, changed }: Step): HTMLElement {
  const rows = Object.entries(state).map(([name, value]) =>
    el(
      "tr",
      changed.includes(name) ? "changed" : "",
      el("th", { scope: "row" }, el("code", {}, name)),
      el("td", {}, typeof value === "string" ? el("code", {}, value) : chain(value)),
    ),
  );
  return el("table", { ariaLabel: "Variables after this line" }, ...rows);
}

function chain(nodes: Chain): HTMLElement {
  const pieces = nodes.flatMap(([item, pointers]) => [
    el("span", { ariaLabel: "points to" }, "→"),
    pointers === null
      ? el("code", {}, item)
      : el("span", "node", el("code", {}, item), pointers && el("small", {}, `↑ ${pointers}`)),
  ]);
  return el("div", "chain", ...pieces);
}
