import { isUtf8 } from 'node:buffer';
import {
  asyncBufferFromFile,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { explain, InputError } from '../../../base/errors.ts';
import { total } from '../../../base/lists.ts';
import { checkUnpackedSize, readStart, withInput } from '../../files/files.ts';
import { unreadable } from '../../files/kinds.ts';
import { checkExtent, looseName, type Sheet, type Wanted } from './sheet.ts';
import { sheetOfObjects } from './values.ts';

const PER_SECOND: Readonly<Record<string, number>> = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };
const TIME_UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' };
const decoder = new TextDecoder();

/** Old writers do not mark text as text, so bytes are text wherever they can be. */
function stringFromBytes(bytes?: Uint8Array): string | Uint8Array | undefined {
  return bytes && isUtf8(bytes) ? decoder.decode(bytes) : bytes;
}

/** The shortest decimal that gives this float32: 62.1, not 62.099998474121094. */
function shortest(value: number): number {
  if (Number.isInteger(value)) return value;
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

/** What pandas keeps beside the data: the unit of each duration, and an index of evenly spaced numbers. */
interface PandasNotes {
  readonly columns?: readonly { field_name: string; numpy_type: string }[];
  readonly index_columns?: readonly (string | { name: string | null; start: number; step: number })[];
}

function pandasNotes({ key_value_metadata: notes }: FileMetaData): PandasNotes {
  return JSON.parse(notes?.find(({ key }) => key === 'pandas')?.value ?? '{}');
}

function converterOf({ columns }: PandasNotes, element: SchemaElement): ((value: number) => number) | undefined {
  const { type, logical_type: logical, name } = element;
  if (type === 'FLOAT') return shortest;
  const pandasType = columns?.find(({ field_name }) => field_name === name)?.numpy_type ?? '';
  const unit =
    logical?.type === 'TIME' ? TIME_UNITS[logical.unit] : /^(?:timedelta64|duration)\[(\w+)\]/.exec(pandasType)?.[1];
  return unit ? (value) => Number(value) / PER_SECOND[unit] : undefined;
}

/** Lists and bytes, such as embeddings and recordings, may be most of a file. They are unpacked only when asked for. */
function isWorthReading({ element, children }: SchemaTree, { names }: Wanted): boolean {
  const name = looseName(element.name);
  if ([...names].some((one) => one === name || one.startsWith(`${name}.`))) return true;
  return children.length === 0 && (element.type !== 'BYTE_ARRAY' || Boolean(element.converted_type));
}

function liesWithin(chunk: ColumnMetaData, bytes: number): boolean {
  const [start, size] = [chunk.dictionary_page_offset || chunk.data_page_offset, chunk.total_compressed_size].map(
    Number,
  );
  return start >= 0 && size >= 0 && start + size <= bytes;
}

async function readColumns(path: string, wanted: Wanted): Promise<Sheet> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const all = parquetSchema(metadata).children;
  const chosen = all.filter((column, i) => wanted.positions.includes(i) || isWorthReading(column, wanted));
  const columns = chosen.map(({ element }) => element.name);
  const chunks = metadata.row_groups
    .flatMap((group) => group.columns.flatMap(({ meta_data }) => meta_data ?? []))
    .filter(({ path_in_schema }) => columns.includes(path_in_schema[0]));
  // The library starts to read all columns at once, and leaves such an error uncaught.
  if (!chunks.every((chunk) => liesWithin(chunk, file.byteLength))) throw new Error('a column lies outside the file');
  checkExtent(path, Number(metadata.num_rows), all.length);
  // A run of equal values takes a few bytes, however long it is.
  checkUnpackedSize(
    path,
    total(chunks.map((chunk) => Math.max(Number(chunk.total_uncompressed_size), Number(chunk.num_values)))),
  );

  const rows = await parquetReadObjects({ file, metadata, columns, compressors, parsers: { stringFromBytes } });
  const notes = pandasNotes(metadata);
  for (const index of notes.index_columns ?? []) {
    if (typeof index === 'string' || index.name === null) continue;
    for (const [i, row] of rows.entries()) row[index.name] ??= index.start + i * index.step;
  }
  for (const { element } of chosen) {
    const convert = converterOf(notes, element);
    if (convert) for (const row of rows) row[element.name] &&= convert(row[element.name]);
  }
  return sheetOfObjects(
    path,
    rows,
    all.map(({ element }) => element.name),
  );
}

export function read(path: string, wanted: Wanted): Promise<Sheet> {
  return withInput(path, async () => {
    try {
      return await readColumns(path, wanted);
    } catch (error) {
      if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) throw error;
      throw await unreadable(path, await readStart(path, 1 << 16), 'parquet', explain(error));
    }
  });
}
