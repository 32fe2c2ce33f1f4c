import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Holds a border of the architecture: `files` may import nothing that matches `regex`. */
const border = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

export default ts.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      // Protocol data is replaced whole, not mutated, so plain collections are the right ones.
      'svelte/prefer-svelte-reactivity': 'off',
    },
  },
  {
    files: ['{shared,bridge,web,examples}/**/*.{ts,svelte}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  border(['shared/**'], '^node:|^svelte|/(bridge|web)/', 'shared/ runs everywhere, and imports only itself.'),
  border(['bridge/**'], '^svelte|/web/', 'The bridge knows nothing of the page.'),
  border(
    ['bridge/{relay,stdio}/**'],
    '^@modelcontextprotocol|^svelte|/(web|cli|llm|chat|connection|host)/',
    'The relay loads no SDK, model or terminal code.',
  ),
  border(['web/**'], '^node:|/bridge/', 'The page reaches the bridge over its sockets.'),
  border(['web/{state,parts}/**'], '^node:|/(bridge|app|features)/', 'Features build on this, not the reverse.'),
  border(['web/ui/**'], '^node:|/(bridge|app|features|parts|state)/', 'Primitives know no feature.'),
  border(['web/features/**'], '^node:|/(bridge|app|features)/|^\\.\\./[^.]', 'No feature imports another.'),
);
