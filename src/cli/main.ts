import { readdirSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { errorCode, explain, Failure } from '../base/errors.ts';
import { setQuiet, warn } from '../base/log.ts';
import { VERSION } from '../base/package.ts';

async function buildProgram(): Promise<Command> {
  const program = new Command('mamkit')
    .description('Benchmarks for multimodal argument mining')
    .version(VERSION)
    .exitOverride()
    .hook('preAction', (_program, command) => {
      const { quiet, offline } = command.opts();
      setQuiet(Boolean(quiet));
      if (offline) process.env.MAMKIT_OFFLINE = '1';
    });
  for (const file of readdirSync(new URL('commands', import.meta.url))) {
    if (file.endsWith('.js')) (await import(`./commands/${file}`)).register(program);
  }
  for (const command of program.commands) {
    command.option('--offline', 'never use the network').option('--quiet', 'print no progress or notes');
  }
  return program;
}

export async function main(argv: string[]): Promise<void> {
  process.stdout.on('error', (error) => {
    // A reader such as `head` may close the pipe early; that is no failure of ours.
    if (errorCode(error) === 'EPIPE') return;
    warn(`error: cannot write the output: ${explain(error)}`);
    process.exitCode = 1;
  });
  try {
    await (await buildProgram()).parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    warn(`error: ${process.env.MAMKIT_DEBUG ? (error as Error).stack : explain(error)}`);
    process.exitCode = error instanceof Failure ? error.exitCode : 1;
  }
}
