// A hand-in's code beside its flags and failed checks.

import { ask, button, byId, el, fill } from "../common/dom";
import { type Act, documents, doubts, history } from "./doubts";
import { markField, markIn } from "./numbers";
import { store } from "./server";
import type { Cell, CodeView, Part } from "./types";

let view: CodeView;
let act: Act;
let shownFile = "";

export function showFlags(next: CodeView, isNew: boolean, acting: Act): void {
  [view, act] = [next, acting];
  const failing = view.parts.filter((part) => part.failed.length);
  if (isNew) shownFile = failing[0]?.name ?? "";
  const focused = document.activeElement?.id ?? "";
  const isClear = !view.flags.length && !view.doubts.length && !view.outdated.length;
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
        el("p", "soft", `marks.csv sets the whole score on the checks to ${view.override}.`),
      ...view.parts.map(part),
    ),
    el("section", { id: "code", className: "side", ariaLabel: "Code" }),
  );
  const first = failing[0]?.failed.find((check) => check.where)?.where;
  showCode(isNew ? first?.line : undefined);
  if (!isNew) document.getElementById(focused)?.focus();
}

function flag(cell: Cell<{ note: string }>, number: number): HTMLElement {
  const isSettled = Boolean(cell.value) && !cell.isOutdated;
  const toggle = button(isSettled ? "Open again" : "Settle", () =>
    act(() => store(cell, isSettled ? null : { note: "" })),
  );
  toggle.id = `flag-${number}`;
  const by = isSettled && el("small", {}, ` Settled by ${cell.history.at(-1)?.who}.`);
  return el("p", isSettled ? "row soft" : "row", el("span", {}, cell.key[2], by), toggle);
}

function part({ name, score, most, cell, failed }: Part): HTMLElement {
  const adjust = button("Adjust", async () => {
    const mark = markField(cell.value?.score ?? score, 0, most);
    const reason = el("textarea", { rows: 2, value: cell.value?.reason ?? "", required: true });
    const body = [
      el("p", {}, el("label", {}, `Mark, out of ${most} `, mark)),
      el("label", {}, "Reason, which the student sees", reason),
      history(cell),
    ];
    const choice = await ask(
      `Adjust ${name}`,
      body,
      "Save",
      ...(cell.value ? ["Remove"] : []),
      "Cancel",
    );
    if (choice === "Save")
      act(() => store(cell, { score: markIn(mark.value), reason: reason.value }));
    if (choice === "Remove") act(() => store(cell, null));
  });
  Object.assign(adjust, { id: `adjust-${name}`, ariaLabel: `Adjust ${name}` });
  const checks = failed.map(({ title, message, advice, where }) => {
    const show = () => {
      shownFile = view.files.find((file) => file.name === where?.file)?.module ?? name;
      showCode(where?.line);
    };
    return el(
      "li",
      {},
      el("b", {}, title),
      el("pre", {}, message),
      advice && el("p", "soft", advice),
      where && button(`Show line ${where.line}`, show),
    );
  });
  const marks = `${cell.value ? `${score} → ${cell.value.score}` : score} / ${most}`;
  return el(
    "div",
    "part",
    el("p", "row", el("span", failed.length ? "red" : "green", `${name}: ${marks}`), adjust),
    cell.value && el("p", "answer", cell.value.reason),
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
    const comment = view.comments.find((cell) => cell.key[2] === `${file.module}:${at + 1}`)?.value;
    return comment ? [line, el("div", "remark", comment.text)] : [line];
  });
  const start = button("Comment on a line", () => commentOn(marked));
  start.id = "comment";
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

async function commentOn(line = 1): Promise<void> {
  const file = view.files.find((each) => each.module === shownFile);
  if (!file) return;
  const cellAt = (at: number) =>
    view.comments.find((cell) => cell.key[2] === `${file.module}:${at}`);
  const number = el("input", {
    type: "number",
    min: "1",
    max: String(file.lines.length),
    value: String(line),
  });
  const text = el("textarea", { rows: 3, value: cellAt(line)?.value?.text ?? "" });
  number.onchange = () => {
    text.value = cellAt(number.valueAsNumber)?.value?.text ?? text.value;
  };
  const body = [
    el("p", {}, el("label", {}, "Line ", number)),
    el("label", {}, "Comment, which the student sees", text),
  ];
  if ((await ask(`Comment on ${file.name}`, body, "Save", "Cancel")) !== "Save") return;
  const key: Cell["key"] = ["line", view.student, `${file.module}:${number.value}`];
  const cell = cellAt(number.valueAsNumber) ?? { key, seen: [], basis: file.basis };
  act(() => store(cell, text.value.trim() ? { text: text.value } : null));
}
