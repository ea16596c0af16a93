import { hashJson } from '../base/hash.ts';
import { total } from '../base/lists.ts';
import { metricTitle } from '../learning/tasks/metrics.ts';
import { withoutPaths } from '../results/identity.ts';
import { SUBSET, trainSizeOf } from '../results/train-size.ts';
import { type Column, marked, type Row } from './columns.ts';
import { signNotes } from './notes.ts';
import type { CellReport, Report } from './schema.ts';
import { headlineText } from './score-tables.ts';
import { mean } from './statistics/evidence.ts';
import { plainTable, type Table } from './table.ts';

// A curve is the rows of one benchmark that differ only in how many training examples they learned from.

function curveKey({ description }: Row): string {
  const { settings, versions, ...rest } = description;
  const [{ train_size: _size, ...others }, { [SUBSET]: _version, ...code }] = [settings, versions];
  return hashJson(withoutPaths({ ...rest, settings: others, versions: code, changes: [] }));
}

function trainExamples({ runs }: Row): number {
  return runs.length && mean(runs.map(({ train_counts }) => total(train_counts)));
}

function curveName(row: Row, rows: readonly Row[]): string | null {
  if (row.description.origin || rows.every(({ description }) => trainSizeOf(description) === null)) return null;
  const key = curveKey(row);
  const points = rows.filter((other) => other.description.recipe === row.description.recipe && curveKey(other) === key);
  if (points.length < 2) return null;
  const [{ description, marks }] = points.sort((a, b) => trainExamples(b) - trainExamples(a));
  return marked(
    description.recipe,
    marks.filter((mark) => !mark.startsWith('train_size=')),
  );
}

export function trainingOf(
  row: Row,
  rows: readonly Row[],
): Pick<CellReport, 'train_size' | 'train_examples' | 'curve'> {
  const { description } = row;
  const count = description.origin ? 0 : trainExamples(row);
  return { train_size: trainSizeOf(description), train_examples: count || null, curve: curveName(row, rows) };
}

/** The scored points of a benchmark's curves, from the smallest size to the largest. */
export function curvePoints({ cells }: Report, { title }: Column): CellReport[] {
  return cells
    .filter((cell) => cell.benchmark === title && cell.curve && cell.scores && cell.every_fold)
    .sort((a, b) => Number(a.train_examples) - Number(b.train_examples));
}

function sizeHeading([{ train_size: size, train_examples: count }]: readonly CellReport[]): string {
  const whole = (value: number): string => Math.round(value).toLocaleString('en');
  return typeof size === 'number' ? whole(size) : `${size ?? 'all'} (${whole(Number(count))})`;
}

/** Models down, sizes across. */
export function curveTables(report: Report, column: Column): Table[] {
  const points = curvePoints(report, column);
  if (!points.length) return [];
  const sizes = [...Map.groupBy(points, ({ train_size }) => train_size).values()];
  const curves = Map.groupBy(
    report.cells.filter((cell) => points.includes(cell)),
    ({ curve }) => String(curve),
  );
  const rows = Array.from(curves, ([name, own]) => [
    name,
    ...sizes.map((cells) => {
      const cell = cells.find((one) => own.includes(one));
      return cell ? headlineText(cell) : '-';
    }),
  ]);
  const unit = column.data.tagging ? 'words' : 'examples';
  const notes = [
    `Each column gives ${metricTitle(column.data.metric)} on the whole ${report.split} split, after training on that many ${unit}.`,
    'Each seed draws its own subset, and a smaller subset lies inside every larger one. The validation split stays whole.',
    ...signNotes(points).filter((line) => /^[†‡§¶]/.test(line)),
  ];
  return [
    plainTable(
      `${column.title}: ${report.split} scores by training size`,
      ['Model', ...sizes.map(sizeHeading)],
      rows,
      notes,
    ),
  ];
}
