declare module '*?raw' {
  const text: string;
  export default text;
}

/** A script with all that it imports, which leaves its exports in the variable `lowbeam`. See vite.config.ts. */
declare module '*?bundled' {
  const text: string;
  export default text;
}
