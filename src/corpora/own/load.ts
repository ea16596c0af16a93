import { stat } from 'node:fs/promises';
import { InputError } from '../../base/errors.ts';
import { note } from '../../base/log.ts';
import { readTable, rowError } from '../../io/formats/table.ts';
import { UNUSED } from '../../io/formats/tables/columns.ts';
import { locateTable } from '../../io/formats/tables/registry.ts';
import { describeClasses } from '../descriptions.ts';
import { type Corpus, type Example, emptyPlan } from '../types.ts';
import { COLUMNS, PAIR_COLUMNS } from './columns.ts';
import { labelling } from './labels.ts';
import type { OwnManifest, OwnTask } from './manifest.ts';
import { type CorpusRow, entriesOf, hasContent, inputsOf, noteLeftOut, partIn, rowIds, withContent } from './rows.ts';
import { taggedFiles } from './tagged/files.ts';
import { buildTagged } from './tagged/load.ts';

type Columns = Readonly<Record<string, string>>;

/** The user's names for the columns of the corpus's files, and for those of its file of pairs. */
function columnsOf(manifest: OwnManifest, task: OwnTask, given: Columns): { ofRows: Columns; ofPairs: Columns } {
  const ofRows: Record<string, string> = { ...manifest.columns, ...(task.label && { label: task.label }), ...given };
  const ofPairs: Record<string, string> = {};
  for (const name of task.pairs ? [...PAIR_COLUMNS, 'label'] : PAIR_COLUMNS) {
    if (ofRows[name]) ofPairs[name] = ofRows[name];
    delete ofRows[name];
  }
  // Beside a task without pairs, the manifest's label column is that task's.
  if (!task.label && !given.label && Object.values(manifest.tasks).some(({ pairs }) => !pairs)) delete ofPairs.label;
  return { ofRows, ofPairs };
}

async function readEntries(manifest: OwnManifest, task: OwnTask, columns: Columns): Promise<CorpusRow[]> {
  const sources = [];
  for (const { path, part } of manifest.files) {
    // A shared task's test file has no label column at all.
    const labels = part === 'test' ? { optional: ['label' as const] } : { required: ['label' as const] };
    const options = task.pairs ? { columns: { ...columns, label: UNUSED } } : { columns, ...labels };
    sources.push({ table: await readTable(path, { names: COLUMNS, ...options }), part });
  }
  return entriesOf(sources, manifest.audioRoot);
}

/** Pairs that name their utterances by id, and so keep their context. */
async function readPairs(path: string, columns: Columns, singles: readonly CorpusRow[]): Promise<CorpusRow[]> {
  const required = [...PAIR_COLUMNS, 'label'] as const;
  const table = await readTable(path, { names: [...required, 'id', 'split'], required, columns });
  const byId = new Map(singles.map((entry) => [entry.id, entry]));
  const ids = rowIds(table);
  return table.rows.map((row, i) => {
    const [a, b] = [row.values.id_a, row.values.id_b].map((id) => {
      const entry = byId.get(id);
      if (!entry) throw rowError(table, row, `no utterance has the id "${id}"; correct it`);
      return entry;
    });
    const part = partIn(table, row);
    if (!part && a.part !== b.part)
      throw rowError(table, row, 'its utterances are in different splits; give it a split');
    return {
      table,
      row,
      id: ids[i],
      utterances: [a.utterances[0], b.utterances[0]],
      group: a.group,
      part: part ?? a.part,
    };
  });
}

function defaultProtocol(examples: readonly Example[]): string {
  const groups = new Set(examples.flatMap(({ group, label }) => (label === null ? [] : (group ?? [])))).size;
  return groups < 2 ? 'kfold' : `group-kfold-${Math.min(groups, 5)}`;
}

/** A shared task may fill its hidden labels with one placeholder, such as -1, which is no class. */
function checkTestLabels(
  path: string,
  classes: readonly string[],
  examples: readonly Example[],
  test: Set<string>,
): void {
  const labels = new Set(examples.filter(({ id }) => test.has(id)).map(({ label }) => label));
  const [label] = labels;
  if (
    labels.size !== 1 ||
    label === null ||
    examples.some((example) => example.label === label && !test.has(example.id))
  )
    return;
  if (test.size === examples.length) return;
  throw new InputError(
    `${path}: every test row, and no other, has the label "${classes[label]}"; if it means unknown, leave the cells empty`,
  );
}

