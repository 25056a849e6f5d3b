import { settleInterface } from '../../interface/settle-interface.ts';
import { linkProgram } from '../../link/link-program.ts';
import { commonPasses } from '../../lower/common-passes.ts';
import type { Linker } from '../../pipeline/parts.ts';

export const linker: Linker = { link: linkProgram, passes: commonPasses, settleInterface };
