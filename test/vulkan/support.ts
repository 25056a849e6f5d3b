import { check, compile } from '../../src/compiler/index.ts';
import { validateWithNaga } from '../back/wgsl/support.ts';

/** Vitest rewrites `import()` in the functions that it loads. */
export const inPage = ({ page }, task, input) =>
  page.evaluate(`(${task.toString().replace(/__vite_ssr_dynamic_import__/g, 'import')})(${JSON.stringify(input)})`);

const HEAD = '#version 450\n';

export function build(stage, text, options = {}) {
  const shader = compile(HEAD + text, { stage, target: 'webgpu', preset: 'vulkan', ...options });
  if ((options.target ?? 'webgpu') === 'webgpu') validateWithNaga(shader.code);
  return shader;
}

export const messages = (stage, text, options = {}) =>
  check(HEAD + text, { stage, target: 'webgpu', preset: 'vulkan', ...options }).map(
    ({ severity, message }) => `${severity}: ${message}`,
  );
