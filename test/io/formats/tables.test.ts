import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { loadCorpus } from '../../../src/corpora/load.ts';
import { parseSeconds } from '../../../src/io/formats/cells.ts';
import { formatCsv } from '../../../src/io/formats/csv.ts';
import { readTable } from '../../../src/io/formats/table.ts';
import { written } from '../../support/corpus.ts';
import { repository } from '../../support/folders.ts';

// test/oracles/user_files.py made these.
const made = (name) => join(repository, 'test/fixtures/user-files', name);
const NAMES = ['id', 'text', 'label', 'audio'];
const read = (path, columns = {}) => readTable(path, { names: NAMES, required: ['text'], columns });
const column = async (path, name) => (await read(path, { text: name })).rows.map(({ values }) => values.text);
const pairs = async (path, columns) =>
  (await read(path, columns)).rows.map(({ values }) => [values.text, values.label]);

test.each(
  'corpus.tsv corpus.jsonl corpus.json columns.json split.json schema.json hub.json corpus.parquet zstd.parquet corpus.xlsx'.split(
    ' ',
  ),
)('%s is the corpus of corpus.csv', async (name) => {
  const [corpus, expected] = await Promise.all([name, 'corpus.csv'].map((file) => loadCorpus({ dataset: made(file) })));
  expect(corpus).toEqual(expected);
  expect(corpus.classes).toEqual(['0', '1']);
  expect(corpus.examples.map(({ id }) => id)).toEqual(
    Array.from({ length: 30 }, (_, i) => String(2n ** 53n + BigInt(i))),
  );
});

test('any cells are the same in JSON as in CSV', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'NaN', '"', '\\', ' ', '12345678901234567', ',', ':', 'é') });
  const rows = fc.array(fc.tuple(fc.bigInt(), text, fc.integer()), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(rows, fc.boolean(), async (table, asLines) => {
      const objects = table.map(([id, text, label]) => `{"id":${id},"text":${JSON.stringify(text)},"label":${label}}`);
      const json = await read(written({ 'a.json': asLines ? objects.join('\n') : `[${objects.join(',\n')}]` }));
      const csv = await read(
        written({ 'a.csv': formatCsv([NAMES.slice(0, 3), ...table.map((row) => row.map(String))]) }),
      );
      expect(json.rows.map(({ values }) => values)).toEqual(csv.rows.map(({ values }) => values));
    }),
  );
});

test.each([
  ['times.parquet', 'float32'],
  ['times.parquet', 'duration'],
  ['times.parquet', 'clock'],
  ['sheets.xlsx#Times', 'number'],
  ['sheets.xlsx#Times', 'duration'],
  ['sheets.xlsx#Times', 'clock'],
])('%s has seconds in %s', async (name, theirs) => {
  expect((await column(made(name), theirs)).map(parseSeconds)).toEqual([0.3, 62.1, 3601.25]);
});

test('ids that pandas stores only as a range are read', async () => {
  expect(await column(made('times.parquet'), 'id')).toEqual(['10', '20', '30']);
});

