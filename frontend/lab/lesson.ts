// A lesson: prose, examples to run, predictions and warm-ups. The experiment is laid out as one too.

import { button, el } from "../common/dom";
import { type Block, course, type Page } from "./course";
import { markLine, newEditor, setText } from "./editor";
import { editableExample } from "./examples";
import { activity, question } from "./experiment";
import { watchResult } from "./freshness";
import { game } from "./play";
import { call } from "./python";
import { showReport, showRun, working } from "./results";
import * as store from "./store";

export function lesson(page: Page): HTMLElement {
  let activities = 0;
  const blocks = page.blocks.map((block) => {
    if (block.kind === "prose") return el("div", { innerHTML: block.html }); // Ours, from the release.
    if (block.kind === "example") return example(page.name, block);
    if (block.kind === "play") return course.play && el("div", "box", game(course.play));
    if (block.kind === "warm-up") return warmUp(block.name);
    return block.kind === "activity"
      ? activity(page.name, block.code, activities++)
      : question(block);
  });
  const following = course.pages[course.pages.indexOf(page) + 1];
  const ending = following
    ? el("p", {}, "Next: ", el("a", { href: `#${following.name}` }, following.title))
    : el(
        "p",
        {},
        "That is all. Press Download, and upload submission.zip where your course asks for it.",
      );
  return el("div", {}, el("h1", {}, page.title), ...blocks, ending);
}

function example(page: string, { code, explanation }: Block & { kind: "example" }): HTMLElement {
  const output = el("div");
  const why = el("div", { innerHTML: explanation, hidden: true });
  const guess = el("textarea", { rows: 2, spellcheck: false });
  const run = () =>
    working(output, async () => {
      const source = view.state.doc.toString();
      const ran = await call("run", { files: store.work(), name: "example.py", source });
      showRun(output, ran);
      markLine(view, ran.line);
      why.hidden = source !== code.trimEnd();
      const words = (text: string) => text.replace(/["'\s]/g, "");
      if (guess.value && words(guess.value) === words(ran.printed)) {
        output.append(el("p", "green", "Just as you said."));
      }
    });
  const { view, putBack } = editableExample(page, code.trimEnd(), { label: "Example", onRun: run });
  const start = button("Run", run);
  start.ariaLabel = "Run this example";
  return el(
    "div",
    explanation ? "box predict" : "box",
    explanation && el("p", {}, el("strong", {}, "What will this print?")),
    view.dom,
    explanation && el("label", {}, "Your guess", guess),
    el("div", "actions", start, putBack),
    output,
    why,
  );
}

function warmUp(name: string): HTMLElement {
  const [path, output] = [`warmups/${name}.py`, el("div")];
  const check = () =>
    working(output, async () => {
      markLine(view, 0);
      const source = store.get(path);
      const isFresh = () => store.get(path) === source;
      const report = await call("warmUp", { name, source });
      showReport(
        output,
        report,
        {},
        (file, line) => markLine(view, file && isFresh() ? line : 0),
        "Not yet",
      );
      watchResult(output, isFresh);
    });
  const onEdit = (text: string) => store.set(path, text);
  const view = newEditor(store.get(path), { label: `Warm-up ${name}`, onEdit, onRun: check });
  store.onChange((key) => key === path && setText(view, store.get(path)));
  const heading = el("p", {}, el("strong", {}, "Warm-up, if you like."), " It earns no marks.");
  return el("div", "box warm-up", heading, view.dom, button("Check this warm-up", check), output);
}
