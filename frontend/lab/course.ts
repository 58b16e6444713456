// The course, as staff/release/site.py wrote it into the page.

import { byId } from "../common/dom";

export type Texts = Record<string, string>;

export type Block =
  | { kind: "prose"; html: string }
  | { kind: "example"; code: string; output: string; explanation: string }
  | { kind: "activity"; code: string }
  | { kind: "warm-up"; name: string }
  | { kind: "question"; number: string; heading: string; text: string };

export interface Page {
  name: string;
  title: string;
  files: string[];
  blocks: Block[];
}

interface Course {
  due: string;
  points: Record<string, number>;
  testsPoints: number;
  canPlay: boolean;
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