describe('a workbook', () => {
  test('gives the one sheet that has the columns', async () => {
    const { rows } = await readTable(made('sheets.xlsx'), { names: ['flag', 'broken'] });
    expect(rows[0]).toMatchObject({ number: 3, values: { flag: 'true', broken: '' } });
  });

  test('gives a sheet to each split', async () => {
    const files = { train: made('sheets.xlsx#train'), test: made('sheets.xlsx#test') };
    const { examples, split } = await loadCorpus({ dataset: written({ 'a.yaml': JSON.stringify({ files }) }) });
    expect(examples.find(({ id }) => id === split.test[0]).utterances[0].text).toBe('We must test.');
  });

  test('with ids as numbers is refused, since Excel rounds them', async () => {
    await expect(loadCorpus({ dataset: made('numeric-ids.xlsx') })).rejects.toThrow('rounded the id');
  });

  /** A zip file of one part that holds `size` bytes and claims `claimed`. */
  function zipOf(size, claimed) {
    const [name, data] = [Buffer.from('xl/a.xml'), deflateRawSync(Buffer.alloc(size))];
    const fields = (length, entries) => {
      const bytes = Buffer.alloc(length);
      for (const [at, value] of Object.entries(entries)) bytes.writeUInt32LE(value, Number(at));
      return bytes;
    };
    const local = fields(30, { 0: 0x04034b50, 8: 8, 18: data.length, 22: claimed, 26: name.length });
    const central = fields(46, { 0: 0x02014b50, 10: 8, 20: data.length, 24: claimed, 28: name.length });
    const end = fields(22, { 0: 0x06054b50, 8: 0x10001, 12: 46 + name.length, 16: 30 + name.length + data.length });
    return written({ 'a.xlsx': Buffer.concat([local, name, data, central, name, end]) });
  }

  test('is not unpacked beyond the limit, nor beyond what it claims', async () => {
    await expect(read(zipOf(10, 300e6))).rejects.toThrow('over the limit of 250.0 MB when unpacked');
    await expect(read(zipOf(1e6, 10))).rejects.toThrow(/cannot be read as an Excel workbook \(too many bytes/);
  });
});

test('a nested column can be left unread, or one of its fields chosen', async () => {
  const audio = async (theirs) => (await read(made('hub-audio.parquet'), { audio: theirs })).rows[1].values;
  expect(await audio('-')).toEqual({ id: '', text: 'It costs.', label: '1', audio: '' });
  expect((await audio('audio.path')).audio).toBe('b.wav');
});

test.each([
  ['sheets.xlsx', {}, /several sheets \(it has: Notes, Times, train, test\); choose one, as in ".*sheets.xlsx#train"/],
  ['sheets.xlsx#dev', {}, /has no sheet "dev"/],
  ['sheets.xlsx#Times', { text: 'minutes' }, /row 3: "minutes" is 1:02:00, since Excel reads 1:02 as hours/],
  ['formula.xlsx', {}, /formulas that were never calculated, such as in B2/],
  ['far-corner.xlsx', {}, /1048576 rows of 16384 columns, over the limit/],
  ['repeated.parquet', {}, /over the limit of 250.0 MB when unpacked/],
  ['hub-audio.parquet', {}, /row 1: "audio" holds fields \(audio.bytes, audio.path\).*--columns audio=-$/],
  ['hub-audio.parquet', { audio: 'audio.bytes' }, /holds bytes/],
  ['hub-audio.parquet', { audio: '-', text: 'tokens' }, /row 1: "tokens" holds a list/],
  ['gone.parquet', {}, /does not exist/],
])('%s with %j is refused', async (name, columns, message) => {
  await expect(read(made(name), columns)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
});

test.each([
  ['a.jsonl', '\ufeff{"text": "a", "label": 1.0, "x": [1]}\r\n\r\n{"text": "b", "label": NaN}\r\n', {}],
  ['a.json', '{"text": ["a", "b"], "label": [1, null]}', {}],
  ['a.json', '{"version": 2, "data": [{"text": "a", "label": 1}, {"text": "b"}]}', {}],
  ['a.json', '[["text", "label"], ["a", 1], ["b", null]]', {}],
  ['a.jsonl', '["a", 1]\n["b", null]', { text: '#1', label: '#2' }],
  ['a.jsonl', '{"x": {"y": "a"}, "label": 1}\n{"x": {"y": "b"}}', { text: 'x.y' }],
  ['a.txt', '\nx, y\t1\ta\nstart\t\tb\n', { text: '#3', label: '#2' }],
  ['a.csv', 'x\ty,a,1\nz,b,\n', { text: '#2', label: '#3' }],
  ['a.csv', 'text,label\na,1\nb,\n', { text: '#1', label: '#2' }],
  ['a.csv', 'x,x,label\nz,a,1\nz,b,\n', { text: '#2' }],
  ['a.csv', 'text,label,note\na,1\nb,,fine\n', {}],
])('%s holding %j has two rows', async (name, content, columns) => {
  expect(await pairs(written({ [name]: content }), columns)).toEqual([
    ['a', '1'],
    ['b', ''],
  ]);
});

test.each([
  ['without a header', '"We must.\t1\nNo.\t0\nSo there."\t1\n', { text: '#1', label: '#2' }],
  ['among short rows', 'text\tlabel\tnote\n"We must.\t1\nNo.\t0\nSo there."\t1\tfine\n', {}],
])('a quotation over rows loses none %s', async (_, content, columns) => {
  expect(await pairs(written({ 'a.tsv': content }), columns)).toHaveLength(3);
});

const parquet = readFileSync(made('corpus.parquet'));

test.each([
  ['a.jsonl', '{"text": "a"}\n\n{"text": "b"', /a.jsonl, row 3: it is not valid JSON/],
  ['a.jsonl', '{"text": "a"}\n{"text": ["b"]}', /row 2: "text" holds a list/],
  ['a.json', '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', /several lists .*a.json#train/],
  ['a.json', '{"text": ["a", "b"], "label": [1]}', /"label" and "text" have different rows/],
  ['a.json', '[]', /has no rows/],
  ['a.csv', 'text,note,label\na,b\n', /row 2: it has 2 cells but the header has 3/],
  ['a.csv', 'We must act.,1\nNo.,0\n', /seems to lack a header/],
  ['a.pdf', '%PDF-1.4\n1 0 obj\n', /a.pdf is a PDF document; give a table in one of these formats/],
  ['a.csv', parquet, /a.csv is a Parquet file; .*named to match: .*\.parquet/],
  ['a.csv', readFileSync(made('corpus.xlsx')), /is an Excel workbook/],
  ['a.xlsx', readFileSync(made('transcript.docx')), /is a Word document/],
  ['a.xls', Buffer.from('d0cf11e0a1b11ae100000000', 'hex'), /is an Excel 97-2003 workbook/],
  ['a.pkl', Buffer.from('80049510000000', 'hex'), /is a Python pickle/],
  ['a.jsonl.gz', gzipSync('{}'), /is compressed with gzip/],
  ['a.flac', readFileSync(made('../faults/speech.flac')), /is a recording/],
  ['a.csv', '<!DOCTYPE html>\n<html>', /is a web page/],
  ['a.parquet', 'version https://git-lfs.github.com/spec/v1\n', /is a Git LFS pointer/],
  ['a.parquet', parquet.subarray(0, 900), /cannot be read as a Parquet file/],
  // This byte of the footer marks where a column starts.
  ['a.parquet', parquet.with(1645, 0xf5), /cannot be read as a Parquet file \(a column lies outside the file\)/],
  ['a.xlsx', 'text,label\n', /cannot be read as an Excel workbook/],
  ['a.csv', Buffer.from('\ufefftext,label\n', 'utf16le'), /is not UTF-8 text/],
])('%s is refused for what it is (%#)', async (name, content, message) => {
  await expect(read(written({ [name]: content }))).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
});
