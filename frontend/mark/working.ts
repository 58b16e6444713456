// A value as this marker knows it: what was there when they opened it, or their own since.

import { store } from "./server";
import type { Cell, Side } from "./types";

/** Another marker's later value is never replaced unseen, however often the view is fetched. */
export class Working<Value> {
  cell: Cell<Value>;
  value: Value | null;
  private seen: string[];

  constructor(cell: Cell<Value>, combine: (values: Value[]) => Value | null) {
    this.cell = cell;
    this.seen = cell.seen;
    this.value = combine(cell.sides.flatMap((side) => (side.value === null ? [] : [side.value])));
    this.update(cell);
  }

  update(cell: Cell<Value>): void {
    this.cell = cell;
    const mine = this.mine();
    if (mine) [this.seen, this.value] = [[mine.id], mine.value];
  }

  mine(): Side<Value> | undefined {
    return this.cell.sides.find((side) => side.isMine);
  }

  /** Other markers' values that saving this one would leave standing. */
  others(): Side<Value>[] {
    return this.cell.sides.filter((side) => !this.seen.includes(side.id) && side.value !== null);
  }

  save(value: Value | null): Promise<unknown> {
    return store({ ...this.cell, seen: this.seen }, value);
  }
}
