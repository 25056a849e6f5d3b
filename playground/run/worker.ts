// Holds one API's context, so that neither a slow driver nor a slow shader holds up the page.

import type { UniformValues } from '../../src/runtime/index.ts';
import { serve } from '../remote.ts';
import type { Settings } from '../state.ts';
import type { Api, Job, Loaded, Machine } from './machine.ts';
import { openWebGl } from './webgl.ts';
import { openWebGpu } from './webgpu.ts';

let machine: Promise<Machine> | undefined;
let loaded: Loaded | undefined;

const served = {
  async load(api: Api, job: Job): Promise<void> {
    machine ??= api === 'webgpu' ? openWebGpu() : openWebGl();
    loaded?.destroy();
    loaded = undefined;
    loaded = await (await machine)(job);
  },
  draw: (values: UniformValues, top: number, rows: number) => (loaded as Loaded).draw(values, top, rows),
  compute: (values: UniformValues, settings: Settings) => loaded?.compute?.(values, settings),
};

export type Runner = typeof served;

serve(served);
