// Talks to the server. Jobs run one after another, so that fast typing is saved in order.

import { announce, byId, warn } from "../common/dom";
import type { Cell } from "./types";

const token = new URLSearchParams(location.search).get("token") ?? "";
let thisWindow = "";
let jobs: Promise<unknown> = Promise.resolve();
let unfinished = 0;

addEventListener("beforeunload", (event) => {
  (document.activeElement as HTMLElement | null)?.blur(); // That saves what was being typed.
  if (unfinished) event.preventDefault();
});

/** Undo belongs to a window. It lasts through a reload, but a duplicated tab is another window. */
export async function claimWindow(): Promise<void> {
  const isFree = (name: string) =>
    new Promise<boolean>((resolve) => {
      navigator.locks.request(name, { ifAvailable: true }, (lock) => {
        resolve(Boolean(lock));
        return lock && new Promise(() => {}); // It is held until the page is closed.
      });
    });
  if (!sessionStorage.window || !(await isFree(sessionStorage.window))) {
    sessionStorage.clear();
    sessionStorage.window = crypto.randomUUID();
    await isFree(sessionStorage.window);
  }
  thisWindow = sessionStorage.window;
}

export function address(path: string, query: Record<string, string> = {}): string {
  const names = byId<HTMLInputElement>("hide").checked ? "hide" : "show";
  const who = byId<HTMLInputElement>("who").value;
  return `${path}?${new URLSearchParams({ ...query, window: thisWindow, names, who, token })}`;
}

async function answerTo<Reply>(url: string, options?: RequestInit): Promise<Reply> {
  const lost =
    "Not saved: the server has stopped. Run cardlab mark again, and open its new address.";
  const response = await fetch(url, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(reply?.error ?? lost);
  return reply;
}

export function get<Reply>(path: string, query: Record<string, string> = {}): Promise<Reply> {
  return answerTo(address(path, query));
}

export function post<Reply>(path: string, data: object): Promise<Reply> {
  const body = JSON.stringify({ ...data, who: byId<HTMLInputElement>("who").value });
  return answerTo(address(path), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
  });
}

export function store(
  cell: Pick<Cell, "key" | "seen" | "basis">,
  value: unknown,
  isChoice = false,
): Promise<unknown> {
  return post("set", { key: cell.key, seen: cell.seen, basis: cell.basis, value, isChoice });
}

export function enqueue(job: () => Promise<unknown>): void {
  unfinished++;
  byId("main").ariaBusy = "true";
  jobs = jobs
    .then(job)
    .catch((error) => {
      warn(error.message);
      announce("That was not done.");
    })
    .finally(() => {
      byId("main").ariaBusy = String(--unfinished > 0);
    });
}
