import { mapValues, memoised } from '../../base/lists.ts';
import { bodyOf } from './control.ts';
import { createNode, dependencies, type Node, sortNodes, type Tensor } from './tensor.ts';

/** All that a node needs, its body included. */
export function withBody(node: Node): readonly Tensor[] {
  const { operation } = node;
  return [...dependencies(node), ...((operation.kind === 'operator' && operation.body?.outputs) || [])];
}

/**
 * A copy of a graph, for running and not for differentiating. `replace` gets each operator's copy, and gives another
 * way to compute its outputs, or `null` to keep it.
 */
export function rewritten(
  outputs: Readonly<Record<string, Tensor>>,
  replace: (node: Node) => Tensor | readonly Tensor[] | null,
): Record<string, Tensor> {
  const copies = new Map<Tensor, Tensor>();
  const copyOf = (x: Tensor): Tensor => copies.get(x) ?? x;
  for (const node of sortNodes(Object.values(outputs), withBody)) {
    const { operation } = node;
    if (operation.kind === 'custom') copies.set(node.outputs[0], copyOf(operation.value));
    if (operation.kind !== 'operator') continue;
    const body =
      operation.body && bodyOf(operation.body.level, operation.body.inputs, operation.body.outputs.map(copyOf));
    const copy = createNode({ ...operation, body }, node.inputs.map(copyOf), node.outputs);
    const other = replace(copy[0].node);
    for (const [i, x] of [other ?? copy].flat().entries()) copies.set(node.outputs[i], x);
  }
  return mapValues(outputs, copyOf);
}

/** Constants up to this size are compared by value. */
const SMALL_CONSTANT_VALUES = 8;

/** The graph with each repeated computation made once. */
export function withoutRepeats(outputs: Readonly<Record<string, Tensor>>): Record<string, Tensor> {
  let count = 0;
  const nameOf = memoised(({ dtype, shape, node: { operation } }: Tensor) => {
    const isSmall = operation.kind === 'constant' && operation.value.data.length <= SMALL_CONSTANT_VALUES;
    return isSmall ? `${dtype} ${shape} ${operation.value.data}` : count++;
  });
  const first = memoised(
    ({ outputs }: Node) => outputs,
    ({ operation, inputs }) => JSON.stringify([operation, inputs.map(nameOf)]),
  );
  return rewritten(outputs, (node) => (node.operation.kind === 'operator' && node.operation.body ? null : first(node)));
}
