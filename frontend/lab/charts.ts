// The experiment's charts. They are drawn on a canvas, so that they can be handed in as pictures.

import type { Chart, Face, Rate } from "./types";

type Pen = CanvasRenderingContext2D;
type Frame = [left: number, top: number, width: number, height: number];

export const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
export const SUITS = [..."♠♥♦♣"].map((suit) => `${suit}\ufe0e`);
const WIDTH = 840;
const INK = "#1b2430";
const SUIT_COLOURS = ["#111111", "#c1121f", "#1d4ed8", "#166534"];
// Told apart by shape as well as by colour.
const SERIES: Record<string, [string, string]> = {
  none: ["#666666", "■"],
  simple: ["#d55e00", "●"],
  "fisher-yates": ["#0072b2", "◆"],
  riffle: ["#009e73", "▲"],
};

export function draw(chart: Chart): HTMLCanvasElement {
  if (chart.kind === "decks") return decks(chart.labels, chart.decks);
  if (chart.kind === "return") return journey(chart.orders);
  if (chart.kind === "landings") return landings(chart.maps);
  return chart.kind === "riffles" ? riffles(chart.distances) : outcomes(chart.rows);
}

function sheet(height: number): Pen {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const pen = canvas.getContext("2d") as Pen;
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, WIDTH, height);
  pen.textBaseline = "middle";
  return pen;
}

function write(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  align: CanvasTextAlign = "center",
  colour = INK,
  size = 13,
) {
  Object.assign(pen, { fillStyle: colour, textAlign: align, font: `${size}px sans-serif` });
  pen.fillText(text, x, y);
}

