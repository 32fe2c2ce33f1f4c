export type Cell = string | number | null | undefined;

/** A spreadsheet would run a cell that starts as a formula does. */
function cell(given: Cell): string {
  const value = given ?? '';
  if (typeof value === 'number') return String(value);
  return `"${(/^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

export function toCsv(columns: string[], rows: Cell[][]): string {
  const lines = [columns, ...rows.map((row) => row.map((value) => cell(value)))];
  // Without the byte order mark, Excel misreads names that are not ASCII.
  return `\ufeff${lines.map((line) => `${line.join(',')}\r\n`).join('')}`;
}
