import { unique } from '../base/lists.ts';
import { metricName, metricTitle } from '../learning/tasks/metrics.ts';
import { confusionMatrix } from '../learning/tasks/tally.ts';
import type { Breakdown } from './breakdowns.ts';
import type { CellRuns } from './cells.ts';
import { type Column, rowLabel } from './columns.ts';
import type { CellReport, Report } from './schema.ts';
import { spreadText } from './score-tables.ts';
import { decimal, plainTable, rowsIn, type Table } from './table.ts';

const ERRORS_SHOWN = 10;

export const BREAKDOWN_NOTE =
  "Each seed's folds are scored together. A score is the mean over seeds, and counts are for one seed.";

function rounded(count: number): number {
  return Number(count.toFixed(1));
}

/** The counts of one seed, on average, so that they are numbers of examples. */
export function meanConfusion({ answers, description }: CellRuns): number[][] {
  const seeds = unique(answers.map(({ seed }) => seed)).length;
  const entries = answers.flatMap(({ outcome }) => outcome.debates.flatMap(([, confusion]) => confusion));
  return confusionMatrix(entries, description.classes.length).map((row) => row.map((count) => rounded(count / seeds)));
}

/** One row's scores by class, speaker or debate; of the last two, only the `most` largest. */
export function breakdownTable({ data }: Column, cell: CellReport, by: Breakdown, most = Infinity): Table {
  const counted = data.tagging ? 'words' : 'examples';
  if (by === 'class') {
    const rows = (cell.by_class ?? []).map(({ name, precision, recall, f1, examples }) => [
      name,
      ...[precision, recall, f1].map((score) => spreadText(cell, score)),
      String(rounded(examples)),
    ]);
    return plainTable('By class', ['Class', 'precision', 'recall', 'F1', counted], rows);
  }
  const groups = cell[`by_${by}`] ?? [];
  const others = (['macro_f1', 'accuracy'] as const).filter((name) => name !== metricName(data.metric));
  const rows = groups
    .slice(0, most)
    .map((group) => [
      group.name,
      ...[group.headline, ...others.map((name) => group[name])].map((score) => spreadText(cell, score)),
      String(rounded(group.examples)),
    ]);
  const metrics = [data.metric, ...others.map((name) => ({ name }))].map(metricTitle);
  const notes = groups.length > rows.length ? [`These are the ${rows.length} largest of ${groups.length} ${by}s.`] : [];
  return plainTable(`By ${by}`, [by === 'speaker' ? 'Speaker' : 'Debate', ...metrics, counted], rows, notes);
}

/** The same for every row of a benchmark. */
export function breakdownOfAll(report: Report, column: Column, by: Breakdown): Table {
  const title = `${column.title}: ${report.split} scores by ${by}`;
  const parts = report.cells
    .filter(({ benchmark }) => benchmark === column.title)
    .map((cell) => ({ title: rowLabel(cell), table: breakdownTable(column, cell, by) }));
  const sections = parts.map(({ title, table }) => ({ title, rows: rowsIn(table) })).filter(({ rows }) => rows.length);
  if (!sections.length) return plainTable(title, [], [], [`No labelled example has a known ${by}.`]);
  return { title, header: parts[0].table.header, sections, notes: [BREAKDOWN_NOTE] };
}

export function errorTable({ answers, description: { classes } }: CellRuns): Table {
  const errors = answers.flatMap(({ outcome }) => outcome.errors).sort((a, b) => b.confidence - a.confidence);
  const rows = Array.from(Map.groupBy(errors, ({ id }) => id).values())
    .slice(0, ERRORS_SHOWN)
    .map(([{ id, text, label, prediction, confidence }]) => [
      id,
      text,
      classes[label],
      classes[prediction],
      decimal(confidence),
    ]);
  return plainTable('Most confident errors', ['Id', 'text', 'label', 'prediction', 'confidence'], rows);
}
