import { hashJson, type Json } from '../base/hash.ts';
import { unique } from '../base/lists.ts';
import { PUBLISHED_DATASETS } from '../corpora/builtin/registry.ts';
import type { Modality } from '../corpora/types.ts';
import { type CellDescription, EXTERNAL } from '../results/description.ts';
import { benchmarkKey, type CellRuns, isBaseline } from './cells.ts';
import { withShortPrompt } from './llm.ts';
import { disagreement, type Revision, revisionOf } from './revisions.ts';
import { percent } from './table.ts';

export interface Row extends CellRuns {
  /** What sets it apart from the plain recipe, or from another row of that name. */
  readonly marks: readonly string[];
  /** The recipe with its marks: unique in its column, and what `--compare` takes. */
  readonly name: string;
  /** Its name without the mark of edited data, which `--compare` takes too. */
  readonly shortName: string;
  readonly revision: Revision;
  /** A later run saw other text or audio, or had its name and another version. */
  readonly isOutdated: boolean;
}

/** One benchmark with its cells, in the order of the papers' tables. */
export interface Column {
  readonly key: string;
  /** Any cell's: the fields that describe the data are the same in all. */
  readonly data: CellDescription;
  readonly marks: readonly string[];
  /** Unique in the report. */
  readonly title: string;
  readonly isOutdated: boolean;
  readonly rows: readonly Row[];
}

const TASKS = ['asd', 'acc', 'components', 'arc', 'afc', 'afd'];
const MODELS =
  'majority random linear svm bilstm m-argnet bert roberta audio-transformer mm-bert mm-roberta csa ensemble mul-ta';

export const GROUPS = ['Baselines', 'Text only', 'Audio only', 'Text and audio'] as const;

export function groupOf(cell: Pick<CellDescription, 'model' | 'input' | 'recipe'>): (typeof GROUPS)[number] {
  return isBaseline(cell) ? GROUPS[0] : GROUPS[1 + ['text', 'audio', 'text-audio'].indexOf(cell.input)];
}

const collator = new Intl.Collator('en', { numeric: true });

function rank(known: readonly string[], value: unknown): number {
  return known.includes(String(value)) ? known.indexOf(String(value)) : known.length;
}

export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => (string | number)[]): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item).join(' ') }));
  return keyed.sort((a, b) => collator.compare(a.key, b.key)).map(({ item }) => item);
}

export function rowOrder(
  row: Pick<Row, 'name'> & Pick<CellDescription, 'model' | 'input' | 'recipe'>,
): (string | number)[] {
  return [rank(GROUPS, groupOf(row)), rank(MODELS.split(' '), row.model), row.name];
}

export function marked(name: string, marks: readonly string[]): string {
  return marks.length ? `${name} [${marks.join(', ')}]` : name;
}

/** The changed settings, and where a model from elsewhere was trained. */
export function departures({ changes, origin }: CellDescription): string[] {
  if (!origin) return [...changes];
  const seen = origin.overlap === null ? 'overlap unknown' : `${percent(origin.overlap)} seen in training`;
  return [...changes, `trained on ${origin.source}`, ...(origin.overlap === 0 ? [] : [seen])];
}

/** A row's name, with the features that the name does not tell. */
export function rowLabel(
  row: Readonly<Record<'name' | 'recipe', string> & Partial<Record<`${Modality}_features`, string | null>>>,
): string {
  const { name, recipe, text_features, audio_features } = row;
  const words = text_features === 'scratch' ? 'from scratch' : null;
  const audio = audio_features && !recipe.includes(audio_features) && !name.includes(`=${audio_features}`);
  const details = [words, audio && audio_features].filter(Boolean);
  return details.length ? `${name} (${details.join(', ')})` : name;
}

function ownMarks(cell: CellDescription): string[] {
  const method = cell.ablation?.method === 'zero' ? 'zeroed' : 'shuffled';
  return [...departures(cell).map(withShortPrompt), ...(cell.ablation ? [`${cell.ablation.modality} ${method}`] : [])];
}

