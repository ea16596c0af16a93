import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseTranscript } from '../../../src/speech/align/prose.ts';
import { splitSentences } from '../../../src/speech/align/sentences.ts';
import { spokenWords } from '../../../src/speech/align/spoken.ts';
import { readTranscript } from '../../../src/speech/align/transcripts/registry.ts';
import { scratch } from '../../support/folders.ts';

test.each([
  ['In 1960, 2005 and 2016', 'in nineteen sixty two thousand five and twenty sixteen'],
  ["1900 1905 the 1980s '60s", 'nineteen hundred nineteen oh five the nineteen eighties sixties'],
  ['1,250,017 or 3.14 or .5', 'one million two hundred fifty thousand seventeen or three point one four or point five'],
  ['$1 $4.50 $2.5 billion, £3m', 'one dollar four dollars fifty two point five billion dollars three million pounds'],
  ['a $20-billion cut', 'a twenty billion dollars cut'],
  ['12% & 0.5%', 'twelve percent and zero point five percent'],
  ['21st 12th 30th 2nd', 'twenty first twelfth thirtieth second'],
  ['at 9:05 or 10:00 on 9/11', 'at nine oh five or ten on nine eleven'],
  ['Mr. Smith, Jr., of the U.S.', 'mister smith junior of the u s'],
  ['COVID-19 isn’t over—“really”', "covid nineteen isn't over really"],
  ['We won (APPLAUSE) [crosstalk 00:01:02] (Laughter.) (and I mean it)', 'we won and i mean it'],
])('%j is said as a speaker would', (written, said) => {
  expect(
    spokenWords(written)
      .flatMap(({ spoken }) => spoken)
      .join(' '),
  ).toBe(said);
});

test('words keep their spelling', () => {
  expect(
    spokenWords('A $5 billion -- "well-known" cut.')
      .map(({ text }) => text)
      .join('|'),
  ).toBe('A|$5|billion|"well-known"|cut.');
});

describe('running prose', () => {
  test.each([
    'Mr. Nixon spoke.|Dr. King did not.',
    'The U.S. Senate met in the U.S.|We did not.',
    'John F. Kennedy won.|So did I.|Nixon lost.',
    'It cost $3.5 billion.|40% was lost!|Why?|"Ask him."|He said no.|No. 5 knows.',
    'Roe v. Wade stands... for now.|Is it "settled?" he asked.',
    'We will (APPLAUSE) win.',
    'I said -- and say -- that --|GORE: No.',
  ])('%s', (marked) => {
    expect(splitSentences(marked.replaceAll('|', ' '))).toEqual(marked.split('|'));
  });

  test('no word is lost or changed', () => {
    const words = fc.constantFrom('Mr.', 'U.S.', 'We', 'go.', 'now?', '"Yes."', '3.5', 'and', 'I.', 'É');
    fc.assert(
      fc.property(fc.array(words), (list) => {
        expect(splitSentences(list.join(' ')).join(' ')).toBe(list.join(' '));
      }),
    );
  });
});

const read = (text, split) => parseTranscript(text, split).map(({ speaker, text }) => `${speaker ?? '-'}/${text}`);

describe('plain transcripts', () => {
  const [agree, but] = ['I agree with Mr. Kennedy on that, and on much else.', 'But not on taxes.'];

  test.each([
    ['lines', `MR. NIXON: ${agree}\n${but}\n(APPLAUSE)\nMcCAIN: Thank you.\n`],
    ['paragraphs', `MR. NIXON: ${agree} ${but} (APPLAUSE)\r\n\r\nMcCAIN: Thank you.`],
    ['one line', `MR. NIXON: ${agree} (APPLAUSE) ${but} McCAIN: Thank you.`],
    [
      'wrapped',
      `MR. NIXON: I agree with Mr.\nKennedy on that, and on much\nelse. ${but}\nMcCAIN (smiling): Thank you.`,
    ],
    ['tags on their own lines', `MR. NIXON:\n${agree} ${but}\n\nMcCAIN:\nThank you.`],
  ])('%s', (_, text) => {
    expect(read(text)).toEqual([`MR. NIXON/${agree}`, `MR. NIXON/${but}`, 'McCAIN/Thank you.']);
  });

  test('tags in mixed case, with times', () => {
    const text = 'Joe Biden: (00:12)\nYes. No.\n\nSpeaker 2 (01:05):\nWhy?';
    expect(read(text)).toEqual(['Joe Biden/Yes.', 'Joe Biden/No.', 'Speaker 2/Why?']);
  });

  test('a colon in a sentence is no tag', () => {
    const lines = ['We won.', 'Remember: we won.', 'Let me say this: no.'];
    expect(read(lines.join('\n'))).toEqual(lines.map((line) => `-/${line}`));
  });

  test('lines without punctuation stay apart, and --split overrules the guess', () => {
    expect(read('we won\nthey lost')).toEqual(['-/we won', '-/they lost']);
    expect(read('Yes. No.\nMaybe.', 'lines')).toEqual(['-/Yes. No.', '-/Maybe.']);
  });
});

describe('transcript files', () => {
  const file = (name, content) => {
    const path = join(scratch(), name);
    writeFileSync(path, content);
    return path;
  };

  test('a CSV of turns is split, under its own column names', async () => {
    const path = file('t.csv', 'Who;minute;Speech\nAnn;1;"Yes; we can. We will."\nBo;2;No.\n');
    const { sentences, otherColumns } = await readTranscript(path, { columns: { text: 'Speech', speaker: 'Who' } });
    expect(otherColumns).toEqual(['minute']);
    expect(sentences.map(({ speaker, text, others }) => [speaker, text, ...others])).toEqual([
      ['Ann', 'Yes; we can.', '1'],
      ['Ann', 'We will.', '1'],
      ['Bo', 'No.', '2'],
    ]);
  });

  test('a row with nothing to say is dropped', async () => {
    const { sentences } = await readTranscript(file('t.csv', 'speaker,text\nAnn,Yes.\n,(APPLAUSE)\nBo,\n'));
    expect(sentences.map(({ text }) => text)).toEqual(['Yes.']);
  });

  test('rows with ids or labels stay whole', async () => {
    const { sentences } = await readTranscript(file('t.csv', 'id,text,label,start\n007,ANN: Yes. We can.,claim,3\n'));
    expect(sentences).toEqual([{ id: '007', speaker: 'ANN', text: 'Yes. We can.', others: ['claim'] }]);
  });

  test.each([
    ['t.txt', '\n(APPLAUSE)\n', /holds no sentences/],
    ['t.csv', 'speaker,words\nAnn,Hello\n', /no column "text"/],
    ['t.txt', 'a '.repeat(3_000_000), /over the limit/],
  ])('%s is refused with its cause (%#)', async (name, content, message) => {
    await expect(readTranscript(file(name, content))).rejects.toThrow(message);
  });
});
