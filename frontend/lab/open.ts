// Open: work comes back into the browser.

import { announce, ask, byId, el, fill, tell, warn } from "../common/dom";
import { course, type Texts } from "./course";
import { codeChecksum } from "./freshness";
import { call } from "./python";
import * as store from "./store";
import type { SavedResult } from "./types";

const MOST_BYTES = 20e6;
const MOST_NAMED = 12;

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
    const incoming = withBackupsRenamed(files);
    for (const [number, text] of Object.entries(answers)) incoming[`answers/${number}`] = text;
    Object.assign(incoming, newResults(results, files));
    if (!(await mayReplace(incoming))) return;
    store.replace(incoming);
    showOpened(Object.keys(incoming), notes);
  } catch (error) {
    tell("Nothing was opened", (error as Error).message);
  }
}

/** Backups from elsewhere join the ones that are here, and replace none. */
function withBackupsRenamed(files: Texts): Texts {
  const incoming = { ...files };
  const here = Object.values(store.under("backups"));
  for (const [key, text] of Object.entries(files)) {
    if (store.isBackup(key) && store.has(key)) {
      delete incoming[key];
      const name = store.backupName(key, (taken) => store.has(taken) || taken in incoming);
      if (!here.includes(text)) incoming[name] = text;
    }
  }
  return incoming;
}

/** By place, or from a notebook with other cells, to the next call to the same function. */
function newResults(results: SavedResult[], files: Texts): Texts {
  const blocks = course.pages.find((page) => page.name === "experiment")?.blocks ?? [];
  const calls = blocks.flatMap((block) =>
    block.kind === "activity" ? [block.code.split("(")[0]] : [],
  );
  const of = codeChecksum({ ...store.work(), ...store.checkedAmong(files) });
  const found: Texts = {};
  let at = -1;
  for (const { code, text, picture } of results) {
    const place =
      results.length === calls.length ? at + 1 : calls.indexOf(code.split("(")[0], at + 1);
    if (place < 0) continue;
    at = place;
    const here: Partial<SavedResult> = JSON.parse(store.get(`results/${at}`) || "{}");
    const isHere = here.code === code && here.text === text && here.picture === picture;
    if ((text || picture) && !isHere) {
      found[`results/${at}`] = JSON.stringify({ code, text, picture, of });
    }
  }
  return found;
}

async function mayReplace(incoming: Texts): Promise<boolean> {
  const atRisk = Object.keys(incoming).filter((key) => store.wouldLose(key, incoming[key] ?? ""));
  if (!atRisk.length) return true;
  const warning = [
    el("p", {}, `You have other work here in: ${atRisk.map(store.label).join(", ")}.`),
    el("p", {}, 'If you replace it, it stays in the list of files, under "Earlier versions".'),
  ];
  return (await ask("Replace your work?", warning, "Cancel", "Replace")) === "Replace";
}

function showOpened(keys: string[], notes: string[]): void {
  const names = keys.slice(0, MOST_NAMED).map(store.label);
  if (keys.length > MOST_NAMED) names.push(`and ${keys.length - MOST_NAMED} more`);
  const opened = keys.length
    ? `Opened ${names.join(", ")}. Press Check all to see your marks.`
    : "All of that work is here already.";
  announce(opened);
  if (byId("output").offsetParent) {
    fill(byId("output"), ...[opened, ...notes].map((text) => el("p", {}, text)));
  } else {
    warn([opened, ...notes].join(" "), byId("check-all"));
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
