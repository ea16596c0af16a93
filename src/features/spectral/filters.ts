import { FRAMES_AT_ONCE, wholeGroups } from './stft.ts';

/** A matrix, kept as the runs of consecutive columns that have weight. */
export class Filterbank {
  /** Triples of row, first column and the column past the last. */
  readonly #runs: Int32Array;
  readonly #weights: Float64Array;

  readonly #rows: number;
  readonly #columns: number;

  constructor(rows: readonly (readonly number[])[]) {
    const runs: number[] = [];
    const weights: number[] = [];
    for (const [row, values] of rows.entries()) {
      for (let column = 0; column < values.length; column++) {
        const first = column;
        while (column < values.length && values[column] !== 0) weights.push(values[column++]);
        if (column > first) runs.push(row, first, column);
      }
    }
    this.#rows = rows.length;
    this.#columns = rows[0].length;
    this.#runs = Int32Array.from(runs);
    this.#weights = Float64Array.from(weights);
  }

  /** [frames, columns] to [frames, rows], both filled up to whole groups. Each weight serves a group of four frames. */
  apply(input: Float32Array, frames: number): Float32Array {
    const output = new Float32Array(wholeGroups(frames) * this.#rows);
    for (let frame = 0; frame < frames; frame += FRAMES_AT_ONCE) this.#applyToGroup(input, frame, output);
    return output;
  }

  #applyToGroup(input: Float32Array, frame: number, output: Float32Array): void {
    const runs = this.#runs;
    const weights = this.#weights;
    const rows = this.#rows;
    const [second, third, fourth] = [this.#columns, 2 * this.#columns, 3 * this.#columns];
    const first = frame * this.#columns;
    for (let run = 0, at = 0; run < runs.length; run += 3) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let i = first + runs[run + 1], end = first + runs[run + 2]; i < end; i++) {
        const weight = weights[at++];
        a += weight * input[i];
        b += weight * input[i + second];
        c += weight * input[i + third];
        d += weight * input[i + fourth];
      }
      const target = frame * rows + runs[run];
      output[target] += a;
      output[target + rows] += b;
      output[target + 2 * rows] += c;
      output[target + 3 * rows] += d;
    }
  }
}

/** In place: 10·log10, floored at 1e-10 and at 80 dB below the largest value. */
export function toDecibels(values: Float32Array): void {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  const floor = Math.max(1e-10, largest * 1e-8);
  for (let i = 0; i < values.length; i++) values[i] = 10 * Math.LOG10E * Math.log(Math.max(values[i], floor));
}
