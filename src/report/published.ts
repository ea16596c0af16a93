import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packagePath } from '../base/package.ts';
import type { CellDescription } from '../results/description.ts';
import type { Published } from './schema.ts';

interface PublishedColumn {
  readonly dataset: string;
  readonly task: string;
  readonly protocol: string;
  readonly metric: string;
  readonly caveat?: string;
}

interface Paper {
  readonly source: string;
  readonly columns: readonly PublishedColumn[];
  /** A score per column, written `mean` or `mean ± std`, or `null`. */
  readonly rows: Readonly<Record<string, readonly (string | number | null)[]>>;
}

let papers: Readonly<Record<string, Paper>> | undefined;

/** Each paper's column for these very data. Marked data and other protocols have none. */
function columnsFor(data: CellDescription): { year: string; paper: Paper; column: PublishedColumn; index: number }[] {
  papers ??= parse(readFileSync(packagePath('benchmarks/published.yaml'), 'utf8')) as Record<string, Paper>;
  if (data.marks.length) return [];
  return Object.entries(papers).flatMap(([year, paper]) => {
    const index = paper.columns.findIndex(
      ({ dataset, task, protocol }) => dataset === data.dataset && task === data.task && protocol === data.protocol,
    );
    return index < 0 ? [] : [{ year, paper, column: paper.columns[index], index }];
  });
}

/** The year of the paper whose recipe this is. */
export function paperOf({ recipe }: CellDescription): string | undefined {
  return /^(\d{4})-/.exec(recipe)?.[1];
}

/** Whether the text is read as the papers' model of that name reads it. */
function hasPublishedEncoder({ model, settings }: CellDescription): boolean {
  if (Array.isArray(settings.average_with) && settings.average_with.length) return false;
  if (settings.text_features === undefined) return true;
  const expected = model === 'bilstm' ? /^(scratch$|glove\.)/ : model.endsWith('roberta') ? /^roberta$/ : /^bert$/;
  return expected.test(String(settings.text_features));
}

function rowKey({ model, input, settings, ablation }: CellDescription): string {
  if (model === 'random') return model;
  const words = [model, input, settings.audio_features, ablation && `${ablation.method}-${ablation.modality}`];
  return words.filter(Boolean).join(' ');
}

/** The papers' scores for this model and input. A paper's own recipe gets only that paper's. */
export function publishedScores(cell: CellDescription): Published[] {
  if (cell.changes.length || !hasPublishedEncoder(cell)) return [];
  return columnsFor(cell).flatMap(({ year, paper, column, index }) => {
    const written = paper.rows[rowKey(cell)]?.[index] ?? null;
    if (written === null || (paperOf(cell) ?? year) !== year) return [];
    const [mean, std = null] = String(written).split('±').map(Number);
    return [{ paper: year, metric: column.metric, per_fold: cell.pooled, mean, std }];
  });
}

/** Where a paper's column comes from, and what a reader must know about it. */
export function publishedNote(data: CellDescription, year: string): string {
  const { paper, column } = columnsFor(data).find((found) => found.year === year) ?? {};
  return [`Published ${year}: ${paper?.source}.`, column?.caveat].filter(Boolean).join(' ');
}
