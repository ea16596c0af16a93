import { dirname } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { note } from '../../base/log.ts';
import { parseDecimal } from '../../io/formats/cells.ts';
import { type DataRow, type DataTable, MissingColumn, readTable, rowError } from '../../io/formats/table.ts';
import { makeDocument } from '../documents.ts';
import type { Example, InputMode, Part, Utterance } from '../types.ts';
import { COLUMNS, type ColumnName, SIDES, type Side } from './columns.ts';
import { spanReader } from './spans.ts';
import { commonestSpellings, partNamed } from './spelling.ts';

const LONGEST_TEXT = 100_000;

/** A row of a user's corpus, before its label is understood. */
export interface CorpusRow {
  readonly table: Pick<DataTable, 'path' | 'hasHeader'>;
  readonly row: DataRow<'label'> & { readonly values: { readonly checked?: string } };
  readonly id: string;
  readonly utterances: Utterance[];
  readonly group: string | null;
  readonly part: Part | null;
}

export interface SourceTable {
  readonly table: DataTable<ColumnName>;
  /** Set where the manifest gives one file per split. */
  readonly part: Part | null;
}

/** Ids are text. A file without them numbers its rows from 1. */
export function rowIds(table: Pick<DataTable, 'path' | 'present'> & { rows: readonly DataRow<'id'>[] }): string[] {
  if (!table.present.has('id')) return table.rows.map((_, i) => String(i + 1));
  const seen = new Map<string, number>();
  return table.rows.map((row) => {
    const { id } = row.values;
    if (!id) throw rowError(table, row, 'the id is empty; fill it in, or remove the id column');
    if (/^\d([.,]\d+)?e\+\d+$/i.test(id)) {
      throw rowError(
        table,
        row,
        `a spreadsheet or a float has rounded the id to ${id}; import the original with ids as text`,
      );
    }
    if (seen.has(id)) throw rowError(table, row, `the id "${id}" is also that of row ${seen.get(id)}; make ids unique`);
    seen.set(id, row.number);
    return id;
  });
}

/** Files that each count their own rows get a prefix, all but the test file, whose ids go out with predictions. */
function corpusIds(sources: readonly SourceTable[]): string[][] {
  const ids = sources.map(({ table }) => rowIds(table));
  if (sources.length === 1 || new Set(ids.flat()).size === ids.flat().length) return ids;
  return ids.map((own, i) => (sources[i].part === 'test' ? own : own.map((id) => `${sources[i].part}-${id}`)));
}

export function partIn(table: Pick<DataTable, 'path'>, row: DataRow<'split'>): Part | null {
  const { split } = row.values;
  const part = split ? partNamed(split) : null;
  if (split && !part) throw rowError(table, row, `unknown split "${split}"; choose from: train, validation, test`);
  return part;
}

function sidesOf(table: DataTable<ColumnName>): readonly Side[] {
  const { present } = table;
  if (!present.has('text') && !present.has('audio')) throw new MissingColumn(table, 'text');
  if (table.rows.length === 0) throw new InputError(`${table.path} has a header but no rows`);
  if (!present.has('text_b') && !present.has('audio_b')) return SIDES.slice(0, 1);
  for (const name of ['text', 'audio'] as const) {
    if (present.has(name) !== present.has(`${name}_b`))
      throw new MissingColumn(table, present.has(name) ? `${name}_b` : name);
  }
  return SIDES;
}

/** Puts utterances into documents, which needs `group` and `position` in every file. */
function placeInDocuments(entries: readonly (CorpusRow & { row: DataRow<ColumnName> })[]): void {
  for (const [group, members] of Map.groupBy(entries, (entry) => entry.group)) {
    const ordered = members.map((entry) => {
      const position = parseDecimal(entry.row.values.position);
      if (group === null) throw rowError(entry.table, entry.row, 'the group is empty; fill it in');
      if (position === null)
        throw rowError(entry.table, entry.row, `position "${entry.row.values.position}" is not a number`);
      return { entry, position };
    });
    ordered.sort((a, b) => a.position - b.position);
    const spoken = ordered.map(({ entry }) => entry.utterances[0]);
    const { utterances } = makeDocument(group as string, spoken);
    for (const [i, { entry, position }] of ordered.entries()) {
      if (position === ordered[i - 1]?.position) {
        throw rowError(entry.table, entry.row, `group "${group}" has position ${position} twice; renumber its rows`);
      }
      entry.utterances[0] = utterances[i];
    }
  }
}

