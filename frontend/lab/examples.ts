// An editor for a lesson's example or an experiment's call, which keeps the student's edits.

import type { EditorView } from "@codemirror/view";
import { button, tell } from "../common/dom";
import { newEditor, setText } from "./editor";
import { checksum } from "./freshness";
import * as store from "./store";

interface Example {
  view: EditorView;
  putBack: HTMLButtonElement;
}

const uses = new Map<string, number>();

/** The key comes from the code and not from its place or page, which a new release may change. */
function keyFor(page: string, original: string): string {
  const sum = (checksum(original) >>> 0).toString(36);
  const name = `${page}-${sum}`;
  const number = (uses.get(name) ?? 0) + 1;
  uses.set(name, number);
  const edited = Object.keys(store.under("examples"));
  const [here, ending] = [`${name}-${number}.py`, `-${sum}-${number}.py`];
  const moved = edited.includes(here) ? undefined : edited.find((each) => each.endsWith(ending));
  return `examples/${moved ?? here}`;
}

/** `unedited` gives the text to show while there is no edit. */
export function editableExample(
  page: string,
  original: string,
  options: { label: string; onRun: () => void },
  unedited = () => original,
): Example {
  const key = keyFor(page, original);
  const text = () => (store.has(key) ? store.get(key) : unedited());
  const onEdit = (edited: string) => {
    store.set(key, edited === unedited() ? undefined : edited);
    putBack.hidden = edited === original;
  };
  const show = () => {
    setText(view, text());
    putBack.hidden = text() === original;
  };
  const view = newEditor(text(), { ...options, onEdit });
  const putBack = button("Put the original back", () => {
    try {
      store.replace({ [key]: unedited() === original ? undefined : original });
    } catch (error) {
      tell("The example was not put back", (error as Error).message);
    }
  });
  store.onChange((changed) => (changed === key || changed.startsWith("results/")) && show());
  show();
  return { view, putBack };
}
