import { explain, type Failure } from '../../base/errors.ts';
import { printable, warn } from '../../base/log.ts';
import { describeDataset, requireDataset, resolveRequest } from '../../corpora/catalogue.ts';
import { obtainDataset } from '../../corpora/obtain.ts';
import { downloadWeights, suiteColumns } from '../../experiment/plan/download-suite.ts';
import type { Assignment } from '../../experiment/plan/plan.ts';

interface Options {
  dataset?: string;
  task?: string;
  suite?: string;
  audio?: boolean;
  from?: string[];
}

async function downloadCorpus(
  dataset: string,
  options: Options,
): Promise<{ usable: boolean; problems: readonly Failure[] }> {
  const print = (line: string): unknown => process.stdout.write(`${printable(line)}\n`);
  const { name, title, licence, citation } = await describeDataset(dataset);
  print(title ? `${name}: ${title}` : name);
  if (licence) print(`  Licence: ${licence}`);
  if (citation) print(`  Cite: ${citation}`);
  const { tasks, problems } = await obtainDataset(dataset, options);
  for (const { task, examples, withAudio, marks } of tasks) {
    print(`  ${task}: ${examples} examples, ${withAudio} with audio${marks.map((mark) => ` [${mark}]`).join('')}`);
  }
  return { usable: tasks.length > 0, problems };
}

async function downloadSuite(options: Options): Promise<Failure[]> {
  const columns: Assignment[] = [];
  const failures: Failure[] = [];
  for (const [dataset, own] of Map.groupBy(await suiteColumns(options), ({ request }) => request.dataset)) {
    const { usable, problems } = await downloadCorpus(dataset, options);
    if (usable) columns.push(...own);
    failures.push(...problems);
  }
  const { ready, problems } = await downloadWeights(columns, Boolean(options.audio));
  process.stdout.write(`${options.suite}: ${ready} cells have all that they need\n`);
  return [...failures, ...problems];
}

export async function run(options: Options): Promise<void> {
  if (options.from) requireDataset(options.dataset);
  if (options.dataset && options.task) await resolveRequest(options);
  const problems = options.suite
    ? await downloadSuite(options)
    : (await downloadCorpus(requireDataset(options.dataset), options)).problems;
  for (const problem of problems.slice(0, -1)) warn(`error: ${explain(problem)}`);
  if (problems.length > 0) throw problems.at(-1);
}
