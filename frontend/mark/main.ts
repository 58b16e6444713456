// The marking page: which question and which student are on show, and the keys.

import "./mark.css";
import { announce, ask, button, byId, el, fill, warn } from "../common/dom";
import { numberKey, showAnswer } from "./answers";
import { continueComment, saveComment } from "./comments";
import { showFlags, startLineComment } from "./flags";
import { HELD_KEYS, settleSelected, showHeld } from "./held";
import { address, claimWindow, enqueue, get, post } from "./server";
import type { AnswerView, CodeView, HeldView, Hold, Key, Overview, Person } from "./types";

const STILL_HERE_MS = 30_000;
const TITLES: Record<string, string> = { flags: "Flags", held: "Held" };
const LONGEST_CLICK_MS = 1000;
const hide = byId<HTMLInputElement>("hide");
const who = byId<HTMLInputElement>("who");
const chooser = byId<HTMLSelectElement>("student");
const share = byId<HTMLSelectElement>("share");
let failedMoves = 0;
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

/** With no `move`, the same view is brought up to date. */
async function show(move?: string, reopens = false): Promise<void> {
  const query = { student, move: move ?? "0", share: share.value };
  const view = await get<AnswerView | CodeView | HeldView>(`view/${topic}`, query);
  await clickEnded;
  const isNew = move !== undefined;
  if (isNew) scrollTo(0, 0);
  if ("kinds" in view) {
    showHeld(view, isNew, act, openWork);
    if (isNew) announce("");
  } else {
    student = view.student;
    if (view.size !== people.length || people[view.at]?.student !== student) await loadPeople();
    chooser.selectedIndex = view.at;
    if ("question" in view) showAnswer(view, isNew, reopens, act);
    else showFlags(view, isNew, act);
    const rest = view.left[topic] ? " What is left is with other markers." : " None is left.";
    if (isNew) announce(`${view.at + 1} of ${view.size}.${view.isNoneLeft ? rest : ""}`);
  }
  showTopics(view);
  sessionStorage.place = JSON.stringify([topic, student]);
}

function act(change: () => Promise<unknown>, reopens = false): void {
  const whenAsked = failedMoves;
  enqueue(async () => {
    if (whenAsked !== failedMoves) return; // It was meant for a view that never came.
    try {
      await change();
    } catch (error) {
      await show().catch(() => {}); // Someone else's change may be the cause.
      throw error;
    }
    await show(undefined, reopens);
    announce(byId("alerts").childElementCount ? "Done, but see the notice above." : "Saved.");
  });
}

function go(move: string, first: () => unknown = () => {}, last = () => {}): void {
  enqueue(async () => {
    const onShow = [topic, student] as const;
    try {
      await saveComment();
      await first();
      await show(move);
      last();
    } catch (error) {
      failedMoves++;
      [topic, student] = onShow;
      listPeople();
      throw error;
    }
  });
}

function openWork(hold: Hold): void {
  go("0", () => {
    [topic, student] = [hold.topic, hold.student];
  });
}

function turnTo(next: () => string): void {
  go("open", () => {
    [topic, student] = [next(), ""];
  });
}

function showTopics({ left }: Overview): void {
  const focused = document.activeElement?.id;
  const tabs = topics.map((each) => {
    const tab = button(TITLES[each] ?? `Question ${each}`, () => turnTo(() => each));
    tab.append(
      el("small", left[each] ? "yellow" : "green", left[each] ? ` ${left[each]} left` : " done"),
    );
    return Object.assign(tab, { id: `topic-${each}`, ariaPressed: String(each === topic) });
  });
  fill(byId("topics"), ...tabs);
  tabs.find((tab) => tab.id === focused)?.focus();
  byId("open").textContent = topic === "flags" ? "Next flagged" : "Next unmarked";
  for (const id of ["previous", "student", "next", "open", "keys"])
    byId(id).hidden = topic === "held";
}

