// The assignment's game, on the student's own code.

import { announce, button, el, fill } from "../common/dom";
import type { Play } from "./course";
import { asPng } from "./drawing";
import { call } from "./python";
import * as store from "./store";
import type { Turn } from "./types";

const SHARPNESS = 2;

export function play(settings: Play): HTMLElement {
  return el("div", {}, el("h1", {}, settings.title), el("p", {}, settings.about), game(settings));
}

export function game({ start }: Play): HTMLElement {
  let seed = 0;
  const [table, choices] = [el("div", "result"), el("span", "actions")];
  const show = async (moves: string[]) => {
    for (const each of choices.querySelectorAll("button")) each.disabled = true;
    try {
      const turn = await call("play", { files: store.work(), seed, moves });
      const buttons = turn.moves.map((move) =>
        button(move.charAt(0).toUpperCase() + move.slice(1), () => show([...moves, move])),
      );
      fill(table, shown(turn));
      fill(choices, ...buttons);
      announce(turn.text);
      (buttons[0] ?? begin).focus();
    } catch (error) {
      fill(table, el("p", "red", (error as Error).message));
      announce((error as Error).message);
    }
  };
  const newRound = () => {
    seed = seed ? seed + 1 : Math.ceil(Math.random() * 1e6);
    show([]);
  };
  const begin = button(start, newRound, "primary");
  const controls = el("p", "actions", begin, choices);
  return el("div", {}, controls, table);
}

function shown({ text, picture }: Turn): HTMLElement {
  if (!picture) return el("pre", {}, text);
  const src = `data:image/png;base64,${asPng(picture, SHARPNESS)}`;
  return el("img", { src, alt: text, width: picture.width });
}
