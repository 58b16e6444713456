// What a narrow screen shows: one pane at a time, and on a phone a menu that folds away.

import { byId } from "../common/dom";

type Pane = "lesson" | "code" | "result";
const PANES: Pane[] = ["lesson", "code", "result"];
let onShowingCode = () => {};

export function setUp(whenCodeIsShown: () => void): void {
  onShowingCode = whenCodeIsShown;
  for (const pane of PANES) byId(`show-${pane}`).onclick = () => showPane(pane);
  byId("menu").onclick = () => showMenu(byId("menu").ariaExpanded !== "true");
  byId("pages").addEventListener("click", () => showMenu(false));
  byId("open").addEventListener("change", () => showMenu(false));
}

/** Only a phone has a pane for the result. Elsewhere the result is under the code. */
export function showPane(wanted: Pane): void {
  const hasResultPane = getComputedStyle(byId("show-result")).display !== "none";
  const pane = wanted === "result" && !hasResultPane ? "code" : wanted;
  const wasHidden = !byId("editor").offsetParent;
  byId("main").dataset.shown = pane;
  for (const each of PANES) byId(`show-${each}`).ariaPressed = String(each === pane);
  showMenu(false);
  if (pane === "code" && wasHidden) onShowingCode();
}

function showMenu(isOpen: boolean): void {
  byId("menu").ariaExpanded = String(isOpen);
  document.body.classList.toggle("menu-open", isOpen);
}
