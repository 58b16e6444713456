// The experiment's calls with their saved results, and the written answers.

import { announce, button, el, fill, warn } from "../common/dom";
import type { Block } from "./course";
import { asPng } from "./drawing";
import { editableExample } from "./examples";
import { codeChecksum, watchResult } from "./freshness";
import { call } from "./python";
import { working } from "./results";
import * as store from "./store";
import type { SavedResult } from "./types";

export function isFresh({ of }: SavedResult): boolean {
  return of === undefined || of === codeChecksum(store.work());
}

/** Only the experiment's results are handed in, and so only those are stored. */
export function activity(page: string, code: string, number: number): HTMLElement {
  const [key, output] = [page === "experiment" ? `results/${number}` : "", el("div")];
  let latest = "";
  const savedResult = (): SavedResult | null =>
    JSON.parse((key ? store.get(key) : latest) || "null");
  const showSaved = () => {
    const saved = savedResult();
    if (!saved) return;
    const src = `data:image/png;base64,${saved.picture}`;
    const picture = el("img", { src, alt: "A chart of the figures below" });
    const text = el("pre", { className: "table", tabIndex: 0 }, saved.text);
    const open = !saved.picture || saved.text.split("\n").length < 18;
    const figures = el("details", { open }, el("summary", {}, "As text"), text);
    fill(
      output,
      saved.picture && el("div", { className: "chart", tabIndex: 0 }, picture),
      saved.text && figures,
    );
    watchResult(output, () => isFresh(saved));
  };
  const run = () =>
    working(output, async () => {
      const [code, files] = [view.state.doc.toString(), store.work()];
      const chart = await call("activity", { files, code });
      const picture = chart.picture ? asPng(chart.picture) : "";
      const text = chart.text.slice(0, 20_000);
      latest = JSON.stringify({ code, text, picture, of: codeChecksum(files) });
      if (key) store.set(key, latest);
      showSaved();
      announce("The result is below the button.");
    });
  const lastRun = () => ((key && savedResult()?.code) || code).trimEnd();
  const options = { label: "Experiment", onRun: run };
  const { view, putBack } = editableExample(page, code.trimEnd(), options, lastRun);
  store.onChange((changed) => changed === key && showSaved());
  showSaved();
  const start = button("Run", run);
  start.ariaLabel = `Run ${code.split("(")[0]}`;
  return el("div", "box", view.dom, el("div", "actions", start, putBack), output);
}

export function question({ number, heading, text }: Block & { kind: "question" }): HTMLElement {
  const key = `answers/${number}`;
  const answer = el("textarea", { rows: 6, value: store.get(key) });
  answer.oninput = () => store.set(key, answer.value);
  answer.onpaste = ({ clipboardData }) => {
    if (clipboardData?.files.length && !clipboardData.getData("text")) {
      warn(
        "An answer can hold only text here, so the picture was not pasted. The charts on this page " +
          "are handed in with your answers.",
      );
    }
  };
  store.onChange((changed) => {
    if (changed === key) answer.value = store.get(key);
  });
  return el(
    "div",
    "box predict",
    el("label", {}, el("strong", {}, heading), el("p", {}, text), answer),
  );
}
