// Starts the page, and shows the view that the address names.

import "./lab.css";
import "./narrow.css";
import { byId, fill } from "../common/dom";
import { course, type Page } from "./course";
import * as download from "./download";
import { lesson } from "./lesson";
import { openFiles } from "./open";
import { showPane } from "./panes";
import { play } from "./play";
import { showProgress } from "./progress";
import * as python from "./python";
import * as store from "./store";
import * as workbench from "./workbench";

const views = new Map<string, HTMLElement>();
const readTo = new Map<Element, number>();

function route(): void {
  const [wanted, section] = (location.hash.slice(1) || store.get("page")).split("/");
  const page = course.pages.find((each) => each.name === wanted) ?? (course.pages[0] as Page);
  const name = wanted === "play" && course.play ? "play" : page.name;
  const view =
    views.get(name) ?? (name === "play" && course.play ? play(course.play) : lesson(page));
  const isWide = name === "play" || !page.files.length;
  const [isAnother, leaving] = [!view.isConnected, byId("lesson").firstElementChild];
  if (isAnother) {
    if (leaving) readTo.set(leaving, byId("lesson").scrollTop);
    views.set(name, view);
    fill(byId("lesson"), view);
    showPane("lesson");
  }
  byId("main").classList.toggle("wide", isWide);
  if (isAnother) byId("lesson").scrollTop = readTo.get(view) ?? 0;
  workbench.turnTo(page, isWide || Boolean(section));
  showProgress(name);
  if (name !== (store.get("page") || "start")) store.set("page", name);
  if (section) {
    const heading = [...view.querySelectorAll("h2")].find(
      (h) => encodeURIComponent(h.textContent ?? "") === section,
    );
    showPane("lesson");
    heading?.setAttribute("tabindex", "-1");
    heading?.focus();
    heading?.scrollIntoView();
    history.replaceState(null, "", `#${name}/`); // So that the same link works again.
  }
}

function setTheme(theme: string): void {
  if (theme) document.documentElement.dataset.theme = theme;
}

store.open();
workbench.setUp();
setTheme(store.get("theme"));
byId("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  store.set("theme", (store.get("theme") || system) === "dark" ? "light" : "dark");
  setTheme(store.get("theme"));
};
byId("stop").onclick = () => python.stop();
download.setUp();
const chooser = byId<HTMLInputElement>("open");
chooser.onchange = async () => {
  if (chooser.files?.length) await openFiles([...chooser.files]);
  chooser.value = "";
};
byId("reminder").textContent = [
  course.due,
  course.testsPoints &&
    `Your tests are marked only in grading, for ${course.testsPoints} more points.`,
  "Your work is saved only in this browser, which can lose it. A download is your only real copy.",
]
  .filter(Boolean)
  .join(" ");
store.onChange((key) => key.startsWith("progress/") && showProgress());
store.onEdit(() => showProgress());
addEventListener("hashchange", route);
route();
python.start();
