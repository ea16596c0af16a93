import { unique } from '../base/lists.ts';
import type { Column } from './columns.ts';
import { fusesModalities } from './comparisons.ts';
import { curveTables } from './curves.ts';
import { breakdownOfAll } from './details.ts';
import type { Comparison, Report } from './schema.ts';
import { benchmarkTable, overviewTable } from './score-tables.ts';
import type { Summary } from './summary.ts';
import { counted, decimal, plainTable, signed, type Table } from './table.ts';

function probability(p: number): string {
  return p < 0.001 ? '<0.001' : decimal(p);
}

function comparisonTable(
  title: string,
  sides: string[],
  tests: readonly Comparison[],
  untested: string[] = [],
): Table[] {
  if (!tests.length && !untested.length) return [];
  const sections = Array.from(
    Map.groupBy(
      tests,
      ({ benchmark, metric, unit, units }) =>
        `${benchmark}: ${metric.replace(/^macro_f1$/, 'macro F1')}, ${counted(units, unit)}`,
    ),
    ([heading, some]) => ({
      title: heading,
      rows: some.map(({ first, second, difference, low, high, p, p_holm, one_seed, verdict }) => {
        const judged = [
          `[${signed(low)}, ${signed(high)}]`,
          probability(p),
          probability(p_holm),
          one_seed ? `${verdict} (one file)` : `${verdict}`,
        ];
        return [first, second, signed(difference), ...(verdict ? judged : ['-', '-', '-', 'none: one seed'])].map(
          (text) => ({ text }),
        );
      }),
    }),
  );
  const lacksSeeds = tests.some(({ verdict }) => !verdict);
  const notes = [
    'Each test leaves out one debate or example at a time from both rows (a paired jackknife), and allows for the variance over seeds.',
    `A verdict needs p < 0.05 after Holm's correction for ${counted(tests.length, 'test')}. The intervals are not corrected.`,
    lacksSeeds && 'A row with one seed gets no verdict, because one run may have been lucky.',
    tests.some(({ verdict, one_seed }) => verdict && one_seed) &&
      'A verdict marked "one file" is about those predictions only, not about other seeds of their system.',
  ].filter((line) => line !== false);
  const advice = [...(lacksSeeds ? ['For a verdict, give --seeds three or more.'] : []), ...untested];
  const header = [...sides, 'difference', '95% interval', 'p', 'Holm p', 'verdict'];
  return [{ title, header, sections, notes: tests.length ? notes : [], advice }];
}

function gainsTable({ cells, audio_gains: gains }: Report): Table[] {
  const tested = new Set(gains.map(({ benchmark, first }) => `${benchmark}\n${first}`));
  const alone = cells.filter((cell) => fusesModalities(cell) && !tested.has(`${cell.benchmark}\n${cell.name}`));
  const names = unique(alone.map(({ name }) => name)).join(', ');
  const advice = `Not tested, because no text-only row of this table reads the text in the same way: ${names}. Once such a row has been run with --input text, mamkit report tests the two.`;
  return comparisonTable('Gain from audio', ['Text and audio', 'Text only'], gains, names ? [advice] : []);
}

function gapsTable({ gaps }: Report): Table[] {
  const groups = Map.groupBy(gaps, ({ dataset, task, reason }) => JSON.stringify([dataset, task, reason]));
  const advice = Array.from(groups.values(), (some) => {
    const { dataset, task, reason } = some[0];
    return `${dataset} ${task}, ${unique(some.map(({ recipe }) => recipe)).join(', ')}: ${reason}`;
  });
  return advice.length ? [{ ...plainTable('Not run', [], []), advice }] : [];
}

export function strongestTables({ cells }: Report, column: Column): Table[] {
  return cells.flatMap(({ benchmark, name, runs, strongest }) => {
    if (benchmark !== column.title || !strongest) return [];
    const sections = Array.from(
      Map.groupBy(strongest, (one) => one.class),
      ([label, some]) => ({
        title: `For ${label}`,
        rows: some.map(({ name, features, weight }) => [name, features, signed(weight)].map((text) => ({ text }))),
      }),
    );
    const notes = [
      'A larger weight speaks more strongly for the class. Weights can be compared only within one kind of feature.',
      ...(runs > 1 ? [`Each weight is the mean over ${runs} runs.`] : []),
    ];
    const title = `${benchmark}: strongest weights of ${name}`;
    return [{ title, header: ['Feature', 'kind', 'weight'], sections, notes }];
  });
}

/** The tests between cells, and the cells that are missing. */
export function closingTables(report: Report): Table[] {
  return [
    ...gainsTable(report),
    ...comparisonTable('Gain beyond timing', ['With the voice', 'With timing alone'], report.timing_gains ?? []),
    ...comparisonTable('Effect of ablation', ['Ablated', 'Untouched'], report.ablations),
    ...comparisonTable('Comparisons', ['First', 'Second'], report.comparisons),
    ...gapsTable(report),
  ];
}

export function tablesOf(summary: Summary): Table[] {
  const { report, columns, by } = summary;
  if (!columns.length && !report.gaps.length) return [plainTable('No runs', [], [], ['There is nothing to report.'])];
  const overview = columns.length > 1 ? [overviewTable(summary)] : [];
  const details = columns.flatMap((column) => [
    benchmarkTable(report, column),
    ...curveTables(report, column),
    ...(by ? [breakdownOfAll(report, column, by)] : []),
    ...strongestTables(report, column),
  ]);
  return [...overview, ...details, ...closingTables(report)];
}
