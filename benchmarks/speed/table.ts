import type { Cost } from './measure.ts';
import { type Command, ROWS } from './rows.ts';

/** One line of the results file. */
export interface Measurement extends Cost {
  /** The machine, device and scale. Only measurements that share it are compared. */
  readonly setting: string;
  readonly line: string;
  readonly output: string;
  readonly date: string;
}

const HEADER = ['Row', 'mamkit', 'Script', 'Speed-up', 'Toolkit', 'Speed-up', 'Peak GB', 'Rounds', 'Outputs'];

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(seconds < 100 ? 1 : 0)} s`;
}

function cells(byLine: ReadonlyMap<string, Measurement[]>, commands: readonly (Command | undefined)[]): string[] {
  const sides = commands.map((command) => (command && byLine.get(command.line)) ?? []);
  const [ours, ...peers] = sides.map((all) => median(all.map(({ seconds }) => seconds)));
  const each = (show: (all: Measurement[]) => string): string =>
    sides.flatMap((all) => (all.length && show(all)) || []).join(', ');
  return [
    formatSeconds(ours),
    ...peers.flatMap((theirs) => (theirs ? [formatSeconds(theirs), `${(theirs / ours).toFixed(2)}x`] : ['', ''])),
    each((all) => (Math.max(...all.map(({ bytes }) => bytes)) / 1e9).toFixed(2)),
    each((all) => `${all.length}`),
    each((all) => all[0].output),
  ];
}

/** A Markdown table for each setting, with median times. */
export function tables(measurements: readonly Measurement[]): string {
  const texts = [...Map.groupBy(measurements, ({ setting }) => setting)].map(([setting, own]) => {
    const byLine = Map.groupBy(own, ({ line }) => line);
    const rows = ROWS.filter(({ mamkit }) => byLine.has(mamkit.line)).map(({ name, mamkit, script, toolkit }) => [
      name,
      ...cells(byLine, [mamkit, script, toolkit]),
    ]);
    return [setting, '', ...[HEADER, HEADER.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`)];
  });
  return texts.map((lines) => lines.join('\n')).join('\n\n');
}
