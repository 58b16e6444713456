// Questions about the student's own passing code. Each answer opens the run behind it.

import { announce, button, el, fill, withCode } from "../common/dom";
import type { Texts } from "./course";
import { call } from "./python";
import { type Point, stepper } from "./stepper";
import type { Question } from "./types";

export function quiz(part: string, files: Texts, point: Point): HTMLElement {
  const place = el("div", "quiz");
  const start = async (number: number) => {
    fill(place, el("p", "soft", "Making questions…"));
    try {
      show(await call("quiz", { files, part, number }), 0, number);
    } catch (error) {
      fill(place, el("p", {}, (error as Error).message));
      announce((error as Error).message);
    }
  };
  const show = (questions: Question[], at: number, number: number) => {
    const following =
      at + 1 < questions.length
        ? button("Next question", () => show(questions, at + 1, number))
        : button("Other questions", () => start(number + 1));
    const title = `Question ${at + 1} of ${questions.length}`;
    const heading = el("h3", { tabIndex: -1 }, title);
    fill(place, el("div", "box", heading, ...asked(questions[at] as Question, following, point)));
    heading.focus();
    heading.scrollIntoView();
  };
  fill(
    place,
    button(`Quiz me on ${part}`, () => start(1)),
    el("span", "soft", " It earns no marks."),
  );
  return place;
}

function asked(question: Question, following: HTMLElement, point: Point) {
  const afterwards = el("div");
  const answer = (chosen: number) => {
    for (const [at, choice] of choices.entries()) {
      choice.disabled = true;
      if (at === question.right) choice.className = "green";
      else if (at === chosen) choice.className = "red";
    }
    const colour = chosen === question.right ? "green" : "yellow";
    const words = withCode(question.feedback[chosen] ?? "");
    const feedback = el("p", { className: colour, tabIndex: -1 }, ...words);
    fill(afterwards, feedback, ...runBehind(question, point), following);
    feedback.focus();
  };
  const choices = question.choices.map((text, at) => {
    const choice = button(`(${"abcd"[at]}) `, () => answer(at));
    choice.append(el("code", {}, text));
    return choice;
  });
  return [
    el("p", "soft", `This is your code, in ${question.file}:`),
    listing(question.listing),
    ...question.lead.split("\n").map((line) => el(line[0] === " " ? "pre" : "p", {}, line.trim())),
    question.code && listing(question.code),
    ...question.notes.map((note) => el("p", "soft", note)),
    el("p", {}, el("strong", {}, ...withCode(question.text))),
    el("div", { className: "choices", role: "group", ariaLabel: "Answers" }, ...choices),
    afterwards,
  ];
}

/** Each line is a block, so that a long one wraps well inside its own indentation. */
function listing(code: string): HTMLElement {
  return el("pre", "listing", ...code.split("\n").map((line) => el("span", {}, `${line}\n`)));
}

/** It opens at the line that the question is about. The editor does not have a changed line. */
function runBehind(question: Question, point: Point) {
  const { steps, file, line, isOfAChange } = question;
  if (!steps.length) return [];
  const first = steps.findIndex((step) => step.file === file && step.line === line) + 1;
  const shown = stepper(question, isOfAChange ? () => {} : point, first || 1);
  shown.open = true;
  return [isOfAChange && el("p", "soft", "These are the steps of the changed code."), shown];
}
