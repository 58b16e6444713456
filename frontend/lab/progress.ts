// The list of pages, with each part's marks as they were at its last check.

import { byId, el, fill } from "../common/dom";
import { course, type Stage, type Texts } from "./course";
import { codeChecksum } from "./freshness";
import { rounded } from "./results";
import * as store from "./store";
import type { Report } from "./types";

const LABELS: Record<string, string> = {
  start: "Start here",
  testing: "Testing",
  play: "Play",
  experiment: "Experiment",
  questions: "Questions",
};

/** Of all that can change a part's marks: the parts that it uses, and every helper. */
function checksumFor(uses: string[], files: Texts): number {
  const unrelated = Object.keys(course.points).filter((part) => !uses.includes(part));
  const related = Object.entries(files).filter(
    ([path]) => !unrelated.some((part) => path === `${course.package}/${part}.py`),
  );
  return codeChecksum(Object.fromEntries(related));
}

export function record({ result, standings, uses }: Report, files: Texts): void {
  for (const { name, score } of result.parts) {
    const used = uses[name] ?? [name];
    const saved = [score, ...(standings[name] ?? []), checksumFor(used, files), used];
    store.set(`progress/${name}`, JSON.stringify(saved));
  }
  showProgress();
}

/** The stage that is due next. Without dates, it is the last one that has any marks. */
function currentStage(scores: Map<string, number>): Stage | undefined {
  const stages = course.stages.filter(({ parts }) => parts.some((part) => scores.has(part)));
  const open = stages.filter(({ due }) => !due || Date.parse(due) >= Date.now());
  const alike = open.filter(({ due }) => due === open[0]?.due);
  const started = alike.filter(({ parts }) => parts.some((part) => scores.get(part)));
  return started.at(-1) ?? open[0] ?? stages.at(-1);
}

function showTotal(scores: Map<string, number>): void {
  const stage = currentStage(scores);
  const parts = [...scores.keys()].filter((part) => !stage || stage.parts.includes(part));
  const sum = (of: (part: string) => number | undefined) =>
    rounded(parts.reduce((total, part) => total + (of(part) ?? 0), 0));
  byId("total-of").textContent = stage?.name ?? "Total";
  byId("total").textContent = `${sum((p) => scores.get(p))}/${sum((p) => course.points[p])}`;
}

export function showProgress(
  current = document.querySelector<HTMLElement>("[aria-current]")?.dataset.page,
): void {
  const names = course.pages.map((page) => page.name);
  const afterTheParts = names.findIndex((name) => name === "experiment" || name === "questions");
  if (course.play) names.splice(afterTheParts < 0 ? names.length : afterTheParts, 0, "play");
  const focused = (document.activeElement as HTMLElement | null)?.dataset.page;
  const files = store.work();
  const scores = new Map<string, number>();
  let hasChanged = false;
  const links = names.map((name) => {
    const link = el(
      "a",
      { href: `#${name}`, ariaCurrent: name === current ? "page" : null },
      LABELS[name] ?? name,
    );
    link.dataset.page = name;
    const points = course.points[name];
    if (points !== undefined) {
      const [, share, state, shade, checked, uses] = JSON.parse(
        store.get(`progress/${name}`) || '[0,0,"to do","dim"]',
      );
      const isStale = checked !== undefined && (!uses || checked !== checksumFor(uses, files));
      const [words, colour] = isStale ? ["out of date: check it again", "dim"] : [state, shade];
      hasChanged ||= isStale;
      const score = rounded(share * points); // A new release may give the part other points.
      scores.set(name, score);
      const bar = el("span", `bar ${colour}`);
      bar.style.setProperty("--share", `${100 * share}%`);
      link.append(
        el("small", colour, `${score}/${points}${isStale ? "?" : ""}`),
        el("span", "unseen", words),
        bar,
      );
      link.title = words;
    }
    return link;
  });
  fill(byId("pages"), ...links.map((link) => el("li", {}, link)));
  links.find((link) => link.dataset.page === focused)?.focus();
  showTotal(scores);
  byId("changed").hidden = !hasChanged;
}
