import { type Command, Option } from 'commander';

async function run(topic: string | undefined, { model, format }: { model?: string; format: string }): Promise<void> {
  const listings = await (await import('../../experiment/catalogue.ts')).list(topic, model);
  if (format === 'json') return void process.stdout.write(`${JSON.stringify(listings, null, 2)}\n`);
  const { plainTable } = await import('../../report/table.ts');
  const { terminalTables } = await import('../../report/formats/terminal.ts');
  const filled = Object.entries(listings).filter(([, rows]) => rows.length);
  const tables = filled.map(([title, rows]) => plainTable(title, Object.keys(rows[0]), rows.map(Object.values)));
  process.stdout.write(terminalTables(tables, false));
}

export function register(program: Command): void {
  program
    .command('list')
    .description('show the datasets, tasks, protocols, models, suites and settings')
    .argument('[topic]', 'only one of these')
    .option('--model <name|file>', 'only this model and its settings')
    .addOption(new Option('--format <format>', 'how to print').choices(['table', 'json']).default('table'))
    .action(run);
}
