import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';

const at = (...parts: string[]): string => join(import.meta.dirname, ...parts);
const license = { fileName: 'LICENSES.md' };
const examples = readdirSync(at('examples')).filter((name) => existsSync(at('examples', name, 'main.ts')));

/** A Node bundle that carries its dependencies, so that an install stays small. */
function nodeBundle(folder: string, input: Record<string, string>, format: 'es' | 'cjs'): EnvironmentOptions {
  return {
    consumer: 'server',
    // `open` finds a script of its own beside its source.
    resolve: { noExternal: true, external: ['open'] },
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: {
      outDir: at('dist', folder),
      emptyOutDir: true,
      copyPublicDir: false,
      target: 'node20',
      minify: true,
      license,
      rolldownOptions: {
        input,
        output: { format, entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', keepNames: true },
      },
    },
  };
}

/** As an ES module, the bridge would make Node load all that `node:http` exports lazily: 8 MiB and 20 ms on Node 24. */
const bridgeAsCommonJs: Plugin = {
  name: 'bridge-as-commonjs',
  applyToEnvironment: ({ name }) => name === 'bridge',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

const gzipAssets: Plugin = {
  name: 'gzip-assets',
  applyToEnvironment: ({ name }) => name === 'client',
  writeBundle({ dir = '' }, bundle) {
    for (const file of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
      writeFileSync(join(dir, `${file}.gz`), gzipSync(readFileSync(join(dir, file)), { level: 9 }));
    }
  },
};

const copyExampleData: Plugin = {
  name: 'copy-example-data',
  applyToEnvironment: ({ name }) => name === 'examples',
  writeBundle({ dir = '' }) {
    for (const folder of ['workspace/sample', 'course']) {
      if (existsSync(at('examples', folder))) cpSync(at('examples', folder), join(dir, folder), { recursive: true });
    }
  },
};

export default defineConfig({
  root: at('web'),
  base: './',
  plugins: [svelte({ configFile: false }), bridgeAsCommonJs, gzipAssets, copyExampleData],
  // No chunk may import a worker's entry: some WebKit versions would run it a second time.
  worker: { format: 'es', rolldownOptions: { preserveEntrySignatures: 'strict' } },
  builder: {
    async buildApp(builder) {
      for (const [name, environment] of Object.entries(builder.environments))
        if (name !== 'ssr') await builder.build(environment);
    },
  },
  environments: {
    client: { build: { outDir: at('dist/web'), emptyOutDir: true, license, modulePreload: { polyfill: false } } },
    bridge: nodeBundle('bridge', { gangway: at('bridge/cli/main.ts') }, 'cjs'),
    examples: nodeBundle(
      'examples',
      Object.fromEntries(examples.map((name) => [name, at('examples', name, 'main.ts')])),
      'es',
    ),
  },
});
