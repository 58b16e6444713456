// Download and Open: how work leaves the browser, and comes back.

import { announce, ask, el } from "../shared/dom";
import { course, fileName, type Texts } from "./course";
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
  ask("You have downloaded submission.zip", [report], "Close");
  await working(report, async () =>
    report.replaceChildren(el("pre", {}, await call("report", {}))),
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
    document
      .getElementById("output")
      ?.replaceChildren(...[opened, ...notes].map((text) => el("p", {}, text)));
  } catch (error) {
    tell("Nothing was opened", (error as Error).message);
  }
}

/** Each goes to the next of the experiment's calls to the same function. */
function takeResults(results: Outcome[]): void {
  const blocks = course.pages.flatMap((page) => page.blocks);
  const calls = blocks.flatMap((block) =>
    block.kind === "activity" ? [block.code.split("(")[0]] : [],
  );
  let at = -1;
  for (const result of results) {
    const found = calls.indexOf(result.code.split("(")[0], at + 1);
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