async function loadPeople(): Promise<void> {
  const reply = await get<Overview & { people: Person[]; marker: string }>("people");
  who.value ||= sessionStorage.who ?? reply.marker;
  [people, topics] = [reply.people, Object.keys(reply.left)];
  listPeople();
}

function listPeople(): void {
  const options = people.map((each) => new Option(each.name, "", false, each.student === student));
  fill(chooser, ...options);
}

function undo(): void {
  let said = "";
  const takeBack = async () => {
    const { key, undid, left } = await post<{ key: Key; undid: string; left: string }>("undo", {});
    const [kind, whose, subject] = key;
    said = undid;
    if (left) warn(left, byId("undo"));
    if (topic === "held") return;
    const isOnAnswer = kind === "rubric" || kind.startsWith("answer");
    topic = isOnAnswer ? (subject.split(".")[0] ?? topic) : "flags";
    student = whose || student;
  };
  go("0", takeBack, () => announce(said || "Nothing was undone."));
}

/** Earlier keys may still be at work. Until they are done, a box out of sight takes the text. */
function startComment(): void {
  const [waiting, whenAsked] = [el("textarea", "waiting-text"), failedMoves];
  document.body.append(waiting);
  waiting.focus();
  enqueue(async () => {
    const [text, isTyping] = [waiting.value, document.activeElement === waiting];
    if (whenAsked !== failedMoves || topic === "held") {
      // The box stays until it is left, or the rest of the text would run as shortcuts.
      const tell = () => {
        if (waiting.value) warn(`This comment was not saved: ${waiting.value}`);
        waiting.onblur = null;
        waiting.remove();
      };
      if (isTyping) waiting.onblur = tell;
      else tell();
      return;
    }
    if (topic === "flags") startLineComment(text);
    else continueComment(text, isTyping);
    waiting.remove();
  });
}

/** The topic may change before the key has its turn. A key never settles a hold unseen. */
function pressDigit(digit: number): void {
  const [pressedOn, giveItem] = [topic, numberKey(digit)];
  act(async () => {
    if (topic === "held" && pressedOn === "held") await settleSelected(digit);
    else if (!TITLES[topic]) await giveItem();
  });
}

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => go("-1"),
  ArrowRight: () => go("1"),
  n: () => go("open"),
  q: () => turnTo(() => topics[(topics.indexOf(topic) + 1) % topics.length] ?? topic),
  u: undo,
  h: () => hide.click(),
  c: startComment,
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
  const isOnButton = event.key === "Enter" && target.matches("button, a");
  const ofHeld = topic === "held" && !isOnButton && HELD_KEYS[event.key];
  if (topic === "held" && ["c", "n", "ArrowLeft", "ArrowRight"].includes(event.key)) return;
  let action = KEYS[event.key];
  if (digit) action = () => pressDigit(Number(digit));
  else if (ofHeld) action = () => enqueue(async () => ofHeld());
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
    const { warnings } = await post<{ warnings: string[] }>("publish", {});
    const said = hide.checked ? [] : warnings.map((text) => el("p", {}, text));
    ask("The class page and the feedback pages are up to date", said, "Close");
  });
hide.checked = Boolean(localStorage.hide);
hide.onchange = () => {
  localStorage.hide = hide.checked ? "yes" : "";
  enqueue(async () => {
    await loadPeople();
    await show(undefined, true);
  });
};
share.onchange = () => {
  sessionStorage.share = share.value;
  share.blur();
  turnTo(() => topic);
};
who.oninput = () => {
  sessionStorage.who = who.value;
};
addEventListener("pagehide", () => navigator.sendBeacon(address("here")));
const reportIn = () => navigator.sendBeacon(address("here", { topic, student }));
who.onchange = reportIn;
setInterval(reportIn, STILL_HERE_MS);
enqueue(async () => {
  await claimWindow();
  share.value = sessionStorage.share ?? share.value;
  await loadPeople();
  [topic, student] = JSON.parse(sessionStorage.place ?? '["", ""]');
  if (!topics.includes(topic)) [topic, student] = [topics[0] ?? "flags", ""];
  await show(student ? "0" : "open");
});