function noteLoneExamples(path: string, classes: readonly string[], examples: readonly Example[]): void {
  for (const [label, members] of Map.groupBy(examples, (example) => example.label)) {
    if (label === null || members.length > 1) continue;
    note(`${path}: the class "${classes[label]}" has one example, id ${members[0].id}; is it a misspelling?`);
  }
}

/** The listening page saves a model's labels beside those that someone has checked. */
function uncheckedMark(labelled: readonly CorpusRow[]): string[] {
  const count = labelled.filter(({ row }) => row.values.checked?.toLowerCase() === 'no').length;
  return count ? [`${count} of ${labelled.length} labels unchecked`] : [];
}

async function build(manifest: OwnManifest, task: OwnTask, columns: Columns): Promise<Corpus> {
  const { ofRows, ofPairs } = columnsOf(manifest, task, columns);
  const singles = await readEntries(manifest, task, ofRows);
  const rows = task.pairs ? await readPairs(task.pairs, ofPairs, singles) : singles;
  // Answers to hidden test rows are handed in by their order, which one row less would shift.
  const unanswerable = rows.find((entry) => entry.part === 'test' && !entry.row.values.label && !hasContent(entry));
  if (unanswerable)
    throw rowError(
      unanswerable.table,
      unanswerable.row,
      'it has no text or audio to label; fill it in or remove the row',
    );
  const entries = withContent(rows);
  const { classes, metric, labelOf } = labelling(manifest.path, task, entries);
  const isSplit = entries.some(({ part }) => part);
  const split = emptyPlan('0');
  const examples: Example[] = [];
  const unlabelled: CorpusRow[] = [];
  for (const entry of entries) {
    const { id, utterances, group, part } = entry;
    const label = labelOf(entry);
    if (label === 'ignored') continue;
    if (label === null && part !== 'test') {
      unlabelled.push(entry);
      continue;
    }
    if (isSplit && !part) throw rowError(entry.table, entry.row, 'the split is empty; write train, validation or test');
    if (part) split[part].push(id);
    examples.push({ id, utterances, label, group });
  }
  if (examples.length === 0) throw new InputError(`${manifest.path} has no labelled rows; fill in the label column`);
  checkTestLabels(manifest.path, classes, examples, new Set(split.test));
  noteLeftOut(unlabelled, 'a label');
  noteLoneExamples(manifest.path, classes, examples);
  const isPlaced = examples[0].utterances[0].place !== null;
  if (!isPlaced && (manifest.context ?? 'none') !== 'none') {
    throw new InputError(`${manifest.path}: context needs the columns group and position`);
  }
  return {
    classes,
    descriptions: describeClasses(manifest.path, classes, task.descriptions),
    metric,
    inputs: inputsOf(examples),
    context: manifest.context ?? (isPlaced ? 'both' : 'none'),
    marks: uncheckedMark(entries.filter((entry) => typeof labelOf(entry) === 'number')),
    examples,
    protocol: manifest.protocol ?? (isSplit ? 'fixed-split' : defaultProtocol(examples)),
    split: isSplit ? split : undefined,
  };
}

const loaded = new Map<string, { version: string; corpus: Corpus }>();

/** A task of a user's corpus. It is read once in a process, unless its files change. */
export async function loadOwn(manifest: OwnManifest, task: OwnTask, columns: Columns = {}): Promise<Corpus> {
  const key = JSON.stringify([manifest, task, columns]);
  const tagged = task.tagging ? (task.files ?? manifest.files).flatMap(taggedFiles) : null;
  // A brat file has its text beside it.
  const paths = tagged
    ? tagged.flatMap(({ path }) => [path, path.replace(/\.ann$/i, '.txt')])
    : [...manifest.files.map(({ path }) => path), ...(task.pairs ? [task.pairs] : [])];
  const stats = await Promise.all(paths.map((path) => stat(locateTable(path).file).catch(() => undefined)));
  const version = stats.map((file) => `${file?.size} ${file?.ctimeMs}`).join();
  const known = loaded.get(key);
  if (known?.version === version) return known.corpus;
  const corpus = await (tagged ? buildTagged(manifest, task, tagged, columns) : build(manifest, task, columns));
  loaded.set(key, { version, corpus });
  return corpus;
}
