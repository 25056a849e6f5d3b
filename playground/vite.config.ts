import { defineConfig } from 'vite';
import { routinesPlugin } from '../scripts/routines/plugin.ts';

export default defineConfig({ base: './', plugins: [routinesPlugin], build: { chunkSizeWarningLimit: 1000 } });
