// Installs the packed tarball in an empty folder, as a new user would.

import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '../support/browser.ts';
import { writeFiles } from '../support/folders.ts';

/** Gives the files in the tarball. `others` are the user's other packages, which are linked from this project's. */
export function installLowbeam(folder: string, others: string[]): string[] {
  const npm = (cwd, ...args) =>
    execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });
  const [{ filename, files }] = JSON.parse(
    npm(projectRoot, 'pack', '--json', '--ignore-scripts', '--pack-destination', folder),
  );
  writeFiles(folder, { 'package.json': '{ "private": true, "type": "module" }' });
  npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${filename}`);
  for (const name of others) {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(join(projectRoot, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  return files.map(({ path }) => path);
}
