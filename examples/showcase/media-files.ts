// Makes a picture and a sound, in base64 as MCP carries them. Nothing in this file is about MCP itself.
import { crc32, deflateSync } from 'node:zlib';

/** A board of `squares` by `squares`, in white and `color` (as "#rrggbb"). */
export function checkerboardPng(color: string, squares: number, squarePixels: number): string {
  const side = squares * squarePixels;
  const square = (pixel: number): number => Math.floor(pixel / squarePixels);
  // Each row is a filter byte, then an index into the palette for each pixel.
  const rows = Array.from({ length: side }, (_, y) =>
    Buffer.from([0, ...Array.from({ length: side }, (_, x) => (square(x) + square(y)) % 2)]),
  );
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', Buffer.concat([uint32(side), uint32(side), Buffer.from([8, 3, 0, 0, 0])])),
    pngChunk('PLTE', Buffer.from(`${color.slice(1)}ffffff`, 'hex')),
    pngChunk('IDAT', deflateSync(Buffer.concat(rows))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]).toString('base64');
}

function pngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** One second of a quiet tone that fades out: 8-bit mono PCM. */
export function toneWav(hertz: number): string {
  const rate = 8000;
  const samples = Uint8Array.from(
    { length: rate },
    (_, n) => 128 + 40 * (1 - n / rate) * Math.sin((2 * Math.PI * hertz * n) / rate),
  );
  const littleEndian = (value: number): Buffer => uint32(value).reverse();
  return Buffer.concat([
    Buffer.from('RIFF'),
    littleEndian(36 + samples.length),
    Buffer.from('WAVEfmt '),
    littleEndian(16),
    Buffer.from([1, 0, 1, 0]), // PCM, one channel
    littleEndian(rate), // samples a second
    littleEndian(rate), // bytes a second
    Buffer.from([1, 0, 8, 0]), // bytes and bits in a sample
    Buffer.from('data'),
    littleEndian(samples.length),
    samples,
  ]).toString('base64');
}