export function entriesOf(sources: readonly SourceTable[], audioRoot?: string): CorpusRow[] {
  const rows = sources.flatMap(({ table }) => table.rows);
  const speakers = commonestSpellings(rows.flatMap(({ values }) => [values.speaker, values.speaker_b]));
  const groups = commonestSpellings(rows.map(({ values }) => values.group));
  const ids = corpusIds(sources);
  const sides = sidesOf(sources[0].table);
  const entries = sources.flatMap(({ table, part }, file) => {
    if (sidesOf(table).length !== sides.length) {
      throw new InputError(
        `only one of ${table.path} and ${sources[0].table.path} holds pairs; give them the same columns`,
      );
    }
    const spansIn = spanReader(table, audioRoot ?? dirname(table.path));
    return table.rows.map((row, i) => {
      const id = ids[file][i];
      const utterances = sides.map((side, s): Utterance => {
        const [text, spans] = [row.values[side.text], spansIn(row, side)];
        if (text.length > LONGEST_TEXT)
          throw rowError(table, row, `${side.text} is over the limit of ${LONGEST_TEXT} characters`);
        const speaker = speakers.get(row.values[side.speaker]) || null;
        return { id: sides.length > 1 ? `${id}:${'ab'[s]}` : id, text, speaker, spans, place: null };
      });
      return {
        table,
        row,
        id,
        utterances,
        group: groups.get(row.values.group) || null,
        part: part ?? partIn(table, row),
      };
    });
  });
  const ordered = sources.every(({ table }) => table.present.has('group') && table.present.has('position'));
  if (ordered && sides.length === 1) placeInDocuments(entries.filter(hasContent));
  return entries;
}

export function hasContent({ utterances }: CorpusRow): boolean {
  return utterances.every(({ text, spans }) => text !== '' || spans.length > 0);
}

/** Counts, for each file, the rows that lack something and so are not examples. */
export function noteLeftOut(entries: readonly CorpusRow[], lack: string): void {
  for (const [path, [{ row }, ...others]] of Map.groupBy(entries, ({ table }) => table.path))
    note(`${path}: rows without ${lack} are not examples (${others.length + 1}, the first is row ${row.number})`);
}

/** The rows that have text or audio, on both sides of a pair. */
export function withContent(entries: readonly CorpusRow[]): CorpusRow[] {
  const filled = entries.filter(hasContent);
  if (filled.length === 0 && entries.length > 0)
    throw new InputError(`${entries[0].table.path} has no row with text or audio; is the text column the right one?`);
  noteLeftOut(
    entries.filter((entry) => !hasContent(entry)),
    'text or audio',
  );
  return filled;
}

export function inputsOf(examples: readonly Pick<Example, 'utterances'>[]): InputMode {
  const has = (test: (utterance: Utterance) => boolean): boolean =>
    examples.some(({ utterances }) => utterances.some(test));
  if (!has(({ spans }) => spans.length > 0)) return 'text';
  return has(({ text }) => text !== '') ? 'text-audio' : 'audio';
}

/** The rows of a user's table in order, as examples without labels. */
export async function readExamples(path: string, columns?: Readonly<Record<string, string>>): Promise<Example[]> {
  const table = await readTable(path, { names: COLUMNS, columns });
  return withContent(entriesOf([{ table, part: 'test' }])).map(({ id, utterances, group }) => ({
    id,
    utterances,
    label: null,
    group,
  }));
}
