import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { WrittenWindow } from './window.ts';

function parseLine(line: string): WrittenWindow[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // A killed command may leave half a line. Its window is written again.
    return [];
  }
}

/** The windows of one recording, a line for each as soon as it is written, so that an interruption loses none. */
export class Journal {
  readonly #earlier: Map<number, WrittenWindow[]>;

  constructor(private readonly path: string) {
    const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
    this.#earlier = Map.groupBy(lines.flatMap(parseLine), ({ offset }) => offset);
  }

  /** Those that began at this sample when the journal was opened, oldest first. */
  at(offset: number): readonly WrittenWindow[] {
    return this.#earlier.get(offset) ?? [];
  }

  add(window: WrittenWindow): void {
    appendFileSync(this.path, `\n${JSON.stringify(window)}`);
  }
}
