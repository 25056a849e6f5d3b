import { defineConfig } from 'vite';
import { glslText } from '../scripts/glsl-text.ts';

export default defineConfig({ base: './', plugins: [glslText()], build: { chunkSizeWarningLimit: 1000 } });