function line(pen: Pen, colour: string, ...points: [number, number][]): void {
  pen.strokeStyle = colour;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function decks(labels: string[], orders: Face[][]): HTMLCanvasElement {
  const [shown, most] = [orders.slice(0, 12), 104];
  const band = 24 * Math.ceil(Math.min(orders[0]?.length ?? 1, most) / 26) + 14;
  const pen = sheet(band * shown.length + 14);
  shown.forEach((deck, row) => {
    write(pen, labels[row] ?? "", 12, 25 + band * row, "left");
    deck.slice(0, most).forEach(([rank, suit], at) => {
      const [x, y] = [76 + 29 * (at % 26), 14 + band * row + 24 * Math.floor(at / 26)];
      pen.fillStyle = `${SUIT_COLOURS[suit] ?? "#888888"}22`;
      pen.fillRect(x, y, 27, 22);
      write(
        pen,
        `${RANKS[rank - 1] ?? "?"}${SUITS[suit] ?? ""}`,
        x + 13.5,
        y + 12,
        "center",
        SUIT_COLOURS[suit],
        12,
      );
    });
  });
  return pen.canvas;
}

function grid(pen: Pen, [left, top, width, height]: Frame, rows: string[][], across: string): void {
  rows.forEach((row, y) => {
    row.forEach((colour, x) => {
      const [wide, high] = [width / row.length, height / rows.length];
      pen.fillStyle = colour;
      pen.fillRect(
        Math.floor(left + x * wide),
        Math.floor(top + y * high),
        Math.ceil(wide),
        Math.ceil(high),
      );
    });
  });
  pen.strokeStyle = "#999999";
  pen.strokeRect(left, top, width, height);
  write(pen, across, left + width / 2, top + height + 16);
}

function upright(pen: Pen, text: string, y: number): void {
  pen.save();
  pen.translate(16, y);
  pen.rotate(-Math.PI / 2);
  write(pen, text, 0, 0);
  pen.restore();
}

function journey(orders: number[][]): HTMLCanvasElement {
  const [pen, size] = [sheet(390), orders[0]?.length ?? 1];
  const shade = (began = 0) =>
    `hsl(${270 - (215 * began) / size} 65% ${25 + (40 * began) / size}%)`;
  const rows = (orders[0] ?? []).map((_, place) => orders.map((order) => shade(order[place])));
  write(pen, "Dark cards began at the top, and light ones at the bottom", WIDTH / 2, 18);
  grid(pen, [34, 36, WIDTH - 54, 320], rows, `simple shuffles, from 0 to ${orders.length - 1}`);
  upright(pen, "place in the deck, top first", 196);
  return pen.canvas;
}

function landings(maps: [string, number[][]][]): HTMLCanvasElement {
  const side = Math.min(260, (WIDTH - 40) / maps.length - 14);
  const pen = sheet(side + 92);
  maps.forEach(([title, shares], number) => {
    const left = 34 + number * (side + 14);
    const shade = (share: number) =>
      `hsl(215 75% ${98 - 70 * Math.min((share * shares.length) / 4, 1)}%)`;
    write(pen, title, left + side / 2, 18);
    grid(
      pen,
      [left, 34, side, side],
      shares.map((row) => row.map(shade)),
      "ends at",
    );
  });
  upright(pen, "starts at, top first", 34 + side / 2);
  write(
    pen,
    "White never happens. The darkest is four times the fair chance, or more.",
    34,
    side + 76,
    "left",
  );
  return pen.canvas;
}

/** Draws the axes, and gives the place on the canvas of any point. */
function axes(
  pen: Pen,
  [left, top, width, height]: Frame,
  xs: number[],
  most: number,
  unit: string,
) {
  const [first, last] = [Math.min(...xs) - 0.6, Math.max(...xs) + 0.6];
  const at = (x: number, y: number): [number, number] => [
    left + (width * (x - first)) / (last - first),
    top + height * (1 - y / most),
  ];
  for (const y of [0, 1, 2, 3, 4].map((quarter) => (quarter * most) / 4)) {
    line(pen, y ? "#e3e3e3" : "#888888", at(first, y), at(last, y));
    write(pen, `${y}${unit}`, left - 6, at(first, y)[1], "right");
  }
  for (const x of xs) write(pen, String(x), at(x, 0)[0], top + height + 14);
  return at;
}

function riffles(distances: number[]): HTMLCanvasElement {
  const [pen, [colour, marker] = ["", ""]] = [sheet(300), SERIES.riffle];
  const at = axes(
    pen,
    [70, 20, WIDTH - 100, 230],
    distances.map((_, number) => number + 1),
    1,
    "",
  );
  const points = distances.map((distance, number) => at(number + 1, distance));
  line(pen, colour, ...points);
  for (const [x, y] of points) write(pen, marker, x, y, "center", colour);
  upright(pen, "distance from fair (0 = fair)", 135);
  write(pen, "riffles", WIDTH / 2, 286);
  return pen.canvas;
}

function outcomes(rows: [string, number, Rate[]][]): HTMLCanvasElement {
  const [pen, names] = [sheet(360), [...new Set(rows.map(([name]) => name))]];
  ["Player wins", "Dealer wins", "Ties"].forEach((title, panel) => {
    const left = 70 + 262 * panel;
    const most = 20 * Math.ceil(5 * Math.max(0.01, ...rows.map((row) => row[2][panel]?.[2] ?? 0)));
    const at = axes(pen, [left, 36, 212, 250], [...new Set(rows.map((row) => row[1]))], most, "%");
    write(pen, title, left + 106, 16, "center", INK, 15);
    for (const [name, times, rates] of rows) {
      const [[colour, marker] = ["", ""], [rate, low, high] = [0, 0, 0]] = [
        SERIES[name],
        rates[panel],
      ];
      const x = times + 0.16 * (names.indexOf(name) - (names.length - 1) / 2);
      line(pen, colour, at(x, 100 * low), at(x, 100 * high));
      write(pen, marker, ...at(x, 100 * rate), "center", colour, 10);
    }
  });
  upright(pen, "share of sessions, with 95% interval", 160);
  write(pen, "shuffles before each game", WIDTH / 2, 320);
  names.forEach((name, number) => {
    write(
      pen,
      `${SERIES[name]?.[1]} ${name}`,
      240 + 120 * number,
      344,
      "center",
      SERIES[name]?.[0],
    );
  });
  return pen.canvas;
}
