import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import test from 'node:test';

test("the README's snippets run in a new project, and its types check there", (t) => {
  const project = mkdtempSync(join(tmpdir(), 'wick-package-'));
  t.after(() => rmSync(project, { recursive: true }));
  const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: 'utf8' });
  const archive = run('npm', 'pack', '--silent', resolve('.')).trim();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run('npm', 'install', '--silent', '--offline', '--no-audit', `./${archive}`);
  for (const name of ['prismarine-chunk', 'prismarine-registry', 'vec3'])
    symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));

  const snippets = [...readFileSync('README.md', 'utf8').matchAll(/```js\n(.*?)```/gs)];
  assert.equal(snippets.length, 3);
  for (const [, code] of snippets) {
    writeFileSync(join(project, 'snippet.js'), code);
    const promised = [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(run(process.execPath, 'snippet.js'), promised.join(''));
  }

  writeFileSync(join(project, 'typed.ts'), `${snippets[0][1]}\n// @ts-expect-error\nlamp.set(1);`);
  const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
  run(resolve('node_modules/.bin/tsc'), ...options, 'typed.ts');
});
