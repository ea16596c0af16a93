import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatCsv } from '../../../src/io/formats/csv.ts';
import { csvOf } from '../../../src/speech/page/browser/csv.ts';
import { backgroundOf } from '../../../src/speech/page/classes.ts';
import { listeningPage } from '../../../src/speech/page/html.ts';
import { dataOf } from './support.ts';

const awkward = fc.string({
  unit: fc.constantFrom(...'a1 =+-@\'",;\t\r\n.é', '</script>', '<!--', '<script>', '\u2028', '$&'),
});

function contentOf(text, recording = '/talks/a.mp3') {
  const clips = [{ recording, start: 0, end: 1 }];
  const sentences = [{ id: '1', text, speaker: text, group: null, position: 1, clips, others: [] }];
  return { title: text, sentences, otherColumns: [], layers: [] };
}

test('the browser writes the CSV that the commands write', () => {
  const rows = fc.array(fc.array(fc.oneof(awkward, fc.integer(), fc.constant(null)), { minLength: 2 }));
  fc.assert(
    fc.property(rows, (table) => expect(csvOf(table)).toBe(formatCsv(table))),
    { numRuns: 300 },
  );
});

test('no text adds markup to the page, and each comes back whole', () => {
  const tags = (html) => html.split('<').length;
  const plain = tags(listeningPage(contentOf('plain')));
  fc.assert(
    fc.property(awkward, (text) => {
      const html = listeningPage(contentOf(text));
      expect([tags(html), dataOf(html).sentences[0].text]).toEqual([plain, text]);
    }),
  );
});

test('a recording is named relative to the page, as a URL', () => {
  const urlOf = (output) => dataOf(listeningPage(contentOf('a', '/talks/no: #1?.mp3'), output)).sentences[0].clips[0];
  expect(['/talks/a.html', '/pages/a.html', undefined].map((output) => urlOf(output).recording)).toEqual([
    'no%3A%20%231%3F.mp3',
    '../talks/no%3A%20%231%3F.mp3',
    'file:///talks/no:%20%231%3F.mp3',
  ]);
});

test('the class that means "nothing here" is known by its name', () => {
  const tasks = [
    ['claim', 'Other'],
    ['not-fallacy', 'fallacy'],
    ['support', 'no relation'],
    ['notable', 'normal'],
  ];
  expect(tasks.map(backgroundOf)).toEqual([1, 0, 1, -1]);
});
