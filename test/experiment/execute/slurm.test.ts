import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../../src/base/lists.ts';
import { jobScript, ranges } from '../../../src/experiment/execute/slurm/scheduler.ts';
import { mamkit } from '../../support/cli.ts';
import { scratch } from '../../support/folders.ts';
import { standIns } from '../../support/programs.ts';

test('ranges name exactly the given tasks', () => {
  expect(ranges([1, 2, 3, 5, 7, 8])).toBe('1-3,5,7-8');
  const expand = (part) => {
    const [first, last = first] = part.split('-').map(Number);
    return range(last - first + 1).map((i) => first + i);
  };
  fc.assert(
    fc.property(fc.subarray(range(30), { minLength: 1 }), (tasks) => {
      expect(ranges(tasks).split(',').flatMap(expand)).toEqual(tasks);
    }),
  );
});

test('arguments reach the job unchanged', () => {
  const words = ["it's", '$HOME `pwd` *', 'two\nlines', '', '"\\'];
  const script = jobScript({ command: ['printf', '%s|', ...words], shards: { count: 9 } });
  const env = { ...process.env, SLURM_ARRAY_TASK_ID: '4' };
  expect(execFileSync('sh', { input: script, env, encoding: 'utf8' })).toBe(`${words.join('|')}|--shard|4/9|`);
});

test.each([
  ['--partition gpu', '--partition is for Slurm; add --executor slurm'],
  ['--executor slurm --shard 1/2', 'leave out --shard'],
  ['--executor slurm --fail-under macro_f1=0.5', 'add --wait'],
  ['--executor slurm', "run --executor slurm on a cluster's login node"],
])('bench %s is refused', async (options, message) => {
  const args = `bench --dataset demo --task asd ${options}`.split(' ');
  const { code, stderr } = await mamkit(args, { env: { PATH: scratch() } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

/** Submits a grid of three runs to stand-ins, and gives the arguments of each call of sbatch. */
async function submit(scripts, ...options) {
  const sbatch = 'cat >/dev/null; echo "$*" >>"$0.log"; echo 7';
  const { folder, PATH } = standIns({ squeue: '', scontrol: 'exit 1', sbatch, 'sbatch.log': '', ...scripts });
  const grid = 'bench --dataset demo --task asd --model bilstm --executor slurm'.split(' ');
  const result = await mamkit([...grid, ...options], { env: { PATH, SQUEUE_PARTITION: 'other' } });
  return { ...result, calls: readFileSync(join(folder, 'sbatch.log'), 'utf8').match(/^--.*/gm) ?? [] };
}

test.each([
  ['MaxArraySize            = 3', '1-2'],
  ['MaxArraySize            = 1001\nSchedulerParameters     = bf_continue,max_array_tasks=1', '1'],
])('arrays keep within %j, and every job asks for the GPU', async (configuration, indices) => {
  const { calls } = await submit({ scontrol: `echo '${configuration}'` }, '--gpus', 'a100:1');
  expect(calls).toEqual([
    expect.stringMatching(`-runs .*--array=${indices} .*--gres=gpu:a100:1`),
    expect.stringMatching(/-report .*--gres=gpu:a100:1/),
  ]);
});

test("a refusal keeps the site's own reason", async () => {
  const sbatch = `printf 'sbatch: error: %s\\n' QOSMinGRES 'Batch job submission failed: Job violates policy' >&2; exit 1`;
  const { code, stderr } = await submit({ sbatch });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: sbatch refused: QOSMinGRES; Batch job .*\n$/)]);
});

test.each([
  ['requeued is not', 'echo 5 1 PD', []],
  ['gone is', ':', [expect.stringContaining('--array=1 ')]],
])('a task that is completing and then %s submitted again', async (_, later, arrays) => {
  const squeue = `[ -z "$SQUEUE_PARTITION" ] || exit 0
case "$*" in *-runs) if [ -e "$0.asked" ]; then ${later}; else touch "$0.asked"; echo 5 1 CG; fi;; esac`;
  const { code, calls } = await submit({ squeue }, '--tasks', '1');
  expect([code, calls.filter((call) => call.includes('--array'))]).toEqual([0, arrays]);
});
