// The student's work, kept in localStorage. Each file has a key of its own, and each site a prefix.

import { warn } from "../common/dom";
import { course, fileName, type Texts } from "./course";

const FORMAT = 1;
const PREFIX = `cardlab:${location.pathname.replace(/[^/]*$/, "")}:`;
const CANNOT_SAVE =
  "This browser cannot save your work: its storage is blocked or full. Press Download before you " +
  "leave this page.";

const known = new Map<string, string>(); // As this tab last wrote or saw each.
const unsaved = new Set<string>();
const listeners: ((key: string) => void)[] = [];
const editListeners: (() => void)[] = [];
let mayWrite = true;

export function open(): void {
  try {
    for (const name of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
      known.set(name.slice(PREFIX.length), localStorage.getItem(name) ?? "");
    }
    mayWrite = Number(known.get("format") ?? FORMAT) <= FORMAT;
    if (mayWrite) localStorage.setItem(`${PREFIX}format`, String(FORMAT));
    else
      warn("Your work was saved by a newer version of this page, so nothing is saved now. Reload.");
    localStorage.setItem(`${PREFIX}room`, " ".repeat(20_000));
    localStorage.removeItem(`${PREFIX}room`);
  } catch {
    warn(CANNOT_SAVE);
  }
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) takeFromOtherTab(key.slice(PREFIX.length));
  });
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
}

function takeFromOtherTab(key: string): void {
  const value = localStorage.getItem(PREFIX + key) ?? undefined;
  if (value !== known.get(key) && !unsaved.has(key) && (value !== undefined || canRemove(key))) {
    remember(key, value);
    for (const listener of listeners) listener(key);
  }
}

/** For changes that do not come from typing here. */
export function onChange(listener: (key: string) => void): void {
  listeners.push(listener);
}

/** For every change to any code, wherever it comes from. */
export function onEdit(listener: () => void): void {
  editListeners.push(listener);
}

function remember(key: string, value: string | undefined): void {
  if (value === undefined) known.delete(key);
  else known.set(key, value);
  if (key.endsWith(".py")) for (const listener of editListeners) listener();
}

export function get(key: string): string {
  return known.get(key) ?? course.starters[key] ?? course.given[key] ?? "";
}

export function set(key: string, value: string): void {
  const seen = known.get(key);
  remember(key, value);
  try {
    if (!mayWrite) throw new Error("newer format");
    const stored = localStorage.getItem(PREFIX + key);
    const isWork = /\.py$|^answers\//.test(key) && !unsaved.has(key);
    if (isWork && stored !== null && stored !== seen && stored !== value) {
      warn(
        `Another tab had changed ${fileName(key)} too. Its version is kept as ${keep(key, stored)}.`,
      );
    }
    localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.add(key);
    warn(CANNOT_SAVE);
  }
}

/** Any work that was there stays in the list of files, as a backup. */
export function replace(key: string, value: string): void {
  if (wouldLose(key, value)) keep(key, get(key));
  set(key, value);
  for (const listener of listeners) listener(key);
}

export function isBackup(key: string): boolean {
  return key.startsWith("backups/");
}

/** A file that the student added, or an earlier version of any file. */
export function canRemove(key: string): boolean {
  return isBackup(key) || (key in work() && !(key in course.starters));
}

/** A file's text stays as a backup. A backup goes for good, which is how to make room. */
export function remove(key: string): void {
  if (!isBackup(key)) replace(key, "");
  remember(key, undefined);
  unsaved.delete(key);
  try {
    if (mayWrite) localStorage.removeItem(PREFIX + key);
  } catch {
    warn(CANNOT_SAVE);
  }
  for (const listener of listeners) listener(key);
}

export function wouldLose(key: string, value: string): boolean {
  return ![value.trim(), course.starters[key]?.trim(), ""].includes(get(key).trim());
}

function keep(key: string, value: string): string {
  let number = 1;
  const name = () =>
    `backups/${key.replace(/^answers\//, "answer-").replace(/.*\//, "")}.${number}.bak`;
  while (known.has(name())) number++;
  set(name(), value);
  return fileName(name());
}

/** What is stored under a folder, by the rest of each key. */
export function under(folder: string): Texts {
  const inside = [...known].filter(([key]) => key.startsWith(`${folder}/`));
  return Object.fromEntries(inside.map(([key, value]) => [key.slice(folder.length + 1), value]));
}

/** The files that are checked and handed in. */
export function work(): Texts {
  const paths = [...Object.keys(course.starters), ...known.keys()].filter(
    (path) => path.includes(".") && !/^(backups\/|warmups\/|try_it)/.test(path),
  );
  return Object.fromEntries(paths.map((path) => [path, get(path)]));
}
