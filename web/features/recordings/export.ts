import { checkSize, EXTENSION, filePieces, joinLines } from '../../../shared/recording/format.ts';
import { PIECE_LENGTH } from '../../../shared/wire/recording.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { history } from '../../state/host.svelte.ts';
import { download } from '../../ui/transfer.ts';

const CALLS_AT_ONCE = 500;

async function masked(text: string): Promise<string> {
  // What reached a guest was masked on its way.
  if (!bridge.isOwner) return text;
  for (let at = 0; at < text.length; at += PIECE_LENGTH) {
    await bridge.request('recording.put', { at, piece: text.slice(at, at + PIECE_LENGTH) });
  }
  for (let result = ''; ;) {
    const { piece, more } = await bridge.request('recording.take', { at: result.length });
    result += piece;
    if (!more) return result;
  }
}

/** Downloads these calls of the history, in this order. Nothing is saved unless all of it was masked. */
export async function exportCalls(ids: string[], signal: AbortSignal, progress: (done: number) => void): Promise<void> {
  const blocks: Blob[] = [];
  const file = (): Blob => new Blob(filePieces(blocks));
  for (let done = 0; done < ids.length; progress(done)) {
    const { text, count } = await history.lines(ids.slice(done, done + CALLS_AT_ONCE), PIECE_LENGTH);
    if (signal.aborted) return;
    blocks.push(new Blob([joinLines(await masked(text))]));
    checkSize('What you chose', file().size);
    done += count;
  }
  if (!signal.aborted)
    download(`calls-${new Date().toISOString().slice(0, 16).replace(/[T:]/g, '-')}${EXTENSION}`, file());
}