function finished(cells: readonly CellRuns[]): number {
  return cells
    .flatMap(({ runs }) => runs)
    .reduce((last, run) => Math.max(last, Date.parse(run.provenance.finished)), 0);
}

/** The hash tells twins apart, and the word tells which was run last. */
function ageMark(what: string, hash: string, own: readonly CellRuns[], all: readonly CellRuns[]): string {
  return `${finished(own) < finished(all) ? 'earlier' : 'latest'} ${what} ${hash.slice(0, 6)}`;
}

function shown(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** How a cell differs from others that would otherwise bear its name. */
function twinMarks(
  cell: CellRuns,
  twins: readonly CellRuns[],
): Pick<Row, 'marks' | 'isOutdated'> & { tellsData: boolean } {
  const { model, input, settings, inputs, versions } = cell.description;
  const differs = (among: readonly CellRuns[], part: (description: CellDescription) => unknown): boolean =>
    unique(among.map(({ description }) => hashJson(part(description) ?? null))).length > 1;
  const sameInput = twins.filter(({ description }) => description.input === input);
  const sameSettings = sameInput.filter(({ description }) => hashJson(description.settings) === hashJson(settings));
  const keys = Object.keys(settings).filter((key) => differs(sameInput, (other) => other.settings[key]));
  const marks = keys.map((key) => `${key}=${shown(settings[key])}`);
  if (sameInput.length < twins.length) marks.unshift(input);
  const what = differs(sameSettings, (other) => other.versions) ? 'version' : model === EXTERNAL ? 'file' : 'data';
  if (sameSettings.length > 1) marks.push(ageMark(what, hashJson([inputs, versions]), [cell], sameSettings));
  return {
    marks,
    isOutdated: finished([cell]) < finished(sameSettings),
    tellsData: sameSettings.length > 1 && what === 'data',
  };
}

function rowsOf(cells: readonly CellRuns[]): Row[] {
  const byName = Map.groupBy(cells, ({ description }) => marked(description.recipe, ownMarks(description)));
  const revisions = new Map(cells.map((cell) => [cell, revisionOf(cell)]));
  const rows = [...revisions].map(([cell, revision]): Row => {
    const { recipe } = cell.description;
    const own = ownMarks(cell.description);
    const twin = twinMarks(cell, byName.get(marked(recipe, own)) ?? []);
    const rivals = [...revisions].flatMap(([other, seen]) => {
      const hash = disagreement(revision, seen);
      return hash ? [{ other, hash }] : [];
    });
    const others = rivals.map(({ other }) => other);
    const edited = rivals.length && !twin.tellsData ? [ageMark('data', rivals[0].hash, [cell], others)] : [];
    const marks = [...own, ...twin.marks, ...edited];
    const isOutdated = twin.isOutdated || finished([cell]) < finished(others);
    return {
      ...cell,
      marks,
      name: marked(recipe, marks),
      shortName: marked(recipe, [...own, ...twin.marks]),
      revision,
      isOutdated,
    };
  });
  return sortedBy(rows, ({ description, name }) => rowOrder({ ...description, name }));
}

export function columnsOf(cells: readonly CellRuns[]): Column[] {
  const columns = Array.from(
    Map.groupBy(cells, ({ description }) => benchmarkKey(description)),
    ([key, own]): Column => {
      const data = own[0].description;
      const sameTask = cells.filter(
        ({ description }) => description.dataset === data.dataset && description.task === data.task,
      );
      const twins = sameTask.filter(
        ({ description }) => description.protocol === data.protocol && String(description.marks) === String(data.marks),
      );
      const marks = twins.length > own.length ? [...data.marks, ageMark('data', key, own, twins)] : data.marks;
      const protocol = sameTask.some(({ description }) => description.protocol !== data.protocol)
        ? ` (${data.protocol})`
        : '';
      const title = marked(`${data.dataset} ${data.task}${protocol}`, marks);
      return { key, data, marks, title, isOutdated: finished(own) < finished(twins), rows: rowsOf(own) };
    },
  );
  return sortedBy(columns, ({ data, title }) => [
    rank(PUBLISHED_DATASETS, data.dataset),
    data.dataset,
    rank(TASKS, data.task),
    title,
  ]);
}
