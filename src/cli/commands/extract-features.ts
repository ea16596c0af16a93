import { type Command, Option } from 'commander';
import type { ExtractRequest } from '../../features/extract.ts';
import { addBenchmarkOptions, deviceOption, list, mapping, threadsOption } from '../options.ts';

interface Options extends ExtractRequest {
  dryRun?: boolean;
  format: 'table' | 'json';
  device: string;
  jobs: number;
}

async function run(options: Options): Promise<void> {
  const { extractFeatures, planFeatures } = await import('../../features/extract.ts');
  const { formatBytes } = await import('../../base/log.ts');
  const { plainTable } = await import('../../report/table.ts');
  const { terminalTables } = await import('../../report/formats/terminal.ts');
  const print = (data: unknown, ...table: Parameters<typeof plainTable>): void => {
    const json = `${JSON.stringify(data, null, 2)}\n`;
    process.stdout.write(options.format === 'json' ? json : terminalTables([plainTable(...table)], false));
  };

  if (options.dryRun) {
    const pending = await planFeatures(options);
    const rows = pending.map(({ action, what, bytes }) => [
      action,
      what,
      bytes === null ? 'unknown' : formatBytes(bytes),
    ]);
    return print(pending, rows.length ? 'To do' : 'Nothing to download or compute', ['action', 'what', 'size'], rows);
  }
  const extracted = await extractFeatures(options, { device: 'cpu', threads: options.jobs });
  const rows = extracted.map(({ features, revision, utterances, frames, width }) => {
    return [features, ...[utterances, frames, width].map(String), formatBytes(4 * frames * width), revision ?? ''];
  });
  const title = `Features of ${options.dataset}${options.output ? `, written to ${options.output}` : ''}`;
  print(extracted, title, ['features', 'utterances', 'frames', 'width', 'size', 'revision'], rows);
}

export function register(program: Command): void {
  addBenchmarkOptions(program.command('extract-features'))
    .description('compute features once, for every later task, model and seed')
    .requiredOption(
      '--features <name...>',
      'mfcc, wav2vec2, hubert, wavlm, bert, roberta, a hub name or a folder',
      list,
    )
    .option('--set <key=value...>', 'a setting, such as text_layer=8 or audio_stride=5', mapping)
    .option('--output <file>', 'also write a .safetensors file, keyed by utterance id')
    .option('--force', 'let --output replace a file that mamkit did not write')
    .option('--dry-run', 'say what would be downloaded and computed, and its size')
    .addOption(new Option('--format <format>', 'how to print').choices(['table', 'json']).default('table'))
    .addOption(deviceOption())
    .addOption(threadsOption())
    .action(run);
}
