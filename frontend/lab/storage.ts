// localStorage, as this lab sees it: its own keys, without the prefix that keeps labs apart.

// Moodle puts a revision in a resource's address, and raises it whenever the teacher saves.
const MOODLE_REVISION = /(\/mod_\w+\/content\/)(\d+)\//;
const withoutRevision = (text: string) => text.replace(MOODLE_REVISION, "$1");
const PREFIX = withoutRevision(`cardlab:${location.pathname.replace(/[^/]*$/, "")}:`);

export function keys(): string[] {
  const ours = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  return ours.map((name) => name.slice(PREFIX.length));
}

export function read(key: string): string | undefined {
  return localStorage.getItem(PREFIX + key) ?? undefined;
}

/** Throws if the storage is blocked or full. */
export function write(key: string, value: string | undefined): void {
  if (value === undefined) localStorage.removeItem(PREFIX + key);
  else localStorage.setItem(PREFIX + key, value);
}

export function onChangeInOtherTab(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}

/**
 * Release 1.0 stored work under each Moodle revision. This offers it to `take`, newest first, and
 * removes what was taken.
 */
export function upgrade(take: (key: string, value: string) => boolean): void {
  const revision = (name: string) => Number(MOODLE_REVISION.exec(name)?.[2] ?? -1);
  const names = Object.keys(localStorage).filter(
    (name) => !name.startsWith(PREFIX) && withoutRevision(name).startsWith(PREFIX),
  );
  for (const name of names.sort((one, other) => revision(other) - revision(one))) {
    const key = withoutRevision(name).slice(PREFIX.length);
    if (take(key, localStorage.getItem(name) ?? "")) localStorage.removeItem(name);
  }
}

/** Asks the browser not to clear the storage when it is short of room. It may say no. */
export function askToPersist(): void {
  navigator.storage?.persist?.().catch(() => false);
}
