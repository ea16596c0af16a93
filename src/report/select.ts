import { resolve } from 'node:path';
import { InputError, unknownChoice } from '../base/errors.ts';
import { unique } from '../base/lists.ts';
import { readResults } from '../results/read.ts';
import type { Run } from '../results/schema.ts';

export interface Selection {
  readonly dataset?: string;
  readonly task?: string;
  /** Models or recipes. */
  readonly model?: readonly string[];
  readonly input?: string;
}

function narrowed(runs: Run[], what: string, wanted: readonly string[], namesOf: (run: Run) => string[]): Run[] {
  const known = unique(runs.flatMap(namesOf)).sort();
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownChoice(`${what} in these results`, unknown, known);
  return wanted.length ? runs.filter((run) => namesOf(run).some((name) => wanted.includes(name))) : runs;
}

/** The finished runs in these folders that match; at least one. */
export function selectRuns(folders: readonly string[], { dataset, task, model = [], input }: Selection): Run[] {
  let runs = readResults(folders);
  if (!runs.length) throw new InputError(`no finished run in ${folders.join(', ')}; make some with \`mamkit bench\``);
  runs = narrowed(runs, 'dataset', dataset ? [dataset] : [], ({ description, request }) => [
    dataset && resolve(dataset) === request.dataset ? dataset : description.cell.dataset,
  ]);
  runs = narrowed(runs, 'task', task ? [task] : [], ({ description }) => [description.cell.task]);
  runs = narrowed(runs, 'input', input ? [input] : [], ({ description }) => [description.cell.input]);
  return narrowed(runs, 'model', model, ({ description }) => [description.cell.model, description.cell.recipe]);
}
