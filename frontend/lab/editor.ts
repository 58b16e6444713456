// CodeMirror, set up for Python.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import {
  Annotation,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--purple)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: tags.number, color: "var(--red)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.className],
    color: "var(--accent)",
  },
]);

const notTyped = Annotation.define<boolean>();
const marking = StateEffect.define<number | null>();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const from = change.effects.find((effect) => effect.is(marking))?.value;
    if (typeof from === "number")
      return Decoration.set(Decoration.line({ class: "marked" }).range(from));
    return from === null || change.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

const underlining = StateEffect.define<DecorationSet>();
/** An underline follows its line as other lines are edited, and goes when its own line is. */
const underlines = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const fresh = change.effects.find((effect) => effect.is(underlining));
    if (fresh) return fresh.value;
    const filter = (from: number, to: number) => !change.changes.touchesRange(from, to);
    return marks.update({ filter }).map(change.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

interface Options {
  label: string;
  onEdit?: (text: string) => void;
  onRun: () => void;
  /** In a lesson, Tab moves on to the next control. */
  tabIndents?: boolean;
  readOnly?: boolean;
}

export function newState(doc: string, options: Options): EditorState {
  const run = () => {
    options.onRun();
    return true;
  };
  const keys = [{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, ...searchKeymap];
  const extensions: Extension = [
    [lineNumbers(), history(), search({ top: true }), bracketMatching(), EditorView.lineWrapping],
    [
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      syntaxHighlighting(colours),
      markedLine,
      underlines,
    ],
    keymap.of(options.tabIndents ? [...keys, indentWithTab] : keys),
    EditorState.readOnly.of(options.readOnly ?? false),
    EditorView.contentAttributes.of({ "aria-label": options.label }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged && !update.transactions.some((each) => each.annotation(notTyped))) {
        options.onEdit?.(update.state.doc.toString());
      }
    }),
  ];
  return EditorState.create({ doc, extensions });
}

export function newEditor(doc: string, options: Options): EditorView {
  return new EditorView({ state: newState(doc, options) });
}

export function setText(view: EditorView, insert: string): void {
  if (view.state.doc.toString() !== insert) {
    const changes = { from: 0, to: view.state.doc.length, insert };
    view.dispatch({ changes, annotations: notTyped.of(true) });
  }
}

/** Line 0 clears the mark. */
export function markLine(view: EditorView, line: number): void {
  if (line < 1 || line > view.state.doc.lines) {
    view.dispatch({ effects: marking.of(null) });
    return;
  }
  const { from } = view.state.doc.line(line);
  const isInALesson = view.dom.closest("#lesson");
  const scroll = isInALesson ? [] : [EditorView.scrollIntoView(from, { y: "center" })];
  view.dispatch({ effects: [marking.of(from), ...scroll] });
}

export function underline(view: EditorView, faults: { line: number; text: string }[]): void {
  const marks = faults.flatMap(({ line, text }) => {
    if (line > view.state.doc.lines) return [];
    const { from, to, text: code } = view.state.doc.line(line);
    const mark = Decoration.mark({ class: "fault", attributes: { title: text } });
    return code.trim() ? [mark.range(from + code.search(/\S/), to)] : [];
  });
  view.dispatch({ effects: underlining.of(Decoration.set(marks, true)) });
}

/** An editor that was hidden could not scroll when its line was marked. */
export function scrollToMark(view: EditorView): void {
  const mark = view.state.field(markedLine).iter();
  if (mark.value) view.dispatch({ effects: EditorView.scrollIntoView(mark.from, { y: "center" }) });
}
