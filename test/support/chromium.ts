// A headless Chromium with WebGL and WebGPU in software, and a folder served on localhost.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

export const chromiumPath = findProgram('chromium', 'chromium-browser', 'google-chrome');
export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

const FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-gpu-watchdog',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  // Without these two, presenting a WebGPU canvas crashes the GPU process.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--disable-angle-features=warmUpPipelineCacheAtLink',
];

const MEDIA_TYPES = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.html': 'text/html', '.css': 'text/css' };

export const launchChromium = (extraFlags = []) =>
  chromium.launch({ executablePath: chromiumPath, args: [...FLAGS, ...extraFlags] });

/** Serves a folder's files, and an empty page at `/`. WebGPU needs a secure context, which localhost is. */
export async function serve(folder = projectRoot) {
  const server = createServer(async (request, response) => {
    const path = normalize(new URL(request.url, 'http://localhost').pathname);
    const body = path === '/' ? '<!doctype html>' : await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { 'content-type': MEDIA_TYPES[extname(path) || '.html'] ?? 'text/plain' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://localhost:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
