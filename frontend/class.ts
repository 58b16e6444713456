// The class page's table: searching, and sorting in an order that a reload keeps.

const table = document.getElementById("students") as HTMLTableElement;
const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
const body = table.tBodies[0] as HTMLTableSectionElement;
const search = document.getElementById("search") as HTMLInputElement;
const KEY = `cardlab:sort:${location.pathname}`;

function sort(column: number, direction: number): void {
  const header = headers[column];
  if (!header) return;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const text = (row: HTMLTableRowElement) => row.cells[column]?.textContent?.trim() ?? "";
  // Unmarked answers and errors come first, as they are what is left to do.
  const number = (row: HTMLTableRowElement) => {
    const value = Number.parseFloat(text(row).replace("−", "-") || "0");
    return Number.isNaN(value) ? -1e9 : value;
  };
  const rows = [...body.rows].sort((one, other) =>
    header.classList.contains("number")
      ? direction * (number(one) - number(other))
      : direction * text(one).localeCompare(text(other), undefined, { numeric: true }),
  );
  body.append(...rows);
}

function remembered(order?: string): string {
  try {
    if (order) localStorage.setItem(KEY, order);
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return order ?? ""; // Storage is blocked, so the order lasts until the next reload.
  }
}

function apply(order: string): void {
  const [column, direction] = order.split(",").map(Number);
  if (direction) sort(column ?? 0, direction);
}

headers.forEach((header, column) => {
  header.querySelector("button")?.addEventListener("click", () => {
    apply(remembered(`${column},${header.getAttribute("aria-sort") === "ascending" ? -1 : 1}`));
  });
});
apply(remembered());

// On a narrow screen the table scrolls in a box, whose top may itself be scrolled out of sight.
addEventListener("scroll", () => {
  const box = table.parentElement as HTMLElement;
  const isScroller = getComputedStyle(box).overflowY !== "visible";
  const hidden = isScroller ? Math.max(-box.getBoundingClientRect().top, 0) : 0;
  table.tHead?.style.setProperty("top", `${hidden}px`);
});

// Unicode does not split Ł or Ø into a letter and an accent, but sorting knows what they are.
const collator = new Intl.Collator("en", { sensitivity: "base" });
const SPELLINGS = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const spelt = new Map([
  ["ı", "i"],
  ["þ", "th"],
]);

function plainLetter(letter: string): string {
  if (!spelt.has(letter)) {
    spelt.set(letter, SPELLINGS.find((each) => collator.compare(each, letter) === 0) ?? letter);
  }
  return spelt.get(letter) ?? letter;
}

function plain(text: string): string {
  const letters = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return letters.replace(/[^ -~]/gu, plainLetter);
}

function filter(): void {
  const words = plain(search.value).split(/\s+/);
  for (const row of body.rows) {
    const name = plain(row.cells[0]?.textContent ?? "");
    row.hidden = !words.every((word) => name.includes(word));
  }
  const shown = [...body.rows].filter((row) => !row.hidden).length;
  const found = document.getElementById("found") as HTMLElement;
  found.textContent = search.value ? `${shown} of ${body.rows.length}` : "";
}

search.addEventListener("input", () => {
  history.replaceState({ search: search.value }, ""); // So that it is still there after Back.
  filter();
});
addEventListener("pageshow", () => {
  search.value = history.state?.search ?? search.value;
  filter();
});

export {};
