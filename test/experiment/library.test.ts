import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { mamkit } from '../support/cli.ts';
import { repository, scratch } from '../support/folders.ts';

const manual = readFileSync(join(repository, 'docs/library.md'), 'utf8');
const [plugin, program] = Array.from(manual.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);

function folderWith(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test("the manual's model runs as the manual says, and gets pairs, ablation and tuning", async () => {
  const cwd = folderWith({ 'gated.mjs': plugin, 'space.yaml': 'width: [4, 8]\n' });
  const command = /```sh\nmamkit (.*)\n/.exec(manual)[1].split(' ');
  const { cells } = JSON.parse((await mamkit([...command, '--seeds', '1', '--format', 'json'], { cwd })).stdout);
  const { scores } = cells.find(({ model }) => model === 'gated');
  expect(scores.macro_f1.mean).toBeGreaterThan(scores.floor + 0.2);

  const pairs = ['--dataset', 'demo', '--task', 'arc', '--model', './gated.mjs', '--set', 'epochs=1'];
  const run = join(cwd, (await mamkit(['train', ...pairs], { cwd })).stdout.trim());
  expect(await mamkit(['evaluate', run, '--ablate', 'audio'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('gated'),
  });
  expect((await mamkit(['tune', ...pairs, '--space', 'space.yaml'], { cwd })).stdout).toMatch(/width: [48]/);
});

test('an edit to a file that a model imports gives a new run', async () => {
  const cwd = folderWith({
    'part.mjs': 'export const name = "mine";',
    'mine.mjs': `import { neural, nn } from 'mamkit'; import { name } from './part.mjs';
      export default neural({ name, inputs: ['text'], defaults: { text_features: 'scratch', epochs: 1 },
        encode: (scope, { text }) => ({ text: nn.meanOverTime(text) }) });`,
  });
  const folder = async () =>
    (await mamkit(['train', '--dataset', 'demo', '--task', 'asd', '--model', './mine.mjs'], { cwd })).stdout;
  const first = await folder();
  expect(await folder()).toBe(first);
  appendFileSync(join(cwd, 'part.mjs'), '\n// edited');
  const stale = await mamkit(['predict', first.trim(), '--text', 'We must act.'], { cwd });
  expect([stale.code, stale.stderr]).toEqual([2, expect.stringContaining('mine has changed')]);
  expect(await folder()).toMatch(/^mamkit-results/);
  expect(await folder()).not.toBe(first);
});

test.each([
  ['export default 3;', 'must have a model as its default export'],
  ['export default {', 'cannot be loaded'],
])('the module `%s` is refused in one line', async (code, message) => {
  const cwd = folderWith({ 'bad.mjs': code });
  const result = await mamkit(['bench', '--dataset', 'demo', '--task', 'asd', '--model', './bad.mjs'], { cwd });
  expect([result.code, result.stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(message)]]);
});

test("the manual's program prints a table", () => {
  const cwd = folderWith({ 'main.mjs': program });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(repository, join(cwd, 'node_modules/mamkit'));
  const { status, stdout } = spawnSync(process.execPath, ['main.mjs'], { cwd, env: process.env, encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/'linear', 0\.\d+.*\| linear/s)]);
});
