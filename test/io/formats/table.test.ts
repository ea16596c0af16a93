import { truncateSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { setQuiet } from '../../../src/base/log.ts';
import { parseSeconds } from '../../../src/io/formats/cells.ts';
import { formatCsv, parseCsv } from '../../../src/io/formats/csv.ts';
import { readTable } from '../../../src/io/formats/table.ts';
import { written } from '../../support/corpus.ts';

setQuiet(true);
const read = (content, options = {}) =>
  readTable(written({ 'a.csv': content }), { names: ['text', 'label'], required: ['label'], ...options });
const valuesOf = async (content, options) => (await read(content, options)).rows.map(({ values }) => values);

describe('readTable', () => {
  test.each([
    ['a clean file', 'text,label\n"Yes, café",a\nNo,b\n'],
    ['a BOM and CRLF', '\ufefftext,label\r\n"Yes, café",a\r\nNo,b'],
    ['mixed line ends', 'text,label\r"Yes, café",a\r\nNo,b\n'],
    ['semicolons', 'text;label\nYes, café;a\nNo;b\n'],
    ['tabs and an empty first cell', 'note\ttext\tlabel\n\tYes, café\ta\n\tNo\tb\n'],
    ["Excel's sep line", 'sep=;\ntext;label\nYes, café;a\nNo;b\n'],
    ['header case and spaces', ' Text , "LABEL" \n"Yes, café" , a\nNo ,b \n'],
    ['blank rows', '\n\ntext,label\n\n"Yes, café",a\n,\n \nNo,b\n,,\n'],
    ['titles', 'My "best" corpus, v2\nlabel\n\ntext;label\nYes, café;a\nNo;b\n'],
    ['an index and trailing delimiters', ',label,text,\n0,a,"Yes, café",\n1,b,No,,\n'],
    ['a repeated header', 'text,label\n"Yes, café",a\ntext,label\nNo,b\n'],
    ['decomposed accents', 'text,label\n"Yes, cafe\u0301",a\nNo,b\n'],
  ])('reads %s', async (_, content) => {
    expect(await valuesOf(content)).toEqual([
      { text: 'Yes, café', label: 'a' },
      { text: 'No', label: 'b' },
    ]);
  });

  test('keeps line breaks and stray quotes in text', async () => {
    expect((await valuesOf('text,label\r\n"one\r\ntwo",a\r\n'))[0].text).toBe('one\ntwo');
    const texts = (await valuesOf('text\tlabel\nHe said "no"\ta\n"No" he said\tb\n')).map(({ text }) => text);
    expect(texts).toEqual(['He said "no"', '"No" he said']);
  });

  test.each([
    ['prose with a comma', 'text,label\n"One, two\nthree",a\nNo,b\n', 'One, two\nthree'],
    ["a spreadsheet's TSV", 'label\ttext\na\t"One\n""two"""\nb\tNo\n', 'One\n"two"'],
    ['a doubtful CSV, once its header is quoted', '"text","label"\n"Yes,b\nNo",a\nNo,b\n', 'Yes,b\nNo'],
    ['a doubtful TSV, once its header is quoted', '"text"\t"label"\n"Yes\tb\nNo"\ta\nNo\tb\n', 'Yes\tb\nNo'],
  ])('reads a cell of several lines in %s', async (_, content, text) => {
    expect(await valuesOf(content)).toEqual([
      { text, label: 'a' },
      { text: 'No', label: 'b' },
    ]);
  });

  test('renames columns, even to one another', async () => {
    const columns = { text: 'Label', label: 'the stance' };
    expect(await valuesOf('label,text,The_Stance\nx,y,z\n', { columns })).toEqual([{ text: 'x', label: 'z' }]);
  });

  test.each([
    ['text,label\n"a\nb",x\n\nYes, no,a\n', /a\.csv, row 4: it has 3 cells but the header has 2; put quotes/],
    ['text,label\nYes\n', /row 2: it has 1 cell/],
    ['text,label\nYes,a\n"No,b\nMaybe,a\n', /row 3: a quote is never closed/],
    ['text,label\n"Yes,a\nHe said "no",b\n', /row 2: a cell spans lines/],
    ['text,label\n"Yes,a\nNo",b\nMaybe,a\n', /row 2: its quotes enclose several lines/],
    ['text\tlabel\n"Yes\ta\nno label\nNo"\tb\n', /row 2: its quotes enclose several lines/],
    ['label\n"Yes\nNo"\n', /row 2: its quotes enclose several lines/],
    ['text,label\n"Yes,1\nWell,2\nNo",3\n', /row 2: its quotes enclose several lines/],
    ['text\tlabel\n"Yes\ta\nNo\tb\nMaybe\n', /row 4: it has 1 cell/],
    ['text,label,Label\na,b,c\n', /2 columns named "label"/],
    ['tweet;stance\na;b\n', /no column "label" \(it has: tweet, stance\); name it with --columns label=NAME/],
    [' \n', /is empty/],
    [Buffer.from('text,label\ncafé,a\n', 'latin1'), /not UTF-8/],
    [`text,label\n${'a'.repeat(1_100_000)},b\n`, /row 2: it is over the limit/],
  ])('names the fault in bad file %#', (content, message) => expect(read(content)).rejects.toThrow(message));

  test('refuses an unknown name in --columns, and a file past the size limit', async () => {
    await expect(read('a\n', { columns: { txt: 'a' } })).rejects.toThrow('"txt"; choose from: text, label');
    const path = written({ 'big.csv': '' });
    truncateSync(path, 300e6);
    await expect(readTable(path, { names: ['text'] })).rejects.toThrow('the limit is 250.0 MB');
  });
});

describe('formatCsv', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'\'"=+-@ ,;\t\r\n1.aé') });
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1 });

  test('reads back unchanged', () => {
    fc.assert(
      fc.property(rows, (table) => void expect(parseCsv(formatCsv(table))).toEqual(table)),
      { numRuns: 500 },
    );
  });

  test('gives a spreadsheet no formula, and leaves numbers alone', () => {
    fc.assert(
      fc.property(rows, (table) => {
        const formulas = parse(formatCsv(table))
          .flat()
          .filter((text) => /^\s*[=+\-@]/.test(text) && Number.isNaN(Number(text)));
        expect(formulas).toEqual([]);
      }),
    );
    expect(formatCsv([['=1+1', -1e-7, '-1', null]])).toBe("'=1+1,-1e-7,-1,\n");
  });

  test("reads back as a user's table", async () => {
    expect(
      await valuesOf(
        formatCsv([
          ['text', 'label'],
          ['@bob =no', "'Tis"],
        ]),
      ),
    ).toEqual([{ text: '@bob =no', label: "'Tis" }]);
  });
});

test('parseSeconds', () => {
  expect(['62.1', '62,1', '1:02.1', '01:02,100', '0:01:02.1'].map(parseSeconds)).toEqual(Array(5).fill(62.1));
  expect(parseSeconds('90:00')).toBe(5400);
  expect(['', '-1', '1:75', '1:75:00', '1,234.5', 'soon', '1e999'].map(parseSeconds)).toEqual(Array(7).fill(null));
});
