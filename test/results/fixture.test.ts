import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { prepareGates } from '../../src/report/gates.ts';
import { render, summarise } from '../../src/report/index.ts';
import { runFolder } from '../../src/results/folder.ts';
import { readResults } from '../../src/results/read.ts';
import { repository } from '../support/folders.ts';

// Written by `mamkit bench` 0.1.0 on the demo corpus. Never regenerate it: a new format gets a folder of its own.
const FIXTURE = join(repository, 'test/fixtures/results-format-1');

test('a results folder of format 1 opens, with the scores that scikit-learn gets from its predictions', async () => {
  const runs = readResults([FIXTURE]);
  expect(runs.map(({ description }) => runFolder(FIXTURE, description))).toEqual(runs.map(({ folder }) => folder));
  const summary = summarise(runs);
  const expected = JSON.parse(readFileSync(join(repository, 'test/oracles/expected/report.json'), 'utf8'));
  expect([runs.length, expected.length]).toEqual([14, 4]);
  const numbers = ({ headline, macro_f1, accuracy, floor }) => [
    ...[headline, macro_f1, accuracy].flatMap(({ mean, std }) => [mean, std]),
    floor,
  ];
  for (const each of expected) {
    const cell = summary.report.cells.find(
      ({ dataset, task, recipe }) => `${[dataset, task, recipe]}` === `${each.cell}`,
    );
    expect(numbers(cell.scores)).toBeAllClose(numbers(each), 1e-12);
  }
  expect(await render(summary, 'md')).toContain('| Model | demo asd | demo afc | demo afd [limit 30] |');
});

test('its report of schema version 1 still serves as a baseline', async () => {
  const applyGates = await prepareGates({ baseline: join(FIXTURE, 'report.json'), tolerance: 0 }, 'test');
  expect(() => applyGates(summarise(readResults([FIXTURE])).report)).not.toThrow();
});
