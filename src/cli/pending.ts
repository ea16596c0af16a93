import { formatBytes } from '../base/log.ts';
import { terminalTables } from '../report/formats/terminal.ts';
import { plainTable } from '../report/table.ts';

/** What `--dry-run` prints. */
export function printPending(
  pending: readonly { action: string; what: string; bytes?: number | null }[],
  format?: string,
): void {
  const sizeOf = (bytes?: number | null): string =>
    bytes === undefined ? '' : bytes === null ? 'unknown' : formatBytes(bytes);
  const rows = pending.map(({ action, what, bytes }) => [action, what, sizeOf(bytes)]);
  const table = plainTable(rows.length ? 'To do' : 'Nothing to do', ['action', 'what', 'size'], rows);
  process.stdout.write(format === 'json' ? `${JSON.stringify(pending, null, 2)}\n` : terminalTables([table], false));
}
