import type { Command } from 'commander';

interface Options {
  dataset?: string;
  task?: string;
  audio?: boolean;
  from?: string[];
}

async function run(options: Options): Promise<void> {
  const { explain } = await import('../../base/errors.ts');
  const { printable, warn } = await import('../../base/log.ts');
  const { describeDataset, requireDataset, resolveRequest } = await import('../../corpora/catalogue.ts');
  const { obtainDataset } = await import('../../corpora/obtain.ts');
  const print = (line: string): unknown => process.stdout.write(`${printable(line)}\n`);

  const dataset = requireDataset(options.dataset);
  const { name, title, licence, citation } = await describeDataset(dataset);
  if (options.task) await resolveRequest(options);
  print(title ? `${name}: ${title}` : name);
  if (licence) print(`Licence: ${licence}`);
  if (citation) print(`Cite: ${citation}`);

  const { tasks, problems } = await obtainDataset(dataset, options);
  for (const { task, examples, withAudio, marks } of tasks) {
    print(`${task}: ${examples} examples, ${withAudio} with audio${marks.map((mark) => ` [${mark}]`).join('')}`);
  }
  for (const problem of problems.slice(0, -1)) warn(`error: ${explain(problem)}`);
  if (problems.length > 0) throw problems.at(-1);
}

export function register(program: Command): void {
  program
    .command('download')
    .description('fetch and check a corpus, and show its licence and citation')
    .option('--dataset <name>', 'a built-in corpus')
    .option('--task <task>', "with --suite, only this task's models")
    .option('--audio', 'also fetch the recordings')
    .option('--from <path...>', 'take files from this file, folder or archive first')
    .action(run);
}
