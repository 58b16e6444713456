// The list of pages, with each part's marks as they were at its last check.

import { byId, el, fill } from "../common/dom";
import { course, type Texts } from "./course";
import { checksum } from "./freshness";
import * as store from "./store";
import type { Report } from "./types";

const LABELS: Record<string, string> = {
  start: "Start here",
  testing: "Testing",
  play: "Play",
  experiment: "Experiment",
};
const rounded = (number: number) => Math.round(number * 100) / 100;

export function record({ result, standings }: Report, files: Texts): void {
  for (const { name, score } of result.parts) {
    const checked = checksum(files[`blackjack/${name}.py`] ?? "");
    store.set(`progress/${name}`, JSON.stringify([score, ...(standings[name] ?? []), checked]));
  }
  showProgress();
}

export function showProgress(
  current = document.querySelector<HTMLElement>("[aria-current]")?.dataset.page,
): void {
  const names = course.pages.map((page) => page.name);
  if (course.canPlay) names.splice(names.length - Number(names.includes("experiment")), 0, "play");
  const focused = (document.activeElement as HTMLElement | null)?.dataset.page;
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
      const [, share, state, shade, checked] = JSON.parse(
        store.get(`progress/${name}`) || '[0,0,"to do","dim"]',
      );
      const isStale =
        checked !== undefined && checked !== checksum(store.get(`blackjack/${name}.py`));
      const [words, colour] = isStale ? ["changed since its last check", "dim"] : [state, shade];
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
