// The marking page: which question and which student are on show, and the keys.

import "./mark.css";
import { announce, ask, button, byId, el, fill } from "../common/dom";
import { pressNumber, saveComment, showAnswer } from "./answers";
import { showFlags } from "./flags";
import { enqueue, get, post } from "./server";
import type { AnswerView, CodeView, Common, Key, Person } from "./types";

const LONGEST_CLICK_MS = 1000;
const hide = byId<HTMLInputElement>("hide");
const who = byId<HTMLInputElement>("who");
const chooser = byId<HTMLSelectElement>("student");
let [topic, student] = ["", ""];
let topics: string[] = [];
let people: Person[] = [];
let clickEnded: Promise<unknown> = Promise.resolve();

// Pressing a button saves what was being typed. To redraw at once would swallow that click.
addEventListener("pointerdown", () => {
  clickEnded = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK_MS);
  });
});

async function show(move: string, isNew = true): Promise<void> {
  const view = await get<AnswerView | CodeView>(`view/${topic}`, { student, move });
  await clickEnded;
  student = view.student;
  if (view.size !== people.length || people[view.at]?.student !== student) await loadPeople();
  chooser.selectedIndex = view.at;
  showTopics(view);
  if ("question" in view) showAnswer(view, isNew, act);
  else showFlags(view, isNew, act);
  const isDone = move === "open" && !view.left[topic];
  announce(isNew ? `${view.at + 1} of ${view.size}.${isDone ? " None is left." : ""}` : "Saved.");
  sessionStorage.place = JSON.stringify([topic, student]);
}

function act(change: () => Promise<unknown>): void {
  enqueue(async () => {
    await change();
    await show("0", false);
  });
}

function go(move: string, first: () => unknown = () => {}): void {
  saveComment();
  enqueue(async () => {
    const onShow = [topic, student] as const;
    try {
      await first();
      await show(move);
    } catch (error) {
      [topic, student] = onShow;
      listPeople();
      throw error;
    }
  });
}

function turnTo(next: () => string): void {
  go("open", () => {
    [topic, student] = [next(), ""];
  });
}

function showTopics({ left }: Pick<Common, "left">): void {
  const focused = document.activeElement?.id;
  const tabs = topics.map((each) => {
    const tab = button(each === "flags" ? "Flags" : `Question ${each}`, () => turnTo(() => each));
    tab.append(
      el("small", left[each] ? "yellow" : "green", left[each] ? ` ${left[each]} left` : " done"),
    );
    return Object.assign(tab, { id: `topic-${each}`, ariaPressed: String(each === topic) });
  });
  fill(byId("topics"), ...tabs);
  tabs.find((tab) => tab.id === focused)?.focus();
  byId("open").textContent = topic === "flags" ? "Next flagged" : "Next unmarked";
}

async function loadPeople(): Promise<void> {
  const reply = await get<{ people: Person[]; left: Common["left"] }>("people");
  [people, topics] = [reply.people, Object.keys(reply.left)];
  listPeople();
}

function listPeople(): void {
  localStorage.hide = hide.checked ? "yes" : "";
  const options = people.map(
    (each) =>
      new Option(hide.checked ? each.alias : each.name, "", false, each.student === student),
  );
  fill(chooser, ...options);
}

function undo(): void {
  go("0", async () => {
    const [kind, whose, subject] = (await post<{ key: Key }>("undo", {})).key;
    topic = kind === "rubric" || kind === "answer" ? (subject[0] ?? topic) : "flags";
    student = whose || student;
  });
}

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => go("-1"),
  ArrowRight: () => go("1"),
  n: () => go("open"),
  q: () => turnTo(() => topics[(topics.indexOf(topic) + 1) % topics.length] ?? topic),
  u: undo,
  h: () => hide.click(),
  c: () =>
    enqueue(async () => (topic === "flags" ? byId("comment").click() : byId("comment").focus())),
};

addEventListener("keydown", (event) => {
  const target = event.target as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && !(target === chooser && /^\d$/.test(event.key))) {
    if (event.key === "Escape") target.blur();
    return;
  }
  // By its place too, for keyboards on which a digit needs Shift.
  const digit = /^(?:Digit|Numpad)?(\d)$/.exec(
    /\d/.test(event.key) ? event.key : event.code.replace("Numpad", "-"),
  )?.[1];
  const action = digit && topic !== "flags" ? () => pressNumber(Number(digit)) : KEYS[event.key];
  if (action && !(event.repeat && (digit || action === undo))) {
    event.preventDefault();
    action();
  }
});

byId("previous").onclick = () => go("-1");
byId("next").onclick = () => go("1");
byId("open").onclick = () => go("open");
byId("undo").onclick = undo;
// After a click, the keys are for marking again. By keyboard, the name may be only half typed.
let isChoosingByPointer = false;
chooser.onpointerdown = chooser.onkeydown = (event: Event) => {
  isChoosingByPointer = event.type === "pointerdown";
};
chooser.onchange = () => {
  if (isChoosingByPointer) chooser.blur();
  const chosen = people[chooser.selectedIndex]?.student ?? "";
  go("0", () => {
    student = chosen;
  });
};
byId("publish").onclick = () =>
  enqueue(async () => {
    const { warnings } = await post<{ warnings: string[] }>("publish", { confirmed: [] });
    const said = hide.checked ? [] : warnings.map((text) => el("p", {}, text));
    ask("The class page and the feedback pages are up to date", said, "Close");
  });
hide.checked = Boolean(localStorage.hide);
hide.onchange = listPeople;
who.value = sessionStorage.who ?? who.value;
who.oninput = () => {
  sessionStorage.who = who.value;
};
addEventListener("pagehide", saveComment);
enqueue(async () => {
  await loadPeople();
  [topic, student] = JSON.parse(sessionStorage.place ?? '["", ""]');
  if (!topics.includes(topic)) [topic, student] = [topics[0] ?? "flags", ""];
  await show(student ? "0" : "open");
});
