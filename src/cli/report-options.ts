import type { Command } from 'commander';
import { list } from './options.ts';

/** The options of `prepareReport`, which checks them. */
export function addReportOptions(command: Command): Command {
  return command
    .option('--format <format>', 'table, md, csv, json, latex or html (default: by --output, else table)')
    .option('--output <file>', 'write the report there instead of to standard output')
    .option('--split <split>', 'test or validation', 'test')
    .option('--fail-under <metric=score>', 'exit 3 below this macro_f1, accuracy or headline score', list)
    .option('--baseline <file>', 'exit 3 if a score has dropped since this JSON report')
    .option('--tolerance <drop>', 'the drop that --baseline allows (default: 0.01)');
}
