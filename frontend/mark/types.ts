// What autograder/staff/marking/views.py sends.

export type Key = [kind: string, student: string, subject: string];

export interface Cell<Value = unknown> {
  key: Key;
  label: string;
  basis: string;
  seen: string[];
  value: Value | null;
  isClash: boolean;
  isOutdated: boolean;
  history: { who: string; at: string; value: Value | null; isCurrent: boolean }[];
}

export interface Answer {
  items: string[];
  points: number | null;
  comment: string;
}

export interface Item {
  id: string;
  text: string;
  points: number;
  cell: Cell<{ text: string; points: number }>;
}

export interface Person {
  student: string;
  name: string;
  alias: string;
}

export interface Common extends Person {
  at: number;
  size: number;
  left: Record<string, number>;
  documents: string[];
  outdated: string[];
  doubts: { text: string; cell: Cell; values: [sheet: number, page: number] | null }[];
}

export interface AnswerView extends Common {
  question: { title: string; text: string; model_answer: string; points: number };
  answer: string;
  loose: string;
  evidence: { code: string; outputs: [kind: string, content: string][] }[];
  cell: Cell<Answer>;
  mark: number | null;
  typed: number | null;
  rubric: Item[];
}

export interface Part {
  name: string;
  score: number;
  most: number;
  cell: Cell<{ score: number; reason: string }>;
  failed: {
    title: string;
    message: string;
    advice: string;
    where: { file: string; line: number } | null;
  }[];
}

export interface CodeView extends Common {
  flags: Cell<{ note: string }>[];
  override: number | null;
  whyNoCode: string;
  parts: Part[];
  files: { module: string; name: string; basis: string; lines: [kind: string, text: string][][] }[];
  comments: Cell<{ file: string; line: number; code: string; text: string }>[];
}
