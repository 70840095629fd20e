import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['dist'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ['src/*.ts'] })),
  { files: ['src/*.ts'], languageOptions: { parserOptions: { projectService: true } } },
];
