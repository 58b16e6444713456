// One student's answer to one question, with the rubric beside it.

import { ask, button, byId, el, fill } from "../common/dom";
import { commentBox, showComment } from "./comments";
import { documents, doubts, history, notice } from "./doubts";
import { markField, markIn } from "./numbers";
import { store } from "./server";
import type { Act, Answer, AnswerView, Item } from "./types";
import { Working } from "./working";

let view: AnswerView;
let act: Act;
let working: Working<Answer>;
let replacements = 0; // How often a regrade has changed the answer that was on show.
let renumberings = 0; // How often an item has got another number key.
const itemsSeen = new Map<string, string[]>(); // By question.

function isClash(): boolean {
  return view.holds.some((hold) => hold.kind === "clash" && hold.topic === view.cell.key[2]);
}

/** Gives the work to do when the change has its turn. */
function change(edit: (answer: Answer) => Answer, isStale = () => false): () => Promise<unknown> {
  const whenPressed = replacements;
  return async () => {
    if (whenPressed !== replacements || isStale()) return; // It was meant for what is gone.
    if (isClash() && !working.mine()) throw new Error("Choose which marker's mark to keep first.");
    return working.save(edit(working.value ?? { items: [], points: null }));
  };
}

export function numberKey(number: number): () => Promise<unknown> {
  const whenPressed = renumberings;
  const toggle = ({ items, points }: Answer): Answer => {
    if (!number) return { items: [], points: points === 0 ? null : 0 };
    const id = view.rubric[number - 1]?.id;
    if (!id) throw new Error(`The rubric has no item ${number}.`);
    return {
      points: null,
      items: items.includes(id) ? items.filter((each) => each !== id) : [...items, id],
    };
  };
  return change(toggle, () => whenPressed !== renumberings);
}

/** A dialog would take the keys from a comment that is being typed, so it waits for its end. */
function interrupt(title: string, text: string): void {
  const show = () => ask(title, [el("p", {}, text)], "Close");
  const box = byId("comment");
  if (document.activeElement === box) box.addEventListener("blur", show, { once: true });
  else show();
}

/** A marker who types from memory would otherwise give the wrong items. */
function warnOfNewNumbers(): void {
  const [question, now] = [view.cell.key[2], view.rubric.map((item) => item.id)];
  const before = itemsSeen.get(question) ?? [];
  itemsSeen.set(question, now);
  if (before.some((id, at) => now.includes(id) && now[at] !== id)) {
    renumberings++;
    const said = "Its items have new numbers. Any number key that you pressed since was not used.";
    interrupt("The rubric has changed", said);
  }
}

export function showAnswer(next: AnswerView, isNew: boolean, reopens: boolean, acting: Act): void {
  const isReplaced = !isNew && next.cell.basis !== view.cell.basis;
  [view, act] = [next, acting];
  if (isNew) layOut();
  if (isNew || reopens || isReplaced) showWork();
  // Of values that agree, one with rubric items says the most.
  const fullest = (all: Answer[]) => all.find((each) => each.items.length) ?? all[0] ?? null;
  if (isNew || reopens) working = new Working(view.cell, fullest);
  else working.update(view.cell);
  showComment(view.comment, isNew || reopens, act);
  if (isReplaced) {
    replacements++;
    const said = "A later hand-in has been graded. Read the new answer before you mark it.";
    interrupt("This answer has changed", said);
  }
  warnOfNewNumbers();
  const value = isClash() && !working.mine() ? null : working.value;
  const focused = document.activeElement?.id;
  const items = view.rubric.map((item, at) => {
    const ariaPressed = String(value?.items.includes(item.id) ?? false);
    const toggle = el(
      "button",
      { id: `item-${at + 1}`, ariaPressed, onclick: () => act(numberKey(at + 1)) },
      el("kbd", {}, String(at + 1)),
      el("b", {}, `${item.points > 0 ? "+" : ""}${item.points}`),
      el("span", {}, item.text),
    );
    const edit = button("Edit", () => editItem(item));
    edit.ariaLabel = `Edit item ${at + 1}`;
    return el("li", {}, toggle, edit);
  });
  const nothing = el(
    "button",
    { id: "item-0", ariaPressed: String(value?.points === 0), onclick: () => act(numberKey(0)) },
    el("kbd", {}, "0"),
    el("b", {}, "0"),
    el("span", {}, "No marks"),
  );
  const unseen = (working.mine() || isClash() ? [] : working.others()).map(({ who, text }) =>
    notice(
      `${who} has marked this since you opened it: ${text}.`,
      button("Start from that", () => act(async () => {}, true)),
    ),
  );
  const others = view.cell.sides.filter((side) => !side.isMine && side.value);
  const by = [...new Set(others.map((side) => side.who))].join(" and ");
  const mark = view.mark === null ? "Not marked" : `${view.mark} / ${view.question.points}`;
  fill(
    byId("rubric"),
    el(
      "h2",
      {},
      el("span", { id: "mark" }, mark),
      by && view.mark !== null && el("small", "soft", ` by ${by}`),
    ),
    ...unseen,
    ...doubts(view, act),
    el("ul", "items", ...items, el("li", {}, nothing)),
    el(
      "p",
      {},
      button("Add an item", () => editItem()),
    ),
  );
  fill(byId("history"), history(view.cell));
  const points = byId<HTMLInputElement>("points");
  if (document.activeElement !== points) points.value = String(value?.points ?? "");
  if (focused?.startsWith("item-")) document.getElementById(focused)?.focus();
}

