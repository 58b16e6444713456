// One student's answer to one question, with the rubric beside it.

import { ask, button, byId, el, fill } from "../common/dom";
import { type Act, clash, documents, doubts, history } from "./doubts";
import { markField, markIn } from "./numbers";
import { store } from "./server";
import type { Answer, AnswerView, Item } from "./types";

const TYPING_MS = 400;
let view: AnswerView;
let act: Act;
let typing = 0;
let replacements = 0; // How often a regrade has changed the answer that was on show.
let renumberings = 0; // How often an item has got another number key.
const itemsSeen = new Map<string, string[]>(); // By question.
let typed: string | null = null; // A comment that is about to be saved.

function change(edit: (answer: Answer) => Partial<Answer>, isStale = () => false): void {
  const whenPressed = replacements;
  act(async () => {
    if (whenPressed !== replacements || isStale()) return; // It was meant for what is gone.
    if (view.cell.isClash) throw new Error("Choose which marker's mark to keep first.");
    const answer = view.cell.value ?? { items: [], points: null, comment: "" };
    return store(view.cell, { ...answer, ...edit(answer) });
  });
}

/** Must be called before moving on, so that a comment stays with its answer. */
export function saveComment(): void {
  clearTimeout(typing);
  const comment = typed;
  typed = null;
  if (comment !== null) change(() => ({ comment }));
}

export function pressNumber(number: number): void {
  const whenPressed = renumberings;
  const toggle = ({ items, points }: Answer): Partial<Answer> => {
    if (!number) return { items: [], points: points === 0 ? null : 0 };
    const id = view.rubric[number - 1]?.id;
    if (!id) throw new Error(`The rubric has no item ${number}.`);
    return {
      points: null,
      items: items.includes(id) ? items.filter((each) => each !== id) : [...items, id],
    };
  };
  change(toggle, () => whenPressed !== renumberings);
}

/** A marker who types from memory would otherwise give the wrong items. */
function warnOfNewNumbers(): void {
  const [question, now] = [view.cell.key[2], view.rubric.map((item) => item.id)];
  const before = itemsSeen.get(question) ?? [];
  itemsSeen.set(question, now);
  if (before.some((id, at) => now.includes(id) && now[at] !== id)) {
    renumberings++;
    const said = "Its items have new numbers. Any number key that you pressed since was not used.";
    ask("The rubric has changed", [el("p", {}, said)], "Close");
  }
}

export function showAnswer(next: AnswerView, isNew: boolean, acting: Act): void {
  const isReplaced = !isNew && next.cell.basis !== view.cell.basis;
  [view, act] = [next, acting];
  if (isNew || isReplaced) layOut();
  if (isReplaced) {
    replacements++;
    const said = "A later hand-in has been graded. Read the new answer before you mark it.";
    ask("This answer has changed", [el("p", {}, said)], "Close");
  }
  warnOfNewNumbers();
  const value = view.cell.isClash ? null : view.cell.value;
  const focused = document.activeElement?.id;
  const items = view.rubric.map((item, at) => {
    const ariaPressed = String(value?.items.includes(item.id) ?? false);
    const toggle = el(
      "button",
      { id: `item-${at + 1}`, ariaPressed, onclick: () => pressNumber(at + 1) },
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
    { id: "item-0", ariaPressed: String(value?.points === 0), onclick: () => pressNumber(0) },
    el("kbd", {}, "0"),
    el("b", {}, "0"),
    el("span", {}, "No marks"),
  );
  const clashing = view.rubric.filter((item) => item.cell.isClash);
  const fromSheet = view.typed !== null && el("small", "soft", ` (marks.csv has ${view.typed})`);
  fill(
    byId("rubric"),
    el(
      "h2",
      { id: "mark" },
      view.mark === null ? "Not marked" : `${view.mark} / ${view.question.points}`,
      fromSheet,
    ),
    ...clashing.map((item) => clash(item.cell, "two markers changed one item", act)),
    ...doubts(view, act, view.rubric),
    el("ul", "items", ...items, el("li", {}, nothing)),
    el(
      "p",
      {},
      button("Add an item", () => editItem()),
    ),
  );
  fill(byId("history"), history(view.cell, view.rubric));
  const [comment, points] = [
    byId<HTMLTextAreaElement>("comment"),
    byId<HTMLInputElement>("points"),
  ];
  if (document.activeElement !== comment && typed === null) comment.value = value?.comment ?? "";
  if (document.activeElement !== points) points.value = String(value?.points ?? "");
  if (focused?.startsWith("item-")) document.getElementById(focused)?.focus();
}

function layOut(): void {
  const { question, answer, loose, evidence } = view;
  const comment = el("textarea", { id: "comment", rows: 3, maxLength: 5000, onblur: saveComment });
  comment.oninput = () => {
    typed = comment.value;
    clearTimeout(typing);
    typing = setTimeout(saveComment, TYPING_MS);
  };
  const points = Object.assign(markField("", 0, question.points), { id: "points" });
  points.onchange = () => {
    const text = points.value.trim();
    change(() => ({ items: [], points: text ? markIn(text) : null }));
  };
  const runs = evidence.flatMap(({ code, outputs }) => [
    el("pre", "soft", code),
    ...outputs.map(([kind, content]) =>
      kind === "image/png"
        ? el("img", { src: `data:image/png;base64,${content}`, alt: "The student's plot" })
        : el("pre", "printed", content),
    ),
  ]);
  fill(
    byId("main"),
    el(
      "section",
      { ariaLabel: "The answer" },
      el("h2", {}, question.text),
      answer ? el("div", "answer", answer) : el("p", "soft", "No answer under this question."),
      loose && el("div", {}, el("h3", {}, "Under no question"), el("div", "answer", loose)),
      documents(view),
      runs.length > 0 &&
        el("details", { open: true }, el("summary", {}, "Their own experiment"), ...runs),
    ),
    el(
      "section",
      { className: "side", ariaLabel: "Marking" },
      el("div", { id: "rubric" }),
      el("label", {}, "Comment for the student", comment),
      el("p", {}, el("label", {}, "Or a mark without the rubric ", points)),
      el(
        "details",
        { open: true },
        el("summary", {}, "Marking guide"),
        el("p", {}, question.model_answer),
      ),
      el("div", { id: "history" }),
    ),
  );
}

async function editItem(item?: Item): Promise<void> {
  const text = el("input", { value: item?.text ?? "", className: "wide", maxLength: 300 });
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
