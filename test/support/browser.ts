// One browser page for the tests of a suite.

import { afterAll, beforeAll } from 'vitest';
import { chromiumPath, launchChromium, projectRoot, serve } from './chromium.ts';

export { chromiumPath, projectRoot };

/** Inside `describe.skipIf(!chromiumPath)`: gives `{ page, url }`, filled in before the first test runs. */
export function useBrowser(folder = projectRoot) {
  const browsing = {};
  beforeAll(async () => {
    const [server, browser] = await Promise.all([serve(folder), launchChromium()]);
    Object.assign(browsing, { server, browser, url: server.url, page: await browser.newPage() });
    await browsing.page.goto(server.url);
  });
  afterAll(async () => {
    await browsing.browser?.close();
    browsing.server?.close();
  });
  return browsing;
}
