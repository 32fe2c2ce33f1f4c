// Collects samples, and prints their medians beside the targets.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** The contenders in the order of one run. Each has its turn at going first, so that drift favours none. */
export const inTurn = (contenders, run) => contenders.map((_, index) => contenders[(index + run) % contenders.length]);

export class Samples {
  #values = new Map();

  /** `figures` holds one value for each of some rows. `Infinity` stands for a result that never came. */
  add(contender, figures) {
    for (const [row, value] of Object.entries(figures)) {
      this.#values.set(`${contender}/${row}`, [...this.of(contender, row), value]);
    }
  }

  of(contender, row) {
    return this.#values.get(`${contender}/${row}`) ?? [];
  }
}

// A target's `met` takes Gangway's figure and its lead over the peer. Without a peer, it may have no answer.
export const atMost = (limit, unit) => ({ text: `at most ${format(limit, unit)}`, met: (ours) => ours <= limit });
export const leadOf = (times) => ({ text: `${times}x`, met: (_, lead) => lead && lead >= times });

function format(value, unit = '') {
  if (Number.isNaN(value)) return '';
  if (value === Infinity) return 'no result';
  return `${value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 })} ${unit}`.trim();
}

/**
 * A row is `{ id, work, unit, target?, against?, moreIsBetter?, floor? }`. Its ratio is Gangway's lead over
 * the contender `against`, which is the first peer unless named. Figures below `floor` cannot be told apart.
 */
export function printTable(title, contenders, rows, samples) {
  const peers = contenders.filter((name) => name !== 'Gangway');
  const line = (cells) => console.log(`| ${cells.join(' | ')} |`);
  const header = ['Work', ...contenders, 'Ratio', 'Target', 'Met'];
  console.log(`\n## ${title}\n`);
  line(header);
  line(header.map(() => '---'));

  for (const { id, work, unit, target, against = peers[0], moreIsBetter, floor = -Infinity } of rows) {
    const figure = (name) => (samples.of(name, id).length > 0 ? median(samples.of(name, id)) : NaN);
    const cell = (name) => (figure(name) < floor ? `under ${format(floor, unit)}` : format(figure(name), unit));
    const [ours, theirs] = [figure('Gangway'), figure(against)].map((value) => Math.max(value, floor));
    const lead = moreIsBetter ? ours / theirs : theirs / ours;
    const met = ours === Infinity ? false : target?.met(ours, Number.isNaN(lead) ? undefined : lead);
    const ratio =
      Number.isFinite(lead) && lead > 0 ? `${lead.toFixed(2)}x${against === peers[0] ? '' : ` (${against})`}` : '';
    line([work, ...contenders.map(cell), ratio, target?.text ?? '', met === undefined ? '' : met ? 'yes' : '**no**']);
  }
}
