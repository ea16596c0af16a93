import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { hostTensor } from '../../../src/base/host-tensor.ts';
import { range, total } from '../../../src/base/lists.ts';
import { Random } from '../../../src/base/random.ts';
import { scan } from '../../../src/engine/graph/control.ts';
import { gradients } from '../../../src/engine/graph/gradients.ts';
import { toOnnx } from '../../../src/engine/graph/onnx.ts';
import * as op from '../../../src/engine/graph/ops.ts';
import { RULES } from '../../../src/engine/graph/rules.ts';
import { constant, input, integers, sortNodes, stopGradient } from '../../../src/engine/graph/tensor.ts';
import { attend } from '../../../src/engine/nn/attention.ts';
import { gelu } from '../../../src/engine/nn/layers.ts';
import { bilstm, finalStates } from '../../../src/engine/nn/lstm.ts';
import { Scope } from '../../../src/engine/nn/scope.ts';
import { joinInTime, layoutOf, meanOverTime, pack, pad } from '../../../src/engine/nn/sequence.ts';
import { withSession } from '../../../src/engine/runtime/session.ts';
import { CPU, evaluate, randomTensor } from '../../support/graphs.ts';

const positive = (x) => op.add(op.square(x), 0.5);
const ragged = (rows, lengths) => ({ rows, layout: layoutOf(integers(lengths)) });
const scopeOf = (tensors) => new Scope({ get: ({ name }) => tensors[name], training: {} });

// name: [shapes in the letters a and b, which are drawn; function; dtype where float64 has no kernel]
const CASES = {
  add: ['ab b', op.add],
  sub: ['a1 1b', op.sub],
  mul: ['2ab a1', op.mul],
  div: ['ab b', (x, y) => op.div(x, positive(y))],
  maximum: ['ab b', op.maximum],
  minimum: ['a1 ab', op.minimum],
  where: ['ab b ab', (x, y, z) => op.where(op.less(z, 0), x, y)],
  cast: ['ab', (x) => op.cast(op.square(op.cast(x, 'float64')), 'float32'), 'float32'],
  neg: ['ab', op.neg],
  abs: ['ab', op.abs],
  exp: ['ab', op.exp],
  log: ['ab', (x) => op.log(positive(x))],
  sqrt: ['ab', (x) => op.sqrt(positive(x))],
  sin: ['ab', op.sin, 'float32'],
  cos: ['ab', op.cos, 'float32'],
  erf: ['ab', op.erf, 'float32'],
  gelu: ['ab', gelu, 'float32'],
  tanh: ['ab', op.tanh],
  sigmoid: ['ab', op.sigmoid],
  relu: ['ab', op.relu],
  leakyRelu: ['ab', (x) => op.leakyRelu(x, 0.2), 'float32'],
  flat: ['ab', (x) => op.mul(x, op.add(op.sign(x), op.floor(x)))],
  softmax: ['a3', op.softmax],
  logSoftmax: ['a3', op.logSoftmax],
  normalise: ['a5 5 5', (x, scale, bias) => op.normalise(x, scale, bias, 0.1), 'float32'],
  sum: ['2ab', (x) => op.sum(x, [0, 2])],
  mean: ['2ab', (x) => op.mean(x, [1, -1], true)],
  max: ['ab', (x) => op.max(x, [0])],
  sumOfSquares: ['ab', (x) => op.sumOfSquares(x)],
  reshape: ['a2b', (x) => op.reshape(x, [2, -1])],
  squeeze: ['ab', (x) => op.squeeze(op.unsqueeze(x, 0, 2), 0)],
  expand: ['a1', (x) => op.expand(x, [2, 1, 3])],
  transpose: ['ab3', (x) => op.transpose(x, [2, 0, 1])],
  concat: ['a2 b2', (x, y) => op.concat([x, y], 0)],
  split: ['a6', (x) => op.split(x, 3, 1)[1]],
  slice: ['a5', (x) => op.slice(x, 1, 1, -2)],
  gather: ['4a', (x) => op.gather(x, constant(hostTensor('int64', [3, 0, 3, 1], [2, 2])))],
  compress: ['3a', (x) => op.compress(x, constant(hostTensor('bool', [1, 0, 1])))],
  matmul: ['2ab b3', op.matmul],
  gemm: ['ab b3 3', (x, y, bias) => op.gemm(x, y, { bias })],
  gemmA: ['ba b3', (x, y) => op.gemm(x, y, { transposeA: true })],
  gemmB: ['ab 3b', (x, y) => op.gemm(x, y, { transposeB: true })],
  gemmAB: ['ba 3b', (x, y) => op.gemm(x, y, { transposeA: true, transposeB: true })],
  conv: ['a254 3232 3', op.conv, 'float32'],
  maxPool: ['a254', (x) => op.maxPool(x, [2, 2])],
  padding: ['62', (x) => pack(op.tanh(pad(ragged(x, [1, 3, 2]))), layoutOf(integers([2, 3, 1]))).rows],
  pooling: ['42 52', (x, y) => meanOverTime(joinInTime(ragged(x, [1, 3]), ragged(y, [3, 2])))],
  attention: [
    '34 54 54',
    (q, k, v) => attend(scopeOf({}), ragged(q, [1, 2]), ragged(k, [3, 2]), ragged(v, [3, 2]), { heads: 2 }),
  ],
  bilstm: [
    '63 83 241 8 8',
    (x, input_weight, recurrent_weight, input_bias, recurrent_bias) => {
      const scope = scopeOf({ input_weight, recurrent_weight, input_bias, recurrent_bias });
      return finalStates(bilstm(scope, ragged(x, [2, 1, 3]), 1));
    },
  ],
};

