// A hand of blackjack, on the student's own Card, get_score and shuffle_deck.

import { announce, button, el, fill } from "../common/dom";
import { RANKS, SUITS } from "./charts";
import { call } from "./python";
import * as store from "./store";
import type { Hand } from "./types";

export function play(): HTMLElement {
  let [seed, moves] = [0, [] as string[]];
  const table = el("div", "result");
  const show = async () => {
    try {
      const { house, you, ending } = await call("play", { files: store.work(), seed, moves });
      fill(
        table,
        el(
          "div",
          "felt",
          ...hand("House", house),
          ...hand("You", you),
          ending && el("h2", {}, ending),
        ),
      );
      announce(`House: ${spoken(house)}. You: ${spoken(you)}. ${ending}`);
      hit.disabled = stand.disabled = Boolean(ending);
      (ending ? deal : hit).focus();
    } catch (error) {
      fill(table, el("p", "red", (error as Error).message));
      announce((error as Error).message);
    }
  };
  const move = (name: string) => () => {
    moves = [...moves, name];
    show();
  };
  const [hit, stand] = [button("Hit", move("hit")), button("Stand", move("stand"))];
  const newHand = () => {
    [seed, moves] = [Math.floor(Math.random() * 1e6), []];
    show();
  };
  const deal = button("Deal", newHand, "primary");
  hit.disabled = stand.disabled = true;
  const about =
    "This game runs on your own code. Hit takes another card, and Stand ends your turn. " +
    "Get a higher score than the house, without going over the target.";
  return el(
    "div",
    {},
    el("h1", {}, "Play a hand"),
    el("p", {}, about),
    el("div", "actions", deal, hit, stand),
    table,
  );
}

function spoken({ cards, score }: Hand): string {
  return `${cards.map((card) => card?.[0] ?? "a face-down card").join(", ")}, which scores ${score}`;
}

function hand(who: string, { cards, score }: Hand): HTMLElement[] {
  const drawn = cards.map((card) => {
    if (!card)
      return el("div", { className: "card down", role: "img", ariaLabel: "A face-down card" });
    const [name, [rank, suit]] = card;
    const about = {
      className: suit === 1 || suit === 2 ? "card hearts" : "card",
      role: "img",
      ariaLabel: name,
    };
    return el(
      "div",
      about,
      el("span", {}, RANKS[rank - 1] ?? "?"),
      el("span", {}, SUITS[suit] ?? "?"),
    );
  });
  return [el("h2", {}, `${who}: ${score}`), el("div", "hand", ...drawn)];
}
