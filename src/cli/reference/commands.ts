import { type Command, Help, type Option } from 'commander';
import { buildProgram } from '../main.ts';
import { code, page, prose, sentence, table } from './markdown.ts';

const help = new Help();

function optionTable(title: string, options: readonly Option[]): string {
  const rows = options.map((option) => [code(option.flags), prose(help.optionDescription(option))]);
  return rows.length ? table([title, 'Meaning'], rows) : '';
}

function section(command: Command, isOwn: (option: Option) => boolean): string[] {
  const args = command.registeredArguments.map((one) => [code(one.name()), prose(one.description)]);
  const groups = Map.groupBy(
    command.options.filter((option) => !option.hidden && isOwn(option)),
    ({ helpGroupHeading = 'Options:' }) =>
      helpGroupHeading === 'Options:' ? 'Option' : `${helpGroupHeading.slice(0, -1)} option`,
  );
  return [
    `## ${command.name()}`,
    sentence(command.description()),
    `\`\`\`\n${help.commandUsage(command)}\n\`\`\``,
    args.length ? table(['Argument', 'Meaning'], args) : '',
    ...Array.from(groups, ([title, options]) => optionTable(title, options)),
  ];
}

export function commandsPage(): string {
  const { commands } = buildProgram();
  const isShared = ({ flags }: Option): boolean =>
    commands.every(({ options }) => options.some((one) => one.flags === flags));
  return page('Command reference', [
    'This page lists every command and option. `mamkit COMMAND --help` prints the same for one command, and\n[Running benchmarks](../commands.md) shows how they fit together. An option that ends in `...` takes several values.',
    table(
      ['Command', 'What it does'],
      commands.map((command) => [`[${code(command.name())}](#${command.name()})`, sentence(command.description())]),
    ),
    optionTable('Option of every command', commands[0].options.filter(isShared)),
    ...commands.flatMap((command) => section(command, (option) => !isShared(option))),
  ]);
}
