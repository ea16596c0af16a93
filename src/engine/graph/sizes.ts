import { dim, sizeTensor } from './ops.ts';
import type { Node, Operator, Tensor } from './tensor.ts';

// A `Shape` that only the backward pass asks for keeps its whole tensor in memory until then. Most sizes are those of
// an earlier tensor, and in the end of a small one.

const BY_ELEMENT: readonly string[] = [
  ...['Add', 'Sub', 'Mul', 'Div', 'Max', 'Min', 'Where', 'Cast', 'Neg', 'Abs', 'Exp', 'Log', 'Sqrt', 'Erf'],
  ...['Tanh', 'Sigmoid', 'Relu', 'LeakyRelu', 'Softmax', 'LogSoftmax', 'LayerNormalization'],
];

interface Axis {
  readonly x: Tensor;
  readonly axis: number;
}

/** The axis of an input that gives this open axis its size. An open axis is never broadcast. */
function sourceOf({ x, axis }: Axis): Axis | undefined {
  const { operation, inputs } = x.node;
  if (operation.kind !== 'operator') return undefined;
  const { op, attributes } = operation;
  const fromEnd = axis - x.shape.length;
  const aligned = (some: readonly Tensor[]): Axis | undefined =>
    some.map((one) => ({ x: one, axis: one.shape.length + fromEnd })).find((one) => one.x.shape[one.axis] === null);
  if (BY_ELEMENT.includes(op)) return aligned(inputs);
  if (op === 'MatMul') return aligned(fromEnd < -2 ? inputs : [inputs[fromEnd + 2]]);
  if (op === 'Transpose') return { x: inputs[0], axis: (attributes.perm as number[])[axis] };
  if (op === 'Gemm') return { x: inputs[axis], axis: attributes[axis ? 'transB' : 'transA'] ? 1 - axis : axis };
  if (op === 'Gather' && axis < inputs[1].shape.length) return { x: inputs[1], axis };
  return undefined;
}

/** The size that a `Reshape` was given for this axis, if it was given one by one and is not -1. */
function givenSize({ x, axis }: Axis): Tensor | undefined {
  const isOp = ({ operation }: Node, op: Operator): boolean => operation.kind === 'operator' && operation.op === op;
  if (!isOp(x.node, 'Reshape') || !isOp(x.node.inputs[1].node, 'Concat')) return undefined;
  const size = x.node.inputs[1].node.inputs[axis];
  return size.node.operation.kind === 'constant' ? undefined : size;
}

function earliestAxis(axis: Axis): Axis {
  let earliest = axis;
  for (let source = sourceOf(axis); source; source = sourceOf(source)) earliest = source;
  return earliest;
}

/** The axis that a node measures, if it is a `Shape`. */
function measuredBy({ operation, inputs }: Node): Axis | undefined {
  const isShape = operation.kind === 'operator' && operation.op === 'Shape';
  return isShape ? { x: inputs[0], axis: operation.attributes.start as number } : undefined;
}

/** For `rewritten`: the size of an axis, from the earliest tensor that has it. */
export function earliestSize(node: Node): Tensor | null {
  const measured = measuredBy(node);
  if (!measured) return null;
  const earliest = earliestAxis(measured);
  return givenSize(earliest) ?? sizeTensor(dim(earliest.x, earliest.axis));
}

/** The earliest tensor that is known to decide the size of an open axis. */
export function originOf(axis: Axis): Tensor {
  const earliest = earliestAxis(axis);
  const size = givenSize(earliest);
  const measured = size && measuredBy(size.node);
  return measured ? originOf(measured) : (size ?? earliest.x);
}
