import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { mamkit } from '../support/cli.ts';
import { scratch } from '../support/folders.ts';
import { writeGrid } from './grid.ts';

test('the whole 2024 grid is reported, each cell with its published score and each fusion with its gain', async () => {
  const results = process.env.MAMKIT_TEST_GRID ?? scratch();
  await writeGrid(results);
  const { cells, audio_gains } = JSON.parse((await mamkit(['report', results, '--format', 'json'])).stdout);
  expect(cells.reduce((sum, cell) => sum + cell.runs, 0)).toBe(1856);
  expect(cells.filter(({ published }) => published.length === 1)).toHaveLength(29 * 5);
  expect(audio_gains).toHaveLength(19 * 5);
  expect((await mamkit(['report', results, '--output', join(scratch(), 'grid.html')])).code).toBe(0);
});
