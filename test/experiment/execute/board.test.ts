import { afterEach, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { formatDuration, setQuiet } from '../../../src/base/log.ts';
import { lineOf, openBoard } from '../../../src/experiment/execute/board.ts';

afterEach(() => jest.restoreAllMocks().useRealTimers());

test('a line is one line of at most 80 columns, and keeps the time left', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '語', '😀', '\n', '\x1b[31m'),
    maxLength: 120,
    size: 'max',
  });
  fc.assert(
    fc.property(text, text, (label, detail) => {
      const line = lineOf(label, detail, '12h05m left');
      expect(stringWidth(line)).toBeLessThanOrEqual(80);
      expect(line).toMatch(/^\P{Cc}* 12h05m left$/u);
    }),
    { seed: 1, numRuns: 40 },
  );
});

function loggedRun() {
  const cell = { dataset: 'demo', task: 'asd', recipe: 'bilstm', folds: [] };
  const job = { runs: [{ cell, seed: 7 }], needs: { work: 1 } };
  const lines = [];
  jest.useFakeTimers();
  jest.spyOn(process.stderr, 'write').mockImplementation((line) => lines.push(line.replace('\r\x1b[J', '').trim()));
  setQuiet(false);
  process.env.TERM = 'dumb';
  const board = openBoard([job]);
  board.start(job);
  return { job, board, lines, until: (seconds) => jest.advanceTimersByTime(1000 * seconds - performance.now()) };
}

test('a log gets a line now and then, whose time left follows the pace since the first report', () => {
  const { job, board, lines, until } = loggedRun();
  // It resumed half way.
  for (const [seconds, fraction] of [
    [2, 0.5],
    [5, 0.52],
    [22, 0.6],
    [23, 0.61],
  ]) {
    until(seconds);
    board.update(job, fraction, `at ${fraction}`);
  }
  board.finish(job, false);
  board.stop();
  expect(lines).toEqual(['demo asd bilstm, seed 7: at 0.6 1m20s left', 'demo asd bilstm, seed 7: at 0.61 took 23s']);
});

test('a run that stops reporting gets a line every minute, with its time so far in place of a stale estimate', () => {
  const { job, board, lines, until } = loggedRun();
  board.update(job, 0, 'early');
  until(90);
  board.update(job, 0.9, 'late');
  until(220);
  board.finish(job, false);
  until(400);
  board.stop();
  expect(lines.map((line) => line.split(': ')[1])).toEqual([
    'early 1m00s so far',
    'late 10s left',
    'late 2m30s so far',
    'late 3m30s so far',
    'late took 3m40s',
  ]);
});

test('durations never read 60 of a unit', () => {
  expect([0.2, 59.6, 185, 3599.7, 7190].map(formatDuration)).toEqual(['0s', '1m00s', '3m05s', '1h00m', '2h00m']);
});
