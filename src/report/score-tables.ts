import { unique } from '../base/lists.ts';
import { metricName, metricTitle } from '../learning/tasks/metrics.ts';
import { isBaseline } from './cells.ts';
import { type Column, GROUPS, groupOf, rowLabel, rowOrder, sortedBy } from './columns.ts';
import { findingsOf } from './findings.ts';
import { benchmarkNotes, lacksRuns, SPREAD_NOTE, signNotes } from './notes.ts';
import { publishedTitle } from './published.ts';
import type { CellReport, Report, Scores } from './schema.ts';
import type { Summary } from './summary.ts';
import { decimal, type Entry, type Table, withSpread } from './table.ts';

export function spreadText(cell: CellReport, { mean, std }: Scores['headline']): string {
  return withSpread(mean, cell.seeds.length > 1 ? std : null);
}

/** The best of each input mode, as printed, among the rows that were trained here and scored whole. */
function bestOf(cells: readonly CellReport[]): Set<CellReport> {
  const isSuperseded = (cell: CellReport): boolean => !!cell.outdated && cells.some(({ outdated }) => !outdated);
  const rivals = cells.filter(
    (cell) =>
      cell.scores && cell.every_fold && !cell.ablation && !isSuperseded(cell) && !cell.trained_on && !isBaseline(cell),
  );
  const printed = (cell: CellReport): number => Number(decimal(cell.scores?.headline.mean ?? 0));
  const winners = [...Map.groupBy(rivals, ({ input }) => input).values()].flatMap((group) => {
    const best = Math.max(...group.map(printed));
    return group.filter((cell) => printed(cell) === best);
  });
  return new Set(winners);
}

export function headlineText(cell: CellReport): string {
  if (!cell.scores) return 'not scored';
  const flags =
    (cell.scores.beats_floor ? '' : '†') +
    (lacksRuns(cell) ? '‡' : '') +
    (cell.overlap ? '§' : '') +
    (cell.collapsed_runs ? '¶' : '');
  return `${spreadText(cell, cell.scores.headline)} ${flags}`.trim();
}

function headline(report: Report, cell: CellReport, best: ReadonlySet<CellReport>): Entry {
  return { text: headlineText(cell), best: best.has(cell), findings: findingsOf(report, cell) };
}

function sections<T>(
  items: readonly T[],
  cellOf: (item: T) => CellReport,
  draw: (item: T) => Entry[],
): Table['sections'] {
  return GROUPS.map((title) => ({
    title,
    rows: items.filter((item) => groupOf(cellOf(item)) === title).map(draw),
  })).filter(({ rows }) => rows.length);
}

/** The papers' layout: models down, benchmarks across, each on its headline metric. */
export function overviewTable({ report, columns }: Summary): Table {
  const best = new Set(
    [...Map.groupBy(report.cells, (cell) => cell.benchmark).values()].flatMap((own) => [...bestOf(own)]),
  );
  const byRow = Map.groupBy(report.cells, (cell) => `${groupOf(cell)} ${rowLabel(cell)}`);
  const rows = sortedBy([...byRow.values()], ([cell]) => rowOrder(cell));
  const draw = (row: CellReport[]): Entry[] => [
    { text: rowLabel(row[0]) },
    ...columns.map(({ title }) => {
      const cell = row.find(({ benchmark }) => benchmark === title);
      return cell ? headline(report, cell, best) : { text: '-' };
    }),
  ];
  const metrics = Array.from(
    Map.groupBy(columns, ({ data }) => `${data.pooled ? 'pooled ' : ''}${metricTitle(data.metric)}`),
    ([metric, some]) => `${metric} on ${some.map(({ title }) => title).join(', ')}`,
  );
  return {
    title: `Scores on the ${report.split} split`,
    header: ['Model', ...columns.map(({ title }) => title)],
    sections: sections(rows, ([cell]) => cell, draw),
    notes: [`The metric is ${metrics.join('; ')}.`, SPREAD_NOTE, ...signNotes(report.cells)],
  };
}

interface Field {
  readonly title: string;
  entry(cell: CellReport): Entry;
}

/** Each metric is followed by the published scores that really are that metric. */
function fieldsOf(report: Report, { data }: Column, cells: readonly CellReport[]): Field[] {
  const [own, best] = [metricName(data.metric), bestOf(cells)];
  const published = (metric: string, perFold: boolean): Field[] => {
    const find = (cell: CellReport): CellReport['published'] =>
      cell.published.filter((score) => score.metric === metric && score.per_fold === perFold);
    return unique(cells.flatMap(find).map(({ paper }) => paper))
      .sort()
      .map((year) => ({
        title: `published ${year} ${publishedTitle(metric)}${perFold ? ' per fold' : ''}`,
        entry(cell): Entry {
          const score = find(cell).find(({ paper }) => paper === year);
          return { text: score ? withSpread(score.mean, score.std) : '' };
        },
      }));
  };
  const measured = (title: string, pick: (scores: Scores) => Scores['headline'] | undefined): Field => ({
    title,
    entry(cell): Entry {
      const spread = cell.scores && pick(cell.scores);
      return { text: spread ? spreadText(cell, spread) : '' };
    },
  });
  const interval = ({ scores }: CellReport): Entry => ({
    text: scores?.interval ? `[${decimal(scores.interval.low)}, ${decimal(scores.interval.high)}]` : '',
  });
  const withoutOverlap: Field = {
    title: 'without overlap',
    entry: (cell) => ({ text: cell.overlap?.without ? spreadText(cell, cell.overlap.without.headline) : '-' }),
  };
  const others = (['macro_f1', 'accuracy'] as const).filter((name) => name !== own);
  const perFold = [
    measured(`${metricTitle(data.metric)} per fold`, (scores) => scores.per_fold?.headline),
    ...(own === 'accuracy' ? [] : [measured('accuracy per fold', (scores) => scores.per_fold?.accuracy)]),
    ...published('accuracy', true),
  ];
  const spans = (['exact', 'overlap'] as const).map((match) =>
    measured(`span F1 ${match}`, (scores) => scores.span_f1?.[match]),
  );
  const runs = ({ runs, runs_planned }: CellReport): Entry => ({
    text: runs < runs_planned ? `${runs} of ${runs_planned}` : String(runs || '-'),
  });
  return [
    { title: 'Model', entry: (cell) => ({ text: rowLabel(cell) }) },
    { title: metricTitle(data.metric), entry: (cell) => headline(report, cell, best) },
    ...(cells.some(({ overlap }) => overlap) ? [withoutOverlap] : []),
    ...published(own, false),
    { title: '95% interval', entry: interval },
    ...(data.tagging ? spans : []),
    ...others.flatMap((name) => [measured(metricTitle({ name }), (scores) => scores[name]), ...published(name, false)]),
    ...(data.pooled ? perFold : []),
    { title: 'runs', entry: runs },
  ];
}

/** One benchmark on every metric. */
export function benchmarkTable(report: Report, column: Column): Table {
  const cells = report.cells.filter(({ benchmark }) => benchmark === column.title);
  const fields = fieldsOf(report, column, cells);
  const protocol = column.title.includes(`(${column.data.protocol})`) ? '' : `, ${column.data.protocol}`;
  return {
    title: `${column.title}${protocol}: ${report.split} scores`,
    header: fields.map(({ title }) => title),
    sections: sections(
      cells,
      (cell) => cell,
      (cell) => fields.map((field) => field.entry(cell)),
    ),
    ...benchmarkNotes(column, cells, report.split),
  };
}
