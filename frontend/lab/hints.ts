// Hints, each folded inside the one before. The last may be a plan to put in order.

import { announce, button, el, fill, withCode } from "../common/dom";
import type { Texts } from "./course";
import { call } from "./python";
import type { Failure } from "./types";

export function hints(failure: Failure, files: Texts, at = 0): HTMLElement | null {
  const { hints: texts, hintsAreFor, plan } = failure;
  if (at === texts.length) return null;
  const summary = el("summary", {}, `Hint ${at + 1} of ${texts.length} for ${hintsAreFor}`);
  const isLast = at === texts.length - 1;
  const more = isLast && plan.length ? puzzle(failure, files) : hints(failure, files, at + 1);
  return el("details", {}, summary, el("p", {}, ...withCode(texts[at] ?? "")), more);
}

/** Buttons move the steps, since they work alike with a keyboard, a mouse and a finger. */
function puzzle({ part, plan }: Failure, files: Texts): HTMLElement {
  const [list, feedback] = [el("ol"), el("p", { role: "status" })];
  const order = plan.map(([letter, text]) => {
    const row = el("li", {}, el("span", {}, el("strong", {}, `${letter}. `), text));
    for (const [sign, word, by] of [
      ["↑", "up", -1],
      ["↓", "down", 1],
    ] as const) {
      const mover = button(sign, () => move(letter, by, mover));
      mover.ariaLabel = `Move step ${letter} ${word}`;
      row.append(mover);
    }
    return { letter, row };
  });
  const move = (letter: string, by: number, pressed: HTMLElement) => {
    const from = order.findIndex((step) => step.letter === letter);
    const to = Math.min(Math.max(from + by, 0), order.length - 1);
    order.splice(to, 0, ...order.splice(from, 1));
    fill(list, ...order.map((step) => step.row));
    pressed.focus();
    feedback.textContent = "";
    announce(`Step ${letter} is now number ${to + 1} of ${order.length}.`);
  };
  const judge = async () => {
    const letters = order.map((step) => step.letter).join("");
    const { isRight, text } = await call("order", { files, part, letters }).catch((error) => ({
      isRight: false,
      text: (error as Error).message,
    }));
    Object.assign(feedback, { className: isRight ? "green" : "yellow", textContent: text });
    feedback.scrollIntoView({ block: "nearest" });
  };
  fill(list, ...order.map((step) => step.row));
  return el("div", "plan", list, button("Check the order", judge), feedback);
}
