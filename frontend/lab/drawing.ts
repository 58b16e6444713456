// Draws an activity's picture on a canvas, so that it can be saved and handed in as a PNG.

import type { Picture, Shape } from "./types";

type Pen = CanvasRenderingContext2D;

/** In base64. */
export function asPng({ width, height, shapes }: Picture, scale = 1): string {
  const size = { width: width * scale, height: height * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d") as Pen;
  pen.scale(scale, scale);
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, width, height);
  pen.textBaseline = "middle";
  for (const shape of shapes) {
    pen.save();
    pen.beginPath();
    draw(pen, shape);
    pen.restore();
  }
  return canvas.toDataURL().split(",")[1] ?? "";
}

function draw(pen: Pen, shape: Shape): void {
  if (shape.kind === "box") {
    pen.roundRect(...shape.frame, shape.radius);
    Object.assign(pen, { fillStyle: shape.fill, strokeStyle: shape.outline });
    if (shape.fill) pen.fill();
    if (shape.outline) pen.stroke();
  } else if (shape.kind === "line") {
    for (const [x, y] of shape.points) pen.lineTo(x, y);
    pen.strokeStyle = shape.colour;
    pen.stroke();
  } else if (shape.kind === "text") {
    pen.translate(...shape.at);
    if (shape.isUpright) pen.rotate(-Math.PI / 2);
    const font = `${shape.size}px sans-serif`;
    Object.assign(pen, { fillStyle: shape.colour, textAlign: shape.align, font });
    // The selector keeps a symbol from being drawn as an emoji, in colours of its own.
    pen.fillText(shape.text.replace(/[\u2600-\u26ff]/g, "$&\ufe0e"), 0, 0);
  } else {
    const [left, top, width, height] = shape.frame;
    shape.rows.forEach((row, y) => {
      const [wide, high] = [width / row.length, height / shape.rows.length];
      row.forEach((colour, x) => {
        pen.fillStyle = colour;
        const corner = [Math.floor(left + x * wide), Math.floor(top + y * high)] as const;
        pen.fillRect(...corner, Math.ceil(wide), Math.ceil(high));
      });
    });
  }
}
