// The pane with the student's files, and its Run and Check buttons.

import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { announce, ask, byId, el, fill, tell, warn } from "../common/dom";
import { course, fileName, type Page, type Texts } from "./course";
import { markLine, newState, scrollToMark, setText, underline } from "./editor";
import { watchResult } from "./freshness";
import * as panes from "./panes";
import { record } from "./progress";
import { call } from "./python";
import { addLine, addOwnTests, showReport, showRun, working } from "./results";
import { review } from "./review";
import type { Point } from "./stepper";
import * as store from "./store";
import type { Fault, Report } from "./types";

const view = new EditorView({ parent: byId("editor") });
const states = new Map<string, EditorState>(); // So that each file keeps its own undo.
const output = byId("output");
const KEYS = "Ctrl+Enter checks. Ctrl+F searches. To leave the editor, press Escape and then Tab.";
const KEPT = 'Your version stays in the list of files, under "Earlier versions".';
let [path, page, turn] = ["", course.pages[0] as Page, 0];

export function setUp(): void {
  byId<HTMLSelectElement>("file").onchange = (event) =>
    openFile((event.target as HTMLSelectElement).value);
  byId("run").onclick = run;
  byId("check").onclick = checkThisPart;
  byId("check-all").onclick = () => check([]);
  byId("new-file").onclick = addHelper;
  byId("restore").onclick = () => (store.canRemove(path) ? remove : restore)(path);
  panes.setUp(() => scrollToMark(view));
  byId("skip").onclick = (event) => {
    event.preventDefault();
    panes.showPane("code");
    view.focus();
  };
  store.onChange((key) => {
    if (key === path && !allFiles().includes(key)) openFile(page.files[0] ?? "try_it.py");
    else if (key === path) setText(view, store.get(key));
    listFiles();
  });
}

/** `keepsFile` is for a look back at an earlier lesson, in the middle of a part. */
export function turnTo(next: Page, keepsFile: boolean): void {
  if (path && (keepsFile || next === page || !next.files.length)) return;
  if (next.files.length) page = next;
  openFile(page.files[0] ?? "try_it.py");
  turn++;
  fill(output, el("p", "soft", KEYS));
}

function allFiles(): string[] {
  const backups = Object.keys(store.under("backups")).map((name) => `backups/${name}`);
  return [...Object.keys(store.work()), "try_it.py", ...Object.keys(course.given), ...backups];
}

function listFiles(): void {
  const groups = new Map<string, string[]>([["This lesson", page.files]]);
  for (const each of allFiles().filter((file) => !page.files.includes(file))) {
    const group =
      each in course.given
        ? "Given, to read"
        : store.isBackup(each)
          ? "Earlier versions"
          : "Your other files";
    groups.set(group, [...(groups.get(group) ?? []), each]);
  }
  const option = (value: string) =>
    el("option", { value, selected: value === path }, fileName(value));
  fill(
    byId("file"),
    ...[...groups].map(([label, files]) => el("optgroup", { label }, ...files.map(option))),
  );
}

function openFile(wanted: string): void {
  if (path) states.set(path, view.state);
  path = wanted;
  const options = {
    label: `Code of ${fileName(wanted)}`,
    onEdit: (text: string) => store.set(wanted, text),
    onRun: wanted === "try_it.py" ? run : checkThisPart,
    tabIndents: true,
    readOnly: wanted in course.given || store.isBackup(wanted),
  };
  view.setState(states.get(wanted) ?? newState(store.get(wanted), options));
  setText(view, store.get(wanted));
  byId("restore").textContent = store.canRemove(wanted) ? "Remove file" : "Start again";
  byId<HTMLButtonElement>("restore").disabled = wanted in course.given;
  listFiles();
}

/** Marks lines of these files, but never in other text, and never takes a file from under typing. */
function pointerFor(files: Texts): Point {
  let [openPath, openText] = [path, store.get(path)];
  return (file, line, isAskedFor) => {
    const found = allFiles().find((each) => fileName(each) === file) ?? "";
    const isSame = found in course.given || files[found] === store.get(found);
    const isUndisturbed = path === openPath && store.get(path) === openText;
    if (isSame && found !== path && (isAskedFor || isUndisturbed)) {
      openFile(found);
      [openPath, openText] = [path, store.get(path)];
    }
    markLine(view, isSame && found === path ? line : 0);
  };
}

/** In the open file, if that is still as it was checked. */
function underlineFaults(faults: Fault[], files: Texts): void {
  const isAsChecked = files[path] === store.get(path);
  underline(view, isAsChecked ? faults.filter(({ file }) => file === fileName(path)) : []);
}

