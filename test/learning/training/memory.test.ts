import { expect, test } from '@jest/globals';
import { hostTensor } from '../../../src/base/host-tensor.ts';
import { range } from '../../../src/base/lists.ts';
import { toOnnx } from '../../../src/engine/graph/onnx.ts';
import { sum } from '../../../src/engine/graph/ops.ts';
import { INDICES, input } from '../../../src/engine/graph/tensor.ts';
import { attend } from '../../../src/engine/nn/attention.ts';
import { Scope } from '../../../src/engine/nn/scope.ts';
import { joinInTime, layoutOf } from '../../../src/engine/nn/sequence.ts';
import { withSession } from '../../../src/engine/runtime/session.ts';
import { trainingOf } from '../../../src/learning/training/fit.ts';
import { loopGraph } from '../../../src/learning/training/graphs.ts';
import { train } from '../../../src/learning/training/loop.ts';
import { batchSplitter, footprintOf } from '../../../src/learning/training/memory.ts';
import { Program } from '../../../src/learning/training/program.ts';
import { stepwiseUpdater } from '../../../src/learning/training/stepwise.ts';
import { runUpdates } from '../../../src/learning/training/updates.ts';
import { mamkit } from '../../support/cli.ts';
import { written } from '../../support/corpus.ts';
import { CPU } from '../../support/graphs.ts';
import { architecture, example, modelNamed, SMALL, utterance } from '../../support/networks.ts';

const classes = ['a', 'b', 'c'];
const words = (count, salt) =>
  range(count)
    .map((i) => `w${(i * 7 + salt) % 23}`)
    .join(' ');

async function trainingFor(lengths, settings) {
  const examples = lengths.map((length, i) => example(i % 3, utterance(i, words(length, i))));
  const program = await Program.fit(architecture(modelNamed('bilstm'), 'text', settings), classes, examples, [], CPU);
  return trainingOf(program, { classes, train: examples }, 1, null);
}

const SETTINGS = { ...SMALL, dropout: 0, learning_rate: 0.02, l2: 0.01, weight_decay: 0.1, clip_norm: 0.1 };

test.each([true, false])('a batch in parts makes the updates of the whole (touched rows: %s)', async (touched_rows) => {
  const { objective, step, batch, initialState } = await trainingFor([9, 2, 4, 3, 1], { ...SETTINGS, touched_rows });
  const [whole, split] = [initialState(), initialState()];
  const batches = [1, 2, 3].map((t) => ({ ...batch(range(5)), step: hostTensor('int64', [t]) }));
  const losses = await withSession(toOnnx(loopGraph(objective, step)), CPU, (session) =>
    runUpdates(session, step.variables, whole, batches),
  );
  const updater = stepwiseUpdater(objective, step, CPU);
  const parts = [[0], [2, 3, 1], [4]].map((part) => ({ feeds: batch(part), share: part.length / 5 }));
  for (const t of [1, 2, 3]) expect(await updater.run(split, parts, t)).toBeAllClose(losses[t - 1], 1e-6);
  await updater.close();
  for (const name of Object.keys(whole)) expect(split[name].data).toBeAllClose(whole[name].data, 1e-5);
});

test('training ends the same whichever batches are split', async () => {
  const training = await trainingFor(
    range(20).map((i) => 1 + (i % 6)),
    { ...SETTINGS, batch_size: 4, epochs: 2 },
  );
  let calls = 0;
  const validate = async () => ({ validation_loss: -++calls, validation_score: 0 });
  const split = (batch) => (batch.includes(7) || batch.includes(8) ? [batch.slice(0, 1), batch.slice(1)] : [batch]);
  const [whole, parted] = [
    await train({ ...training, validate }, CPU),
    await train({ ...training, validate, split }, CPU),
  ];
  for (const [name, { data }] of Object.entries(whole.weights))
    expect(parted.weights[name].data).toBeAllClose(data, 1e-4);
});

test('only a batch with a very long text is split, and never one with batch norm', async () => {
  const lengths = [20_000, ...range(12).map((i) => 150 + i)];
  const { split } = await trainingFor(lengths, {});
  expect(split(range(12)).map((part) => part.length)).toEqual([1, 11]);
  expect(split(range(13).slice(1))).toEqual([range(13).slice(1)]);
  expect((await trainingFor(lengths, { head_batch_norm: true })).split(range(12))).toEqual([range(12)]);
});

test('attention between two modalities is counted by the length of each, and over both by their sum', () => {
  const [text, audio] = ['text', 'audio'].map((name) => ({
    rows: input(`${name}.features`, { dtype: 'float32', shape: [null, 2] }),
    layout: layoutOf(input(`${name}.lengths`, INDICES)),
  }));
  const growth = (queries, keys) => {
    const footprint = footprintOf(sum(attend(new Scope({}), queries, keys, keys, { heads: 1 })));
    const at = (m, n) =>
      footprint([{ utterances: 1, longest: m + n, lengths: { 'text.lengths': m, 'audio.lengths': n } }]);
    return at(1000, 7000) / at(1000, 1000);
  };
  const both = joinInTime(text, audio);
  expect([growth(text, text), growth(text, audio), growth(both, both)].map(Math.round)).toEqual([1, 7, 16]);
});

test('a batch is split where a trained encoder would hold too much of it', async () => {
  const { step } = await trainingFor([3, 3], {});
  const extent = { utterances: 1, rows: 3, longest: 3, lengths: { 'text.lengths': 3 } };
  const split = (held) => batchSplitter(step, Array(4).fill({ ...extent, held }))(range(4));
  expect([split(1e8).length, split(3e8).length]).toEqual([1, 2]);
});

test('a test example that cannot fit is refused by its id, before any training', async () => {
  const parts = ['train', 'validation', 'test'];
  const rows = range(24).map((i) => `e${i},${words(i === 23 ? 20_000 : 5, i)},${classes[i % 2]},${parts[i >> 3]}`);
  const dataset = written({
    'c.csv': `id,text,label,split\n${rows.join('\n')}\n`,
    'attends.mjs': `import { neural, nn } from 'mamkit';
      export default neural({ name: 'attends', inputs: ['text'], defaults: { text_features: 'scratch' },
        encode: (scope, { text }) => ({ text: nn.meanOverTime({ ...text, rows: nn.attend(scope, text, text, text, { heads: 8 }) }) }) });`,
  });
  const env = { SLURM_MEM_PER_NODE: '8000' };
  const { code, stderr } = await mamkit(
    ['bench', '--dataset', dataset, '--model', dataset.replace('c.csv', 'attends.mjs')],
    { env },
  );
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/too long for this model: example e23: 20000 tokens.*cut it shorter/),
  ]);
});
