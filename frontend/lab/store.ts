// The student's work. Each file has a key of its own, and nothing goes without a backup.

import { warn } from "../common/dom";
import { course, fileName, type Texts } from "./course";
import * as storage from "./storage";

const FORMAT = 1;
const CANNOT_SAVE =
  "This browser cannot save your work: its storage is blocked or full. Press Download before you " +
  "leave this page.";
const NO_BACKUP =
  "Nothing was changed, because this browser could not save a backup of your work. Press Download. " +
  'To make room, remove some files under "Earlier versions".';
const NOT_CHECKED = /^(backups\/|warmups\/|examples\/|try_it)/;

const known = new Map<string, string>(); // As this tab last wrote or saw each.
const unsaved = new Set<string>();
const inConflict = new Set<string>(); // Another tab's version is stored, and has no backup yet.
const listeners: ((key: string) => void)[] = [];
const editListeners: (() => void)[] = [];
let mayWrite = true;
let hasAskedToPersist = false;

export function open(): void {
  try {
    for (const key of storage.keys()) known.set(key, storage.read(key) ?? "");
    mayWrite = Number(known.get("format") ?? FORMAT) <= FORMAT;
    if (mayWrite) {
      storage.upgrade(takeFromOldAddress);
      storage.write("format", String(FORMAT));
    } else {
      warn("Your work was saved by a newer version of this page, so nothing is saved now. Reload.");
    }
    storage.write("room", " ".repeat(20_000));
    storage.write("room", undefined);
  } catch {
    warn(CANNOT_SAVE);
  }
  storage.onChangeInOtherTab(takeFromOtherTab);
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
}

function takeFromOldAddress(key: string, value: string): boolean {
  if (!known.has(key)) return set(key, value);
  return !isWritten(key) || known.get(key) === value || Boolean(backUp(key, value));
}

function takeFromOtherTab(key: string): void {
  const value = storage.read(key);
  if (value === known.get(key) || unsaved.has(key)) return;
  if (value !== undefined || canRemove(key) || key.startsWith("examples/")) {
    remember(key, value);
    for (const listener of listeners) listener(key);
  }
}

/** For changes that do not come from typing here. */
export function onChange(listener: (key: string) => void): void {
  listeners.push(listener);
}

/** For every change to the student's work, wherever it comes from. */
export function onEdit(listener: () => void): void {
  editListeners.push(listener);
}

/** The student's own files, answers and results, and not the page's settings. */
function isWritten(key: string): boolean {
  return key.includes(".") || /^(answers|results)\//.test(key);
}

function remember(key: string, value: string | undefined): void {
  if (value === undefined) known.delete(key);
  else known.set(key, value);
  if (isWritten(key)) for (const listener of editListeners) listener();
}

export function get(key: string): string {
  return known.get(key) ?? course.starters[key] ?? course.given[key] ?? "";
}

export function has(key: string): boolean {
  return known.has(key);
}

/** Says whether it was saved. If not, this tab still has it. Undefined removes the key. */
export function set(key: string, value: string | undefined): boolean {
  const seen = known.get(key);
  remember(key, value);
  try {
    if (!mayWrite) throw new Error("newer format");
    if (isWritten(key)) keepOtherTabsVersion(key, seen, value);
    storage.write(key, value);
  } catch {
    unsaved.add(key);
    warn(CANNOT_SAVE);
    return false;
  }
  unsaved.delete(key);
  if (isWritten(key) && !hasAskedToPersist) {
    hasAskedToPersist = true;
    storage.askToPersist();
  }
  return true;
}

function keepOtherTabsVersion(key: string, seen?: string, value?: string): void {
  const stored = storage.read(key);
  const isUnheardOf = inConflict.has(key) || (stored !== seen && !unsaved.has(key));
  if (stored === undefined || stored === value || !isUnheardOf) return;
  inConflict.add(key);
  const backup = backUp(key, stored);
  if (!backup) throw new Error("no backup");
  inConflict.delete(key);
  warn(`Another tab had changed ${label(key)} too. Its version is kept as ${fileName(backup)}.`);
}

/** Work that was there stays as a backup. If a backup cannot be saved, it changes nothing. */
export function replace(changes: Record<string, string | undefined>): void {
  for (const [key, value] of Object.entries(changes)) {
    if (wouldLose(key, value ?? "") && !backUp(key, get(key))) throw new Error(NO_BACKUP);
  }
  for (const [key, value] of Object.entries(changes)) {
    set(key, value);
    for (const listener of listeners) listener(key);
  }
}

export function isBackup(key: string): boolean {
  return key.startsWith("backups/");
}

/** A file that the student added, or an earlier version of any file. */
export function canRemove(key: string): boolean {
  return isBackup(key) || (key in work() && !(key in course.starters));
}

/** A backup is not backed up again: removing one is how to make room. */
export function wouldLose(key: string, value: string): boolean {
  return !isBackup(key) && ![value, course.starters[key], ""].includes(get(key));
}

/** What a student would call it. */
export function label(key: string): string {
  const [folder, number] = key.split("/");
  if (folder === "answers") return `answer ${number}`;
  return folder === "results" ? `result ${Number(number) + 1}` : fileName(key);
}

function backUp(key: string, value: string): string | undefined {
  const name = backupName(key, (taken) => known.has(taken) || isStored(taken));
  const stem = name.replace(/\d+\.bak$/, "");
  for (const [each, text] of known) {
    if (each.startsWith(stem) && text === value && !unsaved.has(each)) return each;
  }
  if (set(name, value)) return name;
  known.delete(name);
  unsaved.delete(name);
  return undefined;
}

function isStored(key: string): boolean {
  try {
    return storage.read(key) !== undefined;
  } catch {
    return false;
  }
}

export function backupName(key: string, isTaken: (name: string) => boolean): string {
  const stem = label(key)
    .replace(/^(answer|result) /, "$1-")
    .replace(/\.\d+\.bak$/, "");
  let number = 1;
  while (isTaken(`backups/${stem}.${number}.bak`)) number++;
  return `backups/${stem}.${number}.bak`;
}

/** What is stored under a folder, by the rest of each key. */
export function under(folder: string): Texts {
  const inside = [...known].filter(([key]) => key.startsWith(`${folder}/`));
  return Object.fromEntries(inside.map(([key, value]) => [key.slice(folder.length + 1), value]));
}

function allFiles(): Texts {
  const paths = [...Object.keys(course.starters), ...known.keys()];
  return Object.fromEntries(
    paths.filter((path) => path.includes(".")).map((path) => [path, get(path)]),
  );
}

export function checkedAmong(files: Texts): Texts {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !NOT_CHECKED.test(path)));
}

/** The files that are checked. */
export function work(): Texts {
  return checkedAmong(allFiles());
}

/** Warm-ups, edited examples, try_it.py and backups. */
export function otherFiles(): Texts {
  return Object.fromEntries(Object.entries(allFiles()).filter(([path]) => NOT_CHECKED.test(path)));
}

/** All that differs from what was handed out, in a fixed order. */
export function changes(): [string, string][] {
  return [...known]
    .filter(([key, value]) => isWritten(key) && value !== course.starters[key])
    .sort();
}
