import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { range, total } from '../../../src/base/lists.ts';
import { joinSamples } from '../../../src/io/audio/cut.ts';
import { formatCsv, parseCsv } from '../../../src/io/formats/csv.ts';
import { withRecogniser } from '../../../src/speech/align/recogniser.ts';
import { timeSentences } from '../../../src/speech/align/timing.ts';
import { mamkit } from '../../support/cli.ts';
import { scratch } from '../../support/folders.ts';
import { alignWithCommand, boundaryErrors, debates, figure, heldOutTimit, record, transcriptOf } from './recordings.ts';

// One recording serves every test, so that the encoder runs once.
const { audio, placed } = await record(heldOutTimit());
const otherText = debates().flatMap(({ sentences }) => sentences);
let aligned = [];
beforeAll(async () => {
  aligned = await alignWithCommand(audio, placed);
});

const timesOf = (sentences) => sentences.map(({ start, end }) => [start, end]);

test('word and sentence boundaries are close to the hand-made ones', () => {
  expect(aligned.map(({ text }) => text)).toEqual(placed.map(({ text }) => text));
  const sentenceErrors = placed.flatMap((truth, i) => boundaryErrors(aligned[i], truth));
  expect(
    figure(
      'sentence boundaries within 150 ms',
      sentenceErrors.filter((error) => error <= 0.15).length / sentenceErrors.length,
    ),
  ).toBeGreaterThanOrEqual(0.98);

  const wordErrors = placed.flatMap(({ words, offset }, i) => {
    // TIMIT times the parts of a hyphenated word apart.
    let next = 0;
    return aligned[i].words.flatMap((word) => {
      const lettersOf = (text) => text.toLowerCase().replace(/[^a-z]/g, '');
      const first = next;
      for (let said = ''; said.length < lettersOf(word.text).length && next < words.length;)
        said += lettersOf(words[next++].text);
      return boundaryErrors(word, { offset, words: words.slice(first, next) });
    });
  });
  expect(figure('word boundaries', wordErrors.length)).toBeGreaterThan(1000);
  expect(figure('mean word boundary error', total(wordErrors) / wordErrors.length)).toBeLessThanOrEqual(0.04);
});

test('a recording of the start of its transcript aligns that part', async () => {
  const sentences = await alignWithCommand(audio, [...placed, ...otherText]);
  expect(timesOf(sentences.slice(0, placed.length))).toEqual(timesOf(aligned));
  expect(sentences.slice(placed.length).filter(({ status }) => status !== 'missing')).toEqual([]);
});

test('sentences that were never said do not move their neighbours', async () => {
  const sentences = await alignWithCommand(
    audio,
    placed.flatMap((one, i) => (i % 4 ? [one] : [otherText[i], one])),
  );
  expect(timesOf(sentences.filter(({ status }) => status !== 'missing'))).toEqual(timesOf(aligned));
});

test('a wrong transcript is an error, and nothing is written', async () => {
  const output = join(scratch(), 'out.csv');
  const run = await mamkit(['align', '--audio', audio, '--transcript', transcriptOf(otherText), '--output', output]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringMatching(/does not match the speech/) });
  expect(existsSync(output)).toBe(false);
});

test('half an hour of repeats does not drift', async () => {
  const once = await withRecogniser({}, (recogniser) => recogniser.read(audio));
  const tiles = range(10);
  const logProbabilities = joinSamples(tiles.map(() => once.logProbabilities));
  const tiled = { ...once, frames: tiles.length * once.frames, logProbabilities };
  const { sentences } = timeSentences(
    tiled,
    tiles.flatMap(() => placed.map(({ text }) => text)),
  );
  const offset = (tiles.length - 1) * once.frames * once.frameSeconds;
  expect(
    timesOf(sentences.slice(-placed.length))
      .flat()
      .map((time) => time - offset),
  ).toBeAllClose(timesOf(aligned), 0.002);
});

/** A user's corpus with the hand-made times, but for the sentences that `shift` moves. */
function corpusWith(sentences, shift) {
  const path = join(scratch(), 'corpus.csv');
  const rows = sentences.map(({ text, offset, words }, i) => {
    const times = [words[0].start, words.at(-1).end].map((time) => time + offset + shift(i));
    return [`s${i}`, audio, ...times, text, i % 2];
  });
  writeFileSync(path, formatCsv([['id', 'audio', 'start', 'end', 'text', 'label'], ...rows]));
  return path;
}

test('--dataset reports exactly the sentences whose times are wrong', async () => {
  const output = join(scratch(), 'checked.csv');
  const run = await mamkit([
    'align',
    '--dataset',
    corpusWith(placed, (i) => (i % 20 === 7 ? 1.2 : 0)),
    '--output',
    output,
  ]);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/joined.wav +64 .* yes/) });
  const rows = parseCsv(readFileSync(output, 'utf8')).slice(1);
  expect(rows.filter((row) => row.at(-1) !== 'agrees').map((row) => [row[0], row.at(-1)])).toEqual(
    ['s7', 's27', 's47'].map((id) => [id, 'disagrees']),
  );
});

test('a spot check notices a recording that has lost its first seconds', async () => {
  const check = (seconds) =>
    mamkit(['align', '--spot-check', '--dataset', corpusWith(placed.slice(0, 4), () => seconds)]);
  expect(await check(0)).toMatchObject({ code: 0, stdout: expect.stringMatching(/yes/) });
  expect(await check(3)).toMatchObject({ code: 1, stderr: expect.stringMatching(/1 of 1 recordings do not match/) });
});
