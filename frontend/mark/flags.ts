// A hand-in's code beside its flags and failed checks.

import { ask, button, byId, el, fill } from "../common/dom";
import { documents, doubts, history } from "./doubts";
import { markField, markIn } from "./numbers";
import { store } from "./server";
import type { Act, Cell, CodeView, Part } from "./types";

let view: CodeView;
let act: Act;
let shownFile = "";
let markedLine: number | undefined;

export function showFlags(next: CodeView, isNew: boolean, acting: Act): void {
  [view, act] = [next, acting];
  const failing = view.parts.filter((part) => part.failed.length);
  if (isNew) shownFile = failing[0]?.name ?? "";
  const focused = document.activeElement?.id ?? "";
  const isClear = !view.flags.length && !view.holds.length;
  fill(
    byId("main"),
    el(
      "section",
      { ariaLabel: "Flags and marks" },
      el("h2", {}, "Flags"),
      isClear && el("p", "soft", "This hand-in has none."),
      ...doubts(view, act),
      ...view.flags.map(flag),
      documents(view),
      el("h2", {}, "Parts"),
      view.override !== null &&
        el("p", "soft", `An override sets the whole score on the checks to ${view.override}.`),
      ...view.parts.map(part),
    ),
    el("section", { id: "code", className: "side", ariaLabel: "Code" }),
  );
  const first = failing[0]?.failed.find((check) => check.where)?.where;
  showCode(isNew ? first?.line : undefined);
  if (!isNew) document.getElementById(focused)?.focus();
}

function flag(cell: CodeView["flags"][number], number: number): HTMLElement {
  const settled = cell.sides.find((side) => side.value && !side.isOutdated);
  const toggle = button(settled ? "Open again" : "Settle", () =>
    act(() => store(cell, settled ? null : true, true)),
  );
  toggle.id = `flag-${number}`;
  const by = settled && el("small", {}, ` Settled by ${settled.who}.`);
  return el("p", settled ? "row soft" : "row", el("span", {}, cell.text, by), toggle);
}

function repair({ name, patch, earnsCredit }: Part): HTMLElement {
  const colours: Record<string, string> = { "+": "green", "-": "red", "@": "soft" };
  const lines = patch
    .split("\n")
    .map((line) => el("span", colours[line[0] ?? ""] ?? "", `${line}\n`));
  const credit = earnsCredit ? "has earned credit" : "earns no credit";
  return el(
    "details",
    { open: name === shownFile && earnsCredit },
    el("summary", {}, `A repair that passes every check, and ${credit}`),
    el("pre", "patch", ...lines),
    el("p", "soft", "The student is told its line numbers, and never its text."),
  );
}

function part(shown: Part): HTMLElement {
  const { name, score, most, cell, failed } = shown;
  const value = (cell.sides.find((side) => side.isMine) ?? cell.sides[0])?.value;
  const adjust = button("Adjust", async () => {
    const mark = markField(value?.score ?? score, 0, most);
    const reason = el("textarea", { rows: 2, value: value?.reason ?? "", required: true });
    const body = [
      el("p", {}, el("label", {}, `Mark, out of ${most} `, mark)),
      el("label", {}, "Reason, which the student sees", reason),
      history(cell),
    ];
    const choice = await ask(
      `Adjust ${name}`,
      body,
      "Save",
      ...(value ? ["Remove"] : []),
      "Cancel",
    );
    if (choice === "Save")
      act(() => store(cell, { score: markIn(mark.value), reason: reason.value }));
    if (choice === "Remove") act(() => store(cell, null));
  });
  Object.assign(adjust, { id: `adjust-${name}`, ariaLabel: `Adjust ${name}` });
  const showLine = (where: { file: string; line: number }) =>
    button(`Show line ${where.line}`, () => {
      shownFile = view.files.find((file) => file.name === where.file)?.module ?? name;
      showCode(where.line);
    });
  const checks = failed.map(({ title, message, advice, where }) =>
    el(
      "li",
      {},
      el("b", {}, title),
      el("pre", {}, message),
      advice && el("p", "soft", advice),
      where && showLine(where),
    ),
  );
  const review = shown.review.map((each) => el("li", {}, el("pre", {}, each.text), showLine(each)));
  const marks = `${value ? `${score} → ${value.score}` : score} / ${most}`;
  return el(
    "div",
    "part",
    el("p", "row", el("span", failed.length ? "red" : "green", `${name}: ${marks}`), adjust),
    value && el("p", "answer", value.reason),
    shown.patch && repair(shown),
    review.length > 0 &&
      el(
        "details",
        { open: name === shownFile },
        el("summary", {}, "Review: the student sees this too, and it changes no mark"),
        el("ul", {}, ...review),
      ),
    failed.length > 0 &&
      el(
        "details",
        { open: name === shownFile },
        el("summary", {}, `${failed.length} not passed`),
        el("ul", {}, ...checks),
      ),
  );
}

