// Lays out what a check or a run gave. All of its sentences come from Python.

import { announce, button, el, fill, withCode } from "../common/dom";
import type { Texts } from "./course";
import { hints } from "./hints";
import { showPane } from "./panes";
import { quiz } from "./quiz";
import { type Point, stepper } from "./stepper";
import type { Check, Failure, Marks, OwnTests, Ran, Report } from "./types";

const COLOURS: Record<string, string> = {
  passed: "green",
  skipped: "dim",
  todo: "dim",
  waiting: "yellow",
};

export const rounded = (number: number) => Math.round(number * 100) / 100;

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function marksTable({ result, standings, totals }: Marks): HTMLElement {
  const row = (name: string, score: number, most: number, state: Node | string) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      el("td", {}, `${rounded(score)}/${rounded(most)}`),
      el("td", {}, state),
    );
  const rows = result.parts.map(({ name, score, max_score }) => {
    const [, words, colour] = standings[name] ?? [];
    return row(name, score, max_score, el("span", colour, words));
  });
  const headings = ["Part", "Marks", "State"].map((text) => el("th", { scope: "col" }, text));
  return el(
    "table",
    "marks",
    el("thead", {}, el("tr", {}, ...headings)),
    el("tbody", {}, ...rows),
    el("tfoot", {}, ...totals.map(([label, score, most]) => row(capital(label), score, most, ""))),
  );
}

/** Shows that work is going on, and then any reason why it ended early. */
export async function working(place: HTMLElement, job: () => Promise<void>): Promise<void> {
  place.classList.add("result");
  fill(place, el("p", "soft", "Working…"));
  try {
    await job();
  } catch (error) {
    fill(place, el("p", "red", (error as Error).message));
    announce((error as Error).message);
  }
}

export function showRun(place: HTMLElement, { printed, error }: Ran): void {
  const nothing = !printed && !error && "It ran, and printed nothing.";
  fill(
    place,
    printed && el("pre", {}, printed),
    error && el("pre", "red", error),
    nothing && el("p", "soft", nothing),
  );
  announce(nothing || error.trim().split("\n").pop() || `It printed: ${printed.slice(0, 300)}`);
}

export function showReport(
  place: HTMLElement,
  report: Report,
  files: Texts,
  point: Point,
  heading?: string,
): void {
  const { failure, result, achievement, finished } = report;
  const last = finished.at(-1);
  const achieved = [
    achievement && el("p", "green achieved", achievement),
    last && el("div", "finished", quiz(last, files, point)),
  ];
  const title = failure ? (heading ?? failure.heading) : "All checks pass.";
  const lists = result.parts.map(({ name, checks }) => {
    const [, words, colour] = report.standings[name] ?? [];
    const rows = checks.map((check) =>
      el(
        "li",
        {},
        el("b", COLOURS[check.status] ?? "red", `${report.statusWords[check.status]} `),
        check.title,
      ),
    );
    return el(
      "details",
      {},
      el("summary", {}, `${name}: `, el("span", colour, words)),
      el("ul", {}, ...rows),
    );
  });
  fill(
    place,
    ...(failure ? achieved : []),
    el("h2", failure ? "" : "green", title),
    ...result.notes.map((note) => el("p", "yellow", `Note: ${note}`)),
    ...(failure ? explained(failure, files, point) : achieved),
    el("h3", "soft every-check", "Every check"),
    result.parts.length > 1 && marksTable(report),
    ...lists,
  );
  announce(
    `${title} ${achievement} ${failure?.check.message ?? ""} ${failure?.check.where_text ?? ""}`,
  );
  const line = failure?.check.where ?? failure?.check.trace[0];
  if (line) point(line.file, line.line);
}

function explained(failure: Failure, files: Texts, point: Point) {
  const { check, calls, advice, steps } = failure;
  const [said, ...quoted] = check.message.split("\n");
  const lines = [...failure.sequence, ...(calls.length ? calls : quoted)].join("\n");
  return [
    el("p", {}, said),
    lines && el("pre", {}, lines),
    check.printed &&
      el("div", {}, el("p", "soft", "Your code printed:"), el("pre", {}, check.printed)),
    check.edge && el("p", {}, check.edge),
    advice && el("p", {}, ...withCode(advice)),
    el("p", { className: "where", hidden: !check.where }, ...whereText(check)),
    el("div", "faults", ...otherFaults(failure, point)),
    button("Go to your code", () => showPane("code"), "only-on-a-phone"),
    lessonLink(check),
    steps.length > 0 && stepper(failure, point),
    hints(failure, files),
  ];
}

/** Its first line quotes the student's own, which is left just as it is. */
function whereText({ where_text }: Check) {
  const [quote, ...rest] = where_text.split("\n");
  return [quote, ...withCode(["", ...rest].join("\n"))];
}

function otherFaults({ faults, check }: Failure, point: Point): HTMLElement[] {
  const others = faults.filter(
    ({ file, line }) => file !== check.where?.file || line !== check.where.line,
  );
  const rows = others.map(({ file, line, text }) => {
    const show = button(`Line ${line}`, () => {
      point(file, line, true);
      showPane("code");
    });
    return el("li", {}, show, " ", ...withCode(text));
  });
  const title = check.where ? "Other lines that have a mistake:" : "These lines have mistakes:";
  return rows.length ? [el("p", {}, title), el("ul", {}, ...rows)] : [];
}

/** The line is found a moment later. Whatever the student has opened by then stays open. */
export function addLine(place: HTMLElement, failure: Failure, point: Point): void {
  const { check } = failure;
  const where = place.querySelector<HTMLElement>(".where");
  place.querySelector(".faults")?.replaceChildren(...otherFaults(failure, point));
  if (where && check.where) {
    where.hidden = false;
    fill(where, ...whereText(check));
    point(check.where.file, check.where.line);
    announce(`${place.querySelector("h2")?.textContent} ${check.message} ${check.where_text}`);
  }
}

/** A failing test of the student's own is the news, so it takes the heading. */
export function addOwnTests(place: HTMLElement, { heading, paragraphs }: OwnTests): void {
  const title = place.querySelector("h2");
  const said = paragraphs.map((text) => el("p", {}, text));
  if (heading && title?.classList.contains("green")) {
    title.replaceWith(el("h2", {}, heading));
    place.querySelector(".achieved")?.remove();
    announce(heading);
  }
  place.querySelector(".every-check")?.before(...said);
}

function lessonLink({ lesson }: Check): HTMLElement | null {
  if (!lesson?.section) return null;
  const href = `#${lesson.file.replace(/^lessons\/|\.md$/g, "")}/${encodeURIComponent(lesson.section)}`;
  return el("p", {}, "Read again: ", el("a", { href }, lesson.section));
}