const isUnchanged = (files: Texts) => () =>
  Object.entries(files).every(([name, text]) => store.get(name) === text);

function partOfFile(): string | undefined {
  return [fileName(path).replace(/^test_|\.py$/g, ""), page.name].find(
    (name) => name in course.points,
  );
}

function checkThisPart(): void {
  const part = partOfFile();
  check(part ? [part] : []);
}

async function check(parts: string[]): Promise<void> {
  if (byId("main").classList.contains("wide")) {
    // That page has no place for a result, so go back to the last one that has.
    location.hash = page.name;
    await new Promise((arrived) => addEventListener("hashchange", arrived, { once: true }));
  }
  const [files, mine] = [store.work(), ++turn];
  const point = pointerFor(files);
  panes.showPane("result");
  markLine(view, 0);
  await working(output, async () => {
    const report = await call("check", { files, parts });
    record(report, files);
    if (mine !== turn) return;
    showReport(output, report, files, point);
    underlineFaults(report.failure?.faults ?? [], files);
    watchResult(output, isUnchanged(files));
    output.scrollTop = 0;
    if (!parts.length)
      announce(`Total ${byId("total").textContent}. ${byId("announcer").textContent}`);
    if (report.failure && report.failure.check.status !== "todo") {
      const { failure } = await call("locate", {}).catch(() => report);
      if (failure && mine === turn) {
        addLine(output, failure, point);
        underlineFaults(failure.faults, files);
      }
    } else {
      const ownTests = await call("tests", {}).catch(() => null);
      if (ownTests && mine === turn) addOwnTests(output, ownTests);
      if (mine === turn && report.finished.length) await addReview(report, files, point, mine);
    }
  });
}

/** It is open at once, unless the next task is on the screen too. */
async function addReview(report: Report, files: Texts, point: Point, mine: number): Promise<void> {
  const ideas = await call("review", { files, parts: report.finished }).catch(() => []);
  if (ideas.length && mine === turn) {
    const shown = review(ideas, report.finished, point);
    shown.open = !report.failure;
    output.querySelector(".finished")?.prepend(shown);
  }
}

async function run(): Promise<void> {
  if (fileName(path).startsWith("test_")) return checkThisPart();
  const [name, source, mine] = [fileName(path), store.get(path), ++turn];
  const point = pointerFor({ [path]: source });
  panes.showPane("result");
  await working(output, async () => {
    const ran = await call("run", { files: store.work(), name, source });
    if (mine !== turn) return;
    showRun(output, ran);
    output.scrollTop = output.scrollHeight;
    point(name, ran.line);
  });
}

async function addHelper(): Promise<void> {
  const pattern = "[A-Za-z_][A-Za-z0-9_]{0,40}(\\.py)?";
  const input = el("input", { pattern, placeholder: "helpers.py", title: "Letters, digits and _" });
  const about = el("p", {}, `A part can then use it with "from ${course.package} import helpers".`);
  if (
    (await ask("New file", [el("label", {}, "Name ", input), about], "Create", "Cancel")) !==
    "Create"
  )
    return;
  const name = `${(input.value || "helpers").replace(/\.py$/, "")}.py`;
  const taken = allFiles().find((each) => fileName(each).toLowerCase() === name.toLowerCase());
  const wanted = taken ?? `${name.startsWith("test_") ? "my_tests" : course.package}/${name}`;
  if (taken) warn(`There is already a file called ${name}, so that one is open now.`);
  else store.set(wanted, "");
  openFile(wanted);
  view.focus();
}

async function restore(file: string): Promise<void> {
  const title = `Put the starter of ${fileName(file)} back?`;
  if ((await ask(title, [el("p", {}, KEPT)], "Cancel", "Start again")) === "Start again") {
    change(file, course.starters[file] ?? "");
  }
}

async function remove(file: string): Promise<void> {
  const about = store.isBackup(file)
    ? "You cannot get this earlier version back."
    : `Your other files can then no longer use it. ${store.wouldLose(file, "") ? KEPT : ""}`;
  const title = `Remove ${fileName(file)}?`;
  if ((await ask(title, [el("p", {}, about)], "Cancel", "Remove")) === "Remove") {
    change(file, undefined);
  }
}

function change(file: string, text: string | undefined): void {
  try {
    store.replace({ [file]: text });
    if (text === undefined) announce(`${fileName(file)} was removed.`);
  } catch (error) {
    tell(`${fileName(file)} is as it was`, (error as Error).message);
  }
}
