import type { Browser } from 'playwright-core';

/** Gives the processor time of the browser's processes, which other work on the machine disturbs less than the clock. */
export async function processorTime(browser: Browser, work: () => Promise<unknown>): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const used = async (): Promise<number> =>
    (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const before = await used();
  await work();
  return 1000 * ((await used()) - before);
}
