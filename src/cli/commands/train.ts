import type { Command } from 'commander';
import type { TrainRequest } from '../../experiment/bench.ts';
import { wholeNumber } from '../options.ts';
import { addTrainingOptions } from '../recipe-options.ts';

export function register(program: Command): void {
  const command = program
    .command('train')
    .description("train one run, and print the run's folder")
    .requiredOption('--model <name|file>', "a model, or with --suite one of the suite's recipes")
    .option('--seed <n>', "default: the recipe's first", wholeNumber)
    .option('--fold <name|k>', 'a fold by name, or by number from 0 (default: the first)');
  addTrainingOptions(command)
    .option('--artifacts <dir>', 'also write the ONNX training artifacts there')
    .action(async (options: TrainRequest) => {
      const { train } = await import('../../experiment/bench.ts');
      process.stdout.write(`${await train(options)}\n`);
    });
}
