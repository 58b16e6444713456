// The page's side of the worker: one request at a time, and a fresh Python whenever one is lost.

import { announce, byId, el, fill, warn } from "../common/dom";
import { course } from "./course";
import type { Actions, FromWorker } from "./types";

const SILENT_MS = 12_000; // Python signals that it is alive, unless it is stuck inside one call.
const MOST_MEMORY = 400e6; // WebAssembly never gives memory back.

interface Waiting {
  name: string;
  given: object;
  resolve: (value: never) => void;
  reject: (reason: Error) => void;
}

const waiting: Waiting[] = [];
let worker: Worker | undefined;
let state: "loading" | "idle" | "busy" | "failed" = "loading";
let watchdog = 0;
let lastCode = ""; // A request with no code in it is about the one before.
let tooDeep = ""; // Code whose recursion has ended Python, and which now gets a lower limit.

export function call<Name extends keyof Actions>(
  name: Name,
  given: Actions[Name][0],
): Promise<Actions[Name][1]> {
  return new Promise((resolve, reject) => {
    waiting.push({ name, given, resolve, reject });
    if (state === "failed") start();
    next();
  });
}

export function hasFailed(): boolean {
  return state === "failed";
}

export function start(): void {
  worker?.terminate();
  clearTimeout(watchdog);
  if (location.protocol === "file:") {
    fail(
      "Python cannot run in a page that is opened as a file. Use your instructor's link, or run " +
        '"python -m http.server" in this folder and open http://localhost:8000.',
    );
    return;
  }
  state = "loading";
  worker = new Worker(`worker.js?${course.release}`);
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => receive({ kind: "broken", text: event.message });
  const [indexURL, kitURL] = [course.pyodide, `python.zip?${course.release}`].map(
    (path) => new URL(path, location.href).href,
  );
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const isIPad = navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1;
  worker.postMessage({ indexURL, kitURL, isIPad });
  show("Starting Python", 0);
}

export function stop(why = "Stopped. Your work is safe."): void {
  const wasBusy = state === "busy";
  for (const each of waiting.splice(0)) each.reject(new Error(why));
  if (wasBusy) start();
  next();
}

function receive(message: FromWorker): void {
  if (message.kind === "loading") {
    show(message.text, message.step);
  } else if (message.kind === "alive") {
    if (state === "busy") watch();
  } else if (message.kind === "ready") {
    state = "idle";
    announce("Python is ready.");
  } else if (message.kind === "answer") {
    const { value, refusal } = JSON.parse(message.json);
    const asker = waiting.shift();
    if (refusal) asker?.reject(new Error(refusal));
    else asker?.resolve(value as never);
    state = "idle";
    clearTimeout(watchdog);
    // Not at once: the page may be about to ask more about this answer.
    if (message.memory > MOST_MEMORY) watchdog = setTimeout(start, 1000);
  } else if (message.kind === "broken" && state === "busy" && mayBeTriedAgain(message.text)) {
    tooDeep = lastCode;
    start();
  } else if (message.kind === "broken" && state === "busy") {
    stop(
      `Python crashed, and has been started again. Your work is safe.\n${message.text.slice(-300)}`,
    );
  } else if (message.kind === "broken") {
    fail(`Python could not be loaded. Check your connection, and try again. (${message.text})`);
  }
  next();
}

function codeIn({ given }: Waiting): string {
  const { files, source } = given as { files?: object; source?: string };
  return files || source ? JSON.stringify([files, source]) : "";
}

function mayBeTriedAgain(error: string): boolean {
  const hasCode = Boolean(waiting[0] && codeIn(waiting[0]));
  return hasCode && tooDeep !== lastCode && /call stack|too much recursion/.test(error);
}

function fail(why: string): void {
  state = "failed";
  for (const each of waiting.splice(0)) each.reject(new Error(why));
  show("Python is not running");
  warn(why);
}

function next(): void {
  if (state === "idle" && waiting[0]) {
    state = "busy";
    lastCode = codeIn(waiting[0]) || lastCode;
    const isShallow = Boolean(tooDeep) && tooDeep === lastCode;
    worker?.postMessage(JSON.stringify([waiting[0].name, waiting[0].given, isShallow]));
    show("Working", -1);
    watch();
  } else if (state === "idle") {
    show("Python is ready");
  }
  byId<HTMLButtonElement>("stop").disabled = !waiting.length;
}

function watch(): void {
  clearTimeout(watchdog);
  const why = "Your code did not finish, so it was stopped. Look for a loop that never ends.";
  watchdog = setTimeout(() => stop(why), SILENT_MS);
}

function show(text: string, step?: number): void {
  const amount = step === -1 ? {} : { max: 3, value: step };
  fill(byId("python"), step !== undefined && el("progress", { ...amount, ariaLabel: text }), text);
}
