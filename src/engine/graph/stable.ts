import { range } from '../../base/lists.ts';
import { cast, log, mean, sum, swapLastAxes, transpose, unsqueeze } from './ops.ts';
import { applyAny, constantIntegers, type Node, type Tensor } from './tensor.ts';

// Some of ONNX Runtime's CPU kernels add in an order that depends on how their work is shared among threads. Here each
// has a form whose bits do not.

/** The product kernel adds 128 terms at a time. It takes more when a thread's share has 64 columns or fewer. */
const TERMS = 128;
const FEWEST_COLUMNS = 80;
const MANY_COLUMNS = 512;
/** Columns are shared out in blocks of this many. */
const BLOCK = 16;
/** The float32 next below 1. With a factor of exactly 1, a share of one row goes to a kernel with another order. */
const NEARLY_ONE = { float: 1 - 2 ** -24 };

/** These would undo the forms below, or treat two forms of one product differently. */
export const UNSTABLE_OPTIMISERS = [
  'TransposeOptimizer',
  'TransposeOptimizer_CPUExecutionProvider',
  'GemmTransposeFusion',
  'MatmulTransposeFusion',
  'MatMulScaleFusion',
];

/** A matrix, or a stack of them, that a product reads as it is or transposed. */
interface Factor {
  readonly x: Tensor;
  readonly transposed: boolean;
}

/** A transposition that is made beside the product is left to the product. One outside its loop is paid only once. */
function factorOf(x: Tensor, transposed: boolean, level: number): Factor {
  const { operation, inputs } = x.node;
  const rank = x.shape.length;
  const swap = String([...range(rank - 2), rank - 1, rank - 2]);
  const isSwap =
    operation.kind === 'operator' && operation.op === 'Transpose' && `${operation.attributes.perm}` === swap;
  return isSwap && x.node.level === level ? factorOf(inputs[0], !transposed, level) : { x, transposed };
}

/** Whether A B has the same bits in any number of shares up to this, though A is not read transposed. */
function isStable(b: Factor, shares: number): boolean {
  const [terms, columns] = b.transposed ? b.x.shape.slice(-2).reverse() : b.x.shape.slice(-2);
  return (
    (terms !== null && terms <= TERMS) || (columns !== null && (columns <= BLOCK || columns >= FEWEST_COLUMNS * shares))
  );
}

/**
 * With A read transposed the kernel always adds 128 terms at a time, as it does in wide shares. That is a sixth
 * slower, so for a large weight's gradient it pays to transpose A beforehand.
 */
function product({ inputs, outputs, level }: Node, op: string, flags: readonly boolean[], shares: number): Tensor {
  const [given, b] = flags.map((transposed, i) => factorOf(inputs[i], transposed, level));
  const isLarge = (outputs[0].shape.at(-1) ?? 0) >= MANY_COLUMNS;
  const transposed = !isStable(b, shares) || (given.transposed && !isLarge);
  const a = transposed === given.transposed ? given.x : swapLastAxes(given.x);
  const attributes = { transA: Number(transposed), transB: Number(b.transposed), alpha: NEARLY_ONE };
  return applyAny(op, [a, b.x, ...inputs.slice(2)], outputs, attributes)[0];
}

/** Sums over the first axes or over the last ones are stable. Any other axes are moved to the front. */
function reduction({ inputs: [x, given] }: Node, reduce: typeof sum, keepsAxes: boolean): Tensor | null {
  const axes = constantIntegers(given).sort((a, b) => a - b);
  const kept = range(x.shape.length).filter((axis) => !axes.includes(axis));
  if (kept.every((axis) => axis < axes[0]) || kept.every((axis) => axis >= axes.length)) return null;
  const last = axes.filter((axis) => axis > kept[kept.length - 1]);
  const others = axes.filter((axis) => !last.includes(axis));
  const inner = last.length ? reduce(x, last) : x;
  const reduced = reduce(transpose(inner, [...others, ...kept]), range(others.length));
  return keepsAxes ? unsqueeze(reduced, ...axes) : reduced;
}

/** The ends of a share are computed by another formula, which float64 hides. */
export function stableLog(x: Tensor): Tensor {
  return cast(log(cast(x, 'float64')), 'float32');
}

/** What to compute in place of a node when its work is cut into at most this many shares, or `null` for itself. */
export function stableForm(node: Node, shares: number): Tensor | null {
  const { operation, inputs, outputs } = node;
  if (operation.kind !== 'operator' || outputs[0].dtype !== 'float32') return null;
  const { transA, transB, keepdims } = operation.attributes;
  switch (operation.op) {
    case 'Gemm':
      return product(node, 'Gemm', [transA === 1, transB === 1], shares);
    case 'MatMul':
      return product(node, 'com.microsoft.FusedMatMul', [false, false], shares);
    case 'ReduceSum':
      return reduction(node, sum, keepdims === 1);
    case 'ReduceMean':
      return reduction(node, mean, keepdims === 1);
    case 'Log':
      return stableLog(inputs[0]);
    default:
      return null;
  }
}

/** A convolution has no stable form, so a graph that holds one stays on one thread. */
export function hasStableForm({ operation }: Node): boolean {
  return operation.kind !== 'operator' || operation.op !== 'Conv';
}
