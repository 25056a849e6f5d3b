// Runs a job again whenever one of its input files changes.

import { watchFile } from 'node:fs';
import { isWrongCall, plain, say } from './terminal.ts';

// Polling, because editors that save by renaming a new file over the old one end an `fs.watch`.
const INTERVAL_MS = 150;

/** `inputs` may grow while `run` runs, as includes are found. */
export function watchFiles(inputs: ReadonlySet<string>, run: () => boolean): void {
  const watched = new Set<string>();
  const again = (path: string): void => {
    try {
      say(`${plain(path)} changed: ${run() ? 'compiled' : 'failed'}`);
    } catch (error) {
      // A file can be missing for a moment while it is being saved, and the next edit can mend a refused output.
      if (!isWrongCall(error)) throw error;
      say(plain(error.message));
    }
    watchNew();
  };
  const watchNew = (): void => {
    for (const path of inputs) {
      if (!watched.has(path)) watchFile(path, { interval: INTERVAL_MS }, () => again(path));
      watched.add(path);
    }
  };
  watchNew();
  say('watching for changes');
}