function showCode(marked?: number): void {
  const file = view.files.find((each) => each.module === shownFile) ?? view.files[0];
  if (!file) return void fill(byId("code"), el("p", "soft", view.whyNoCode));
  const choice = el(
    "select",
    { id: "file", ariaLabel: "File" },
    ...view.files.map((each) =>
      el("option", { value: each.module, selected: each === file }, each.name),
    ),
  );
  choice.onchange = () => {
    shownFile = choice.value;
    showCode();
    byId("file").focus();
  };
  const lines = file.lines.flatMap((pieces, at) => {
    const number = el(
      "button",
      { tabIndex: -1, title: "Comment on this line", onclick: () => commentOn(at + 1) },
      String(at + 1),
    );
    const line = el(
      "div",
      at + 1 === marked ? "line marked" : "line",
      number,
      el("span", {}, ...pieces.map(([kind, text]) => el("span", kind && `t-${kind}`, text))),
    );
    const cell = view.comments.find((each) => each.key[2] === `${file.module}:${at + 1}`);
    const remarks = (cell?.sides ?? []).flatMap(({ value }) => (value ? [value.text] : []));
    return [line, ...remarks.map((text) => el("div", "remark", text))];
  });
  markedLine = marked;
  const start = button("Comment on a line", () => commentOn(marked));
  const listing = el(
    "div",
    { className: "listing", tabIndex: 0, role: "region", ariaLabel: file.name },
    ...lines,
  );
  fill(byId("code"), el("p", "actions", choice, start), listing);
  shownFile = file.module;
  const line = listing.querySelector<HTMLElement>(".marked, .remark");
  listing.scrollTop = line ? line.offsetTop - 120 : 0;
}

/** Opens the dialog, with what was typed while the page was busy. */
export function startLineComment(typed: string): void {
  commentOn(markedLine, typed);
}

async function commentOn(line = 1, typed = ""): Promise<void> {
  const { student, comments, files } = view;
  const file = files.find((each) => each.module === shownFile);
  if (!file) return;
  const cellAt = (at: number) => comments.find((cell) => cell.key[2] === `${file.module}:${at}`);
  const textAt = (at: number) => {
    const sides = cellAt(at)?.sides ?? [];
    const mine = sides.filter((side) => side.isMine);
    return (mine.length ? mine : sides).map((side) => side.value?.text ?? "").join("\n");
  };
  const number = el("input", {
    type: "number",
    min: "1",
    max: String(file.lines.length),
    value: String(line),
    required: true, // The dialog then stays open, with the comment in it.
  });
  let there = textAt(line);
  const text = el("textarea", { rows: 3, maxLength: 5000, value: there + typed });
  number.onchange = () => {
    const own = text.value.startsWith(there) ? text.value.slice(there.length) : text.value;
    there = textAt(number.valueAsNumber);
    text.value = there && own ? `${there}\n${own}` : there + own;
  };
  const body = [
    el("p", {}, el("label", {}, "Line ", number)),
    el("label", {}, "Comment, which the student sees", text),
  ];
  const asked = ask(`Comment on ${file.name}`, body, "Save", "Cancel");
  text.focus();
  text.setSelectionRange(text.value.length, text.value.length);
  if ((await asked) !== "Save") return;
  const key: Cell["key"] = ["line", student, `${file.module}:${number.valueAsNumber}`];
  const cell = cellAt(number.valueAsNumber) ?? { key, seen: [], basis: file.basis };
  act(() =>
    store(cell, text.value.trim() ? { text: text.value } : null).catch((error) => {
      throw new Error(`${error.message} Your comment was: ${text.value}`);
    }),
  );
}
