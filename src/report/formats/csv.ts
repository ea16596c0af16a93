import { unique } from '../../base/lists.ts';
import { type CsvValue, formatCsv } from '../../io/formats/csv.ts';
import type { Breakdown } from '../breakdowns.ts';
import type { CellReport, Gap, Published, Report } from '../schema.ts';
import type { Summary } from '../summary.ts';
import { oneLine } from '../table.ts';

const COLUMNS = [
  ...['dataset', 'task', 'model', 'recipe', 'input', 'audio_features', 'protocol', 'metric', 'mean', 'std'],
  ...['macro_f1', 'accuracy', 'runs', 'runs_planned', 'every_fold', 'macro_f1_std', 'accuracy_std', 'low', 'high'],
  ...['floor', 'beats_floor', 'per_fold_mean', 'per_fold_accuracy', 'classes_averaged', 'gain', 'gain_low'],
  ...['gain_high', 'gain_over', 'published_2022', 'published_2022_metric', 'published_2024'],
  ...['published_2024_metric', 'split', 'text_features', 'name', 'marks', 'problem'],
  ...['overlap', 'mean_without_overlap', 'silent_clips', 'invalid_answers', 'collapsed_runs', 'known_speakers'],
  ...['timing_gain', 'timing_gain_low', 'timing_gain_high', 'span_f1_exact', 'span_f1_overlap'],
  ...['train_size', 'train_examples', 'curve'],
];

const TEST_COLUMNS = 'benchmark metric first second difference low high p p_holm unit units one_seed verdict'.split(
  ' ',
);

/** What tells the cell that a line of details belongs to. */
const CELL_COLUMNS = 'dataset task protocol split model recipe input name marks'.split(' ');

type Fields = Record<string, CsvValue | boolean>;

/** Twelve digits drop floating-point dust and keep a tiny p-value. */
function csvOf(columns: readonly string[], rows: readonly Fields[]): string {
  const cell = (value: CsvValue | boolean): CsvValue =>
    typeof value === 'number' ? Number(value.toPrecision(12)) : oneLine(String(value ?? ''));
  return formatCsv([columns, ...rows.map((row) => columns.map((name) => cell(row[name])))]);
}

function publishedFields({ paper, mean, metric, per_fold }: Published): [string, CsvValue][] {
  return [
    [`published_${paper}`, mean],
    [`published_${paper}_metric`, per_fold ? `per_fold_${metric}` : metric],
  ];
}

function cellFields(cell: CellReport, report: Report): Fields {
  const {
    scores,
    published,
    data_marks,
    benchmark_marks,
    classes,
    changes,
    ablation,
    seeds,
    marks,
    overlap,
    silent_clips,
    by_class,
    by_speaker,
    by_debate,
    strongest,
    ...plain
  } = cell;
  const [gain, beyond] = [report.audio_gains, report.timing_gains].map((tests) =>
    tests?.find(({ benchmark, first }) => benchmark === cell.benchmark && first === cell.name),
  );
  return {
    ...plain,
    ...scores?.headline,
    macro_f1: scores?.macro_f1.mean,
    macro_f1_std: scores?.macro_f1.std,
    accuracy: scores?.accuracy.mean,
    accuracy_std: scores?.accuracy.std,
    span_f1_exact: scores?.span_f1?.exact.mean,
    span_f1_overlap: scores?.span_f1?.overlap.mean,
    low: scores?.interval?.low,
    high: scores?.interval?.high,
    floor: scores?.floor,
    beats_floor: scores?.beats_floor,
    per_fold_mean: scores?.per_fold?.headline.mean,
    per_fold_accuracy: scores?.per_fold?.accuracy.mean,
    classes_averaged: scores?.classes_averaged,
    gain: gain?.difference,
    gain_low: gain?.low,
    gain_high: gain?.high,
    gain_over: gain?.second,
    timing_gain: beyond?.difference,
    timing_gain_low: beyond?.low,
    timing_gain_high: beyond?.high,
    ...Object.fromEntries(published.flatMap(publishedFields)),
    overlap: overlap?.share,
    mean_without_overlap: overlap?.without?.headline.mean,
    silent_clips: silent_clips?.silent,
    split: report.split,
    marks: [...data_marks, ...marks].join(', '),
  };
}

function detailsCsv(report: Report, columns: readonly string[], linesOf: (cell: CellReport) => Fields[]): string {
  const rows = report.cells.flatMap((cell) => {
    const own = cellFields(cell, report);
    const names = Object.fromEntries([...CELL_COLUMNS, 'metric'].map((name) => [name, own[name]]));
    return linesOf(cell).map((line) => ({ ...names, ...line }));
  });
  return csvOf([...CELL_COLUMNS, ...columns], rows);
}

function breakdownCsv(report: Report, by: Breakdown): string {
  const metrics = by === 'class' ? ['precision', 'recall', 'f1'] : ['macro_f1', 'accuracy'];
  const headline = by === 'class' ? [] : ['metric', 'mean', 'std'];
  const columns = [by, 'examples', ...headline, ...metrics.flatMap((name) => [name, `${name}_std`])];
  return detailsCsv(report, columns, (cell) =>
    (cell[`by_${by}`] ?? []).map(({ name, examples, ...scores }) => {
      const spreads = Object.entries(scores).map(([key, { mean, std }]) =>
        key === 'headline' ? { mean, std } : { [key]: mean, [`${key}_std`]: std },
      );
      return Object.assign({ [by]: name, examples }, ...spreads);
    }),
  );
}

/** One row per cell, those that could not run included; or else the tests or details that were asked for. */
export function csvReport({ report, by }: Summary): string {
  if (report.comparisons.length) return csvOf(TEST_COLUMNS, report.comparisons);
  if (by) return breakdownCsv(report, by);
  if (report.cells.some(({ strongest }) => strongest)) {
    return detailsCsv(report, ['class', 'features', 'feature', 'weight'], ({ strongest = [] }) =>
      strongest.map(({ name, ...rest }) => ({ ...rest, feature: name })),
    );
  }
  const keyOf = ({ dataset, task, recipe, input }: Omit<Gap, 'reason'>): string =>
    JSON.stringify([dataset, task, recipe, input]);
  const gaps = Map.groupBy(report.gaps, keyOf);
  const problem = (key: string): string => unique((gaps.get(key) ?? []).map(({ reason }) => reason)).join(' ');
  const present = new Set(report.cells.map(keyOf));
  const absent = [...gaps].filter(([key]) => !present.has(key));
  return csvOf(COLUMNS, [
    ...report.cells.map((cell) => ({ ...cellFields(cell, report), problem: problem(keyOf(cell)) })),
    ...absent.map(([key, [gap]]) => ({
      ...gap,
      name: gap.recipe,
      runs: 0,
      split: report.split,
      problem: problem(key),
    })),
  ]);
}
