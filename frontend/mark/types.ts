// What autograder/staff/marking_page/ sends.

export type Key = [kind: string, student: string, subject: string];

/** One marker's current value. Markers who did not see each other leave several. */
export interface Side<Value> {
  id: string;
  who: string;
  value: Value | null;
  text: string;
  isMine: boolean;
  isOutdated: boolean;
}

export interface Cell<Value = unknown> {
  key: Key;
  basis: string;
  seen: string[];
  sides: Side<Value>[];
  history: { who: string; at: string; text: string }[];
}

export interface Answer {
  items: string[];
  points: number | null;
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
}

export interface Choice {
  name: string;
  digit: number;
  detail: string;
  isForOne: boolean;
}

export interface Hold extends Person {
  id: string;
  kind: string;
  text: string;
  total: string;
  topic: string;
  choices: Choice[];
}

export interface Overview {
  size: number;
  left: Record<string, number>;
}

export interface HeldView extends Overview {
  kinds: { title: string; step: string; holds: Hold[] }[];
  settled: { name: string; text: string; cell: Pick<Cell, "key" | "seen" | "basis"> }[];
}

export interface Common extends Overview {
  student: string;
  at: number;
  documents: string[];
  holds: Hold[];
  alsoOpenBy: string | null;
  isNoneLeft: boolean;
}

export interface AnswerView extends Common {
  question: { title: string; text: string; model_answer: string; points: number };
  answer: string;
  loose: string;
  evidence: { code: string; outputs: [kind: string, content: string][] }[];
  cell: Cell<Answer>;
  comment: Cell<string>;
  mark: number | null;
  rubric: Item[];
}

export interface Part {
  name: string;
  score: number;
  most: number;
  cell: Cell<{ score: number; reason: string }>;
  patch: string;
  earnsCredit: boolean;
  review: { file: string; line: number; text: string }[];
  failed: {
    title: string;
    message: string;
    advice: string;
    where: { file: string; line: number } | null;
  }[];
}

export interface CodeView extends Common {
  flags: (Cell<boolean> & { text: string })[];
  override: number | null;
  whyNoCode: string;
  parts: Part[];
  files: { module: string; name: string; basis: string; lines: [kind: string, text: string][][] }[];
  comments: Cell<{ file: string; line: number; code: string; text: string }>[];
}

/** Runs a change, and then shows the result. `reopens` also takes in what others have done. */
export type Act = (change: () => Promise<unknown>, reopens?: boolean) => void;
