// Download and Open: how work leaves the browser, and comes back.

import { announce, ask, byId, el, fill, warn } from "../common/dom";
import { course, fileName, type Texts } from "./course";
import { isFresh } from "./experiment";
import { call, hasFailed } from "./python";
import { working } from "./results";
import * as store from "./store";
import type { Outcome } from "./types";

const MOST_BYTES = 20e6;

function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const tell = (title: string, text: string) => ask(title, [el("p", {}, text)], "Close");

export async function download(): Promise<void> {
  const [files, answers] = [store.work(), store.under("answers")];
  const saved = Object.entries(store.under("results"));
  const results = Object.fromEntries(saved.map(([number, json]) => [number, JSON.parse(json)]));
  try {
    const zip = await call("zip", { files, answers, results });
    save(
      "submission.zip",
      Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0)),
    );
  } catch (error) {
    if (!hasFailed()) return void tell("Nothing was downloaded", (error as Error).message);
    // With no Python there is no zip, but the work must still have a way out.
    const written = Object.entries(answers).map(([number, text]) => [`answer${number}.txt`, text]);
    for (const [path = "", text = ""] of [...Object.entries(files), ...written]) {
      if (text !== course.starters[path]) save(fileName(path), text);
    }
    return void tell("Python is not running", "So each of your files was downloaded on its own.");
  }
  const report = el("div");
  const practice = Object.keys(course.starters).filter((path) => !(path in files));
  const notes = [
    !Object.values<Outcome>(results).every(isFresh) &&
      "Some of the experiment's results are from before you changed your code. Run them again.",
    practice.some((path) => store.get(path) !== course.starters[path]) &&
      "Your warm-ups and try_it.py are not in the zip, as they are not marked.",
  ];
  const body = [report, ...notes.map((note) => note && el("p", "yellow", note))];
  ask("You have downloaded submission.zip", body, "Close");
  await working(report, async () =>
    report.replaceChildren(el("pre", {}, await call("report", { files, answers, results }))),
  );
}

export async function openFiles(chosen: File[]): Promise<void> {
  try {
    if (chosen.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
      throw new Error(
        `That is over ${MOST_BYTES / 1e6} MB, which is far too large to be this lab's work.`,
      );
    }
    const pairs = await Promise.all(chosen.map(async (file) => [file.name, await inBase64(file)]));
    const { files, answers, results, notes } = await call("open", {
      files: Object.fromEntries(pairs),
    });
    const incoming: Texts = { ...files };
    for (const [number, text] of Object.entries(answers)) incoming[`answers/${number}`] = text;
    const label = (key: string) => key.replace("answers/", "answer ").replace(/.*\//, "");
    const atRisk = Object.keys(incoming).filter((key) => store.wouldLose(key, incoming[key] ?? ""));
    const warning = [
      el("p", {}, `You have other work here in: ${atRisk.map(label).join(", ")}.`),
      el("p", {}, 'If you replace it, it stays in the list of files, under "Earlier versions".'),
    ];
    if (
      atRisk.length &&
      (await ask("Replace your work?", warning, "Cancel", "Replace")) !== "Replace"
    )
      return;
    for (const [key, text] of Object.entries(incoming)) store.replace(key, text);
    takeResults(results);
    const opened = `Opened ${Object.keys(incoming).map(label).join(", ")}. Press Check all to see your marks.`;
    announce(opened);
    if (byId("output").offsetParent)
      fill(byId("output"), ...[opened, ...notes].map((text) => el("p", {}, text)));
    else warn([opened, ...notes].join(" "), byId("check-all"));
  } catch (error) {
    tell("Nothing was opened", (error as Error).message);
  }
}

/** By place, or from a notebook with other cells, to the next call to the same function. */
function takeResults(results: Outcome[]): void {
  const blocks = course.pages.flatMap((page) => page.blocks);
  const calls = blocks.flatMap((block) =>
    block.kind === "activity" ? [block.code.split("(")[0]] : [],
  );
  let at = -1;
  for (const result of results) {
    const isInStep = results.length === calls.length;
    const found = isInStep ? at + 1 : calls.indexOf(result.code.split("(")[0], at + 1);
    if (found < 0) continue;
    at = found;
    const isNew = !store.get(`results/${at}`) && (result.text || result.picture);
    if (isNew) store.replace(`results/${at}`, JSON.stringify(result));
  }
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
