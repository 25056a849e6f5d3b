// Makes a failing input smaller by delta debugging (Zeller and Hildebrandt, "Simplifying and Isolating
// Failure-Inducing Input", 2002): drop runs of parts while it still fails, halving the runs' length.

export async function shrink<Part>(
  parts: readonly Part[],
  stillFails: (parts: readonly Part[]) => boolean | Promise<boolean>,
): Promise<readonly Part[]> {
  let kept = parts;
  for (let run = kept.length >> 1; run >= 1; run >>= 1) {
    for (let end = kept.length; end > 0; end -= run) {
      const fewer = [...kept.slice(0, Math.max(0, end - run)), ...kept.slice(end)];
      if (await stillFails(fewer)) kept = fewer;
    }
  }
  return kept;
}
