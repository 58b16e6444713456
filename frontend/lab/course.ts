// The course, as staff/release/site.py wrote it into the page.

import { byId } from "../common/dom";

export type Texts = Record<string, string>;

export type Block =
  | { kind: "prose"; html: string }
  | { kind: "example"; code: string; output: string; explanation: string }
  | { kind: "activity"; code: string }
  | { kind: "play" }
  | { kind: "warm-up"; name: string }
  | { kind: "question"; number: string; heading: string; text: string };

export interface Page {
  name: string;
  title: string;
  files: string[];
  blocks: Block[];
}

export interface Play {
  title: string;
  about: string;
  start: string;
}

export interface Stage {
  name: string;
  parts: string[];
  due: string | null;
}

interface Course {
  stages: Stage[];
  due: string;
  points: Record<string, number>;
  testsPoints: number;
  package: string;
  play: Play | null;
  starters: Texts;
  given: Texts;
  pages: Page[];
  pyodide: string;
  release: string;
}

export const course: Course = JSON.parse(byId("course").textContent ?? "");

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
