import { describe, expect, test } from '@jest/globals';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { InputError } from '../../../src/base/errors.ts';
import { readTable } from '../../../src/io/formats/table.ts';
import { written } from '../../support/corpus.ts';

const NAMES = ['text', 'label', 'id', 'speaker'];
const RUNS = { numRuns: 400 };

/** Tables of one to four columns. A cell is a word with any of `marks` around and inside it, or is empty. */
function tables(marks) {
  const mark = fc.oneof(
    fc.constant(''),
    fc.constant('"'),
    fc.string({ unit: fc.constantFrom(...marks), maxLength: 2 }),
  );
  const word = fc.constantFrom('a', 'b', 'We must');
  const filled = fc.oneof(
    word,
    fc.tuple(mark, word, fc.oneof(fc.constant(''), mark), word, mark).map((parts) => parts.join('')),
  );
  const cell = fc.oneof({ arbitrary: filled, weight: 9 }, fc.constant(''));
  return fc.shuffledSubarray(NAMES, { minLength: 1 }).chain((header) => {
    const row = fc.tuple(...header.map(() => cell)).filter((cells) => cells.some(Boolean));
    return fc.array(row, { minLength: 1, maxLength: 6 }).map((rows) => [header, ...rows]);
  });
}

/** The number of rows, or `null` for a refusal. */
function countRows(name, content) {
  return readTable(written({ [name]: content }), { names: NAMES }).then(
    ({ rows }) => rows.length,
    (error) => {
      if (error instanceof InputError) return null;
      throw error;
    },
  );
}

const lineEnd = fc.constantFrom('\n', '\r\n');

describe('no table loads with another number of rows', () => {
  test('cells joined by tabs, whatever their quotes', async () => {
    let refused = 0;
    await fc.assert(
      fc.asyncProperty(tables('"\',; '), lineEnd, async (table, end) => {
        const content = table.map((cells) => cells.join('\t') + end).join('');
        const count = await countRows('a.tsv', content);
        if (count === null && (table[0].length === 1 || content.includes('""'))) refused++;
        else expect(count).toBe(table.length - 1);
      }),
      RUNS,
    );
    expect(refused).toBeLessThan(RUNS.numRuns / 10);
  });

  // A cell with both tabs and line breaks can be byte for byte a quotation over rows, so no reader could count both.
  test.each([
    ['a.csv', ',', '",;\t\n '],
    ['a.csv', ';', '",;\t\n '],
    ['a.tsv', '\t', '",;\n '],
    ['a.txt', '\t', '",;\t '],
  ])("a spreadsheet's %s with %j between cells", async (name, delimiter, marks) => {
    let refused = 0;
    await fc.assert(
      fc.asyncProperty(tables(marks), lineEnd, fc.boolean(), async (table, end, quoted) => {
        const content = stringify(table, { delimiter, record_delimiter: end, quoted, quoted_match: /\n/ });
        const count = await countRows(name, content);
        if (count === null) refused++;
        else expect(count).toBe(table.length - 1);
      }),
      RUNS,
    );
    expect(refused).toBeLessThan(RUNS.numRuns / 10);
  });
});
