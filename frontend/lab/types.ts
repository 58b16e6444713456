// What autograder/student/browser/api.py takes and gives.

import type { Texts } from "./course";

export interface Check {
  title: string;
  status: string;
  message: string;
  printed: string;
  edge: string;
  where: { file: string; line: number } | null;
  where_text: string;
  trace: { file: string; line: number }[];
  lesson: { file: string; section: string } | null;
}

/** Each node's item and the variables that point to it. Null marks words that are no node. */
export type Chain = [string, string | null][];

export interface Step {
  number: number;
  file: string;
  line: number;
  code: string;
  call: string;
  state: Record<string, string | Chain>;
  changed: string[];
  returned: string;
  raised: string;
}

export interface Fault {
  file: string;
  line: number;
  text: string;
}

export interface Run {
  steps: Step[];
  ending: string;
}

export interface Failure extends Run {
  part: string;
  check: Check;
  heading: string;
  sequence: string[];
  calls: string[];
  faults: Fault[];
  advice: string;
  hints: string[];
  hintsAreFor: string;
  plan: [letter: string, text: string][];
}

interface Scored {
  score: number;
  max_score: number;
}

export interface Marks {
  result: Scored & { notes: string[]; parts: (Scored & { name: string; checks: Check[] })[] };
  standings: Record<string, [share: number, words: string, colour: string]>;
  totals: [label: string, score: number, most: number][];
}

export interface Report extends Marks {
  uses: Record<string, string[]>;
  statusWords: Texts;
  failure: Failure | null;
  achievement: string;
  finished: string[];
}

export interface Advice {
  file: string;
  line: number;
  quote: string;
  text: string;
  before: string;
  after: string;
}

export interface Question extends Run {
  file: string;
  listing: string;
  lead: string;
  code: string;
  notes: string[];
  text: string;
  choices: string[];
  right: number;
  feedback: string[];
  line: number;
  isOfAChange: boolean;
}

export interface OwnTests {
  heading: string;
  paragraphs: string[];
}

export interface Ran {
  printed: string;
  error: string;
  line: number;
}

type Point = [x: number, y: number];
type Frame = [left: number, top: number, width: number, height: number];

export type Shape =
  | { kind: "box"; frame: Frame; fill: string; outline: string; radius: number }
  | { kind: "line"; points: Point[]; colour: string }
  | { kind: "grid"; frame: Frame; rows: string[][] }
  | {
      kind: "text";
      text: string;
      at: Point;
      align: CanvasTextAlign;
      colour: string;
      size: number;
      isUpright: boolean;
    };

export interface Picture {
  width: number;
  height: number;
  shapes: Shape[];
}

export interface Shown {
  text: string;
  picture: Picture | null;
}

export interface Turn extends Shown {
  moves: string[];
}

export interface SavedResult {
  code: string;
  text: string;
  picture: string;
  of?: number; // The checksum of the code that gave it.
}

type Work = { files: Texts };
export type HandIn = Work & { others: Texts; answers: Texts; results: Record<string, SavedResult> };

export interface Actions {
  check: [Work & { parts: string[] }, Report];
  locate: [object, Report];
  tests: [object, OwnTests];
  warmUp: [{ name: string; source: string }, Report];
  run: [Work & { name: string; source: string }, Ran];
  order: [Work & { part: string; letters: string }, { isRight: boolean; text: string }];
  review: [Work & { parts: string[] }, Advice[]];
  quiz: [Work & { part: string; number: number }, Question[]];
  play: [Work & { seed: number; moves: string[] }, Turn];
  activity: [Work & { code: string }, Shown];
  zip: [HandIn, string];
  report: [HandIn, Marks & { remarks: string[]; warnings: string[] }];
  open: [Work, Work & { answers: Texts; results: SavedResult[]; notes: string[] }];
}

export type FromWorker =
  | { kind: "loading"; step: number; text: string }
  | { kind: "ready" | "alive" }
  | { kind: "answer"; json: string; memory: number }
  | { kind: "broken"; text: string };