function trace([signature, f, dtype = 'float64']) {
  const shapes = signature.split(' ').map((letters) => [...letters]);
  const inputs = shapes.map((shape, i) => input(`x${i}`, { dtype, shape: shape.map((n) => Number(n) || null) }));
  const y = op.reshape(f(...inputs), [-1]);
  // Unequal weights, so that a gradient sent to the wrong element shows.
  const weights = op.cast(op.sub(op.mod(op.mul(op.arange(op.dim(y, 0)), 5), 7), 2), dtype);
  return { shapes, inputs, dtype, loss: op.sum(op.mul(y, weights)) };
}

test.each(Object.keys(CASES))('the gradient of %s matches finite differences', async (name) => {
  const { shapes, inputs, dtype, loss } = trace(CASES[name]);
  const model = toOnnx({ loss, ...Object.fromEntries(gradients(loss, inputs).map((g, i) => [`g${i}`, g])) });
  const [step, tolerance] = dtype === 'float64' ? [1e-6, 1e-6] : [2e-3, 2e-2];
  const size = fc.integer({ min: 1, max: 4 });

  await withSession(model, CPU, (session) =>
    fc.assert(
      fc.asyncProperty(fc.nat(), size, size, async (seed, a, b) => {
        const random = new Random(seed);
        const sizes = shapes.map((shape) => shape.map((n) => ({ a, b })[n] ?? Number(n)));
        const feeds = Object.fromEntries(sizes.map((shape, i) => [`x${i}`, randomTensor(random, shape, dtype)]));
        const exact = await session.run(feeds);
        for (const i of range(inputs.length)) {
          const x = feeds[`x${i}`];
          const direction = randomTensor(random, x.shape, dtype).data;
          const lossAt = async (distance) => {
            const data = x.data.map((value, j) => value + distance * direction[j]);
            return (await session.run({ ...feeds, [`x${i}`]: { ...x, data } })).loss.data[0];
          };
          const estimate = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
          expect(exact[`g${i}`].shape).toEqual(x.shape);
          expect(total(exact[`g${i}`].data.map((g, j) => g * direction[j]))).toBeAllClose(
            estimate,
            tolerance,
            tolerance,
          );
        }
      }),
      { numRuns: 10 },
    ),
  );
});

test('every gradient rule has a case above', () => {
  const nodes = Object.values(CASES).flatMap((entry) => sortNodes([trace(entry).loss], (node) => node.inputs));
  const covered = new Set(nodes.map((node) => node.operation.op));
  expect(Object.keys(RULES).filter((name) => typeof RULES[name] === 'function' && !covered.has(name))).toEqual([]);
});

test('no gradient passes stopGradient or reaches an unused variable', async () => {
  const [x, unused] = [constant(hostTensor('float32', [2, 3])), constant(hostTensor('float32', [5]))];
  const [dx, dUnused] = gradients(op.sum(op.mul(x, stopGradient(x))), [x, unused]);
  const result = await evaluate({ dx, dUnused });
  expect([result.dx.data, result.dUnused.data]).toBeAllClose([2, 3, 0]);
});

test('a variable captured by a scan is refused, not given a zero gradient', () => {
  const x = input('x', { dtype: 'float32', shape: [3] });
  const steps = op.zeros([2, 3], 'float32');
  const [y] = scan([], [steps], (_, [row]) => ({ state: [], outputs: [op.add(row, x)] })).outputs;
  expect(() => gradients(op.sum(y), [x])).toThrow('Scan has no gradient');
});
