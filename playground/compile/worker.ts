import { serve } from '../remote.ts';
import { build } from './build.ts';

const served = { build };

export type Compiler = typeof served;

serve(served);