function showWork(): void {
  const { question, answer, loose, evidence } = view;
  const runs = evidence.flatMap(({ code, outputs }) => [
    el("pre", "soft", code),
    ...outputs.map(([kind, content]) =>
      kind === "image/png"
        ? el("img", { src: `data:image/png;base64,${content}`, alt: "The student's plot" })
        : el("pre", "printed", content),
    ),
  ]);
  fill(
    byId("work"),
    el("h2", {}, question.text),
    answer ? el("div", "answer", answer) : el("p", "soft", "No answer under this question."),
    loose && el("div", {}, el("h3", {}, "Under no question"), el("div", "answer", loose)),
    documents(view),
    runs.length > 0 &&
      el("details", { open: true }, el("summary", {}, "Their own experiment"), ...runs),
  );
}

function layOut(): void {
  const points = Object.assign(markField("", 0, view.question.points), { id: "points" });
  points.onchange = () => {
    const text = points.value.trim();
    act(change(() => ({ items: [], points: text ? markIn(text) : null })));
  };
  fill(
    byId("main"),
    el("section", { id: "work", ariaLabel: "The answer" }),
    el(
      "section",
      { className: "side", ariaLabel: "Marking" },
      el("div", { id: "rubric" }),
      ...commentBox(),
      el("p", {}, el("label", {}, "Or a mark without the rubric ", points)),
      el(
        "details",
        { open: true },
        el("summary", {}, "Marking guide"),
        el("p", {}, view.question.model_answer),
      ),
      el("div", { id: "history" }),
    ),
  );
}

async function editItem(item?: Item): Promise<void> {
  const text = el("input", {
    value: item?.text ?? "",
    className: "wide",
    maxLength: 300,
    required: true,
  });
  const points = markField(item?.points ?? 1, -view.question.points, view.question.points);
  const body = [
    el("p", {}, el("label", {}, "Text ", text)),
    el("p", {}, el("label", {}, "Points ", points)),
    el("p", "soft", "A change applies to everyone who has this item. Students see its text."),
  ];
  const choice = await ask(
    item ? "Edit this item" : "Add an item",
    body,
    "Save",
    ...(item ? ["Remove"] : []),
    "Cancel",
  );
  const id = `${view.cell.key[2]}.${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  const cell = item?.cell ?? { key: ["rubric", "", id], seen: [], basis: "" };
  if (choice === "Save") act(() => store(cell, { text: text.value, points: markIn(points.value) }));
  if (choice === "Remove") {
    itemsSeen.delete(view.cell.key[2]); // This marker needs no warning.
    act(() => store(cell, null));
  }
}
