import { InputError, Unavailable } from '../../base/errors.ts';
import { note } from '../../base/log.ts';
import { describeDataset } from '../../corpora/catalogue.ts';
import { MissingAudio } from '../../features/content.ts';
import { downloadCell } from './cell.ts';
import { type Assignment, type ExperimentRequest, eachCell, planCell, resolveAssignments } from './plan.ts';

/** The suite's benchmarks. A dataset without a task stands for all of its tasks that the suite has recipes for. */
export async function suiteColumns(request: ExperimentRequest): Promise<Assignment[]> {
  if (!request.dataset || request.task) return (await resolveAssignments(request)).assignments;
  const { tasks } = await describeDataset(request.dataset);
  const results = await Promise.allSettled(tasks.map(({ name }) => resolveAssignments({ ...request, task: name })));
  const assignments = results.flatMap((result) => (result.status === 'fulfilled' ? result.value.assignments : []));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  const fatal = errors.find((error) => assignments.length === 0 || !(error instanceof InputError));
  if (fatal) throw fatal;
  return assignments;
}

/** Fetches the recipes' weights and word vectors. Absent recordings are a problem only where they were asked for. */
export async function downloadWeights(
  assignments: readonly Assignment[],
  audio: boolean,
): Promise<{ ready: number; problems: Unavailable[] }> {
  const { values, gaps } = await eachCell(assignments, async (cell) => downloadCell(await planCell(cell)));
  const problems: Unavailable[] = [];
  for (const [reason, own] of Map.groupBy(gaps, (gap) => gap.reason)) {
    const line = `${own.length} of ${values.length + gaps.length} cells cannot run: ${reason}`;
    if (!audio && own[0].error instanceof MissingAudio) note(line);
    else problems.push(new Unavailable(line));
  }
  return { ready: values.length, problems };
}
