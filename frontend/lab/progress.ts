// The list of pages, with each part's marks as they were at its last check.

import { byId, el, fill } from "../common/dom";
import { course, type Texts } from "./course";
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

export function showProgress(
  current = document.querySelector<HTMLElement>("[aria-current]")?.dataset.page,
): void {
  const names = course.pages.map((page) => page.name);
  const afterTheParts = names.findIndex((name) => name === "experiment" || name === "questions");
  if (course.play) names.splice(afterTheParts < 0 ? names.length : afterTheParts, 0, "play");
  const focused = (document.activeElement as HTMLElement | null)?.dataset.page;
  const files = store.work();
  let [total, most, hasChanged] = [0, 0, false];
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
      [total, most] = [total + score, most + points];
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
  byId("total").textContent = `${rounded(total)}/${rounded(most)}`;
  byId("changed").hidden = !hasChanged;
}
