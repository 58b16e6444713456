// Download: a complete copy of the work leaves the browser. The page shows how old that copy is.

import { ask, byId, el, fill, tell } from "../common/dom";
import { course, fileName } from "./course";
import { isFresh } from "./experiment";
import { checksum } from "./freshness";
import { call, hasFailed } from "./python";
import { marksTable, working } from "./results";
import * as store from "./store";
import type { HandIn } from "./types";

const MINUTE_MS = 60_000;
const workChecksum = () => checksum(JSON.stringify(store.changes()));

export function setUp(): void {
  byId("download").onclick = download;
  store.onEdit(showAge);
  store.onChange((key) => key === "downloaded" && showAge());
  setInterval(showAge, MINUTE_MS);
  showAge();
}

function showAge(): void {
  const [when, copied] = JSON.parse(store.get("downloaded") || "[]");
  const isBehind = store.changes().length > 0 && copied !== workChecksum();
  const place = byId("downloaded");
  place.textContent = when ? `Downloaded ${ago(Date.now() - when)}` : "Not downloaded yet";
  place.className = isBehind ? "yellow" : "soft";
  place.title = isBehind ? "Some of your work is only in this browser." : "";
}

function ago(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / MINUTE_MS);
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.floor(minutes / 60), "hour");
  return words.format(-Math.floor(minutes / (24 * 60)), "day");
}

function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE_MS);
}

async function download(): Promise<void> {
  const saved = Object.entries(store.under("results"));
  const handIn: HandIn = {
    files: store.work(),
    others: store.otherFiles(),
    answers: store.under("answers"),
    results: Object.fromEntries(saved.map(([number, json]) => [number, JSON.parse(json)])),
  };
  const copied = workChecksum();
  try {
    const zip = await call("zip", handIn);
    save(
      "submission.zip",
      Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0)),
    );
  } catch (error) {
    if (hasFailed()) saveEachFile(handIn);
    else tell("Nothing was downloaded", (error as Error).message);
    return;
  }
  store.set("downloaded", JSON.stringify([Date.now(), copied]));
  showAge();
  await showReceipt(handIn);
}

/** With no Python there is no zip, but the work must still have a way out. */
function saveEachFile({ files, others, answers }: HandIn): void {
  for (const [path, text] of Object.entries({ ...files, ...others })) {
    if (text !== course.starters[path]) save(fileName(path), text);
  }
  for (const [number, text] of Object.entries(answers)) save(`answer${number}.txt`, text);
  tell("Python is not running", "So each of your files was downloaded on its own.");
}

async function showReceipt(handIn: HandIn): Promise<void> {
  const place = el("div");
  const next = "Nothing has been sent. To hand in, upload submission.zip where your course asks.";
  ask("You have downloaded submission.zip", [el("p", {}, next), place], "Close");
  await working(place, async () => {
    const receipt = await call("report", handIn);
    if (!Object.values(handIn.results).every(isFresh)) {
      receipt.warnings.push(
        "Some of the experiment's results are from before you changed your code. Run them again.",
      );
    }
    fill(
      place,
      ...receipt.warnings.map((text) => el("p", "yellow", `Warning: ${text}`)),
      marksTable(receipt),
      ...receipt.remarks.map((text) => el("p", {}, text)),
    );
  });
}
