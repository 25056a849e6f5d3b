#!/usr/bin/env node

// The `lowbeam` command. Exit status: 0 done, 1 the input has errors or a test failed, 2 wrong call, 3 internal error.

import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { ExecutionError } from '../execute/index.ts';
import { splitList } from '../files/lists.ts';
import { CompileError } from '../ir/diagnostics.ts';
import { encodings } from '../targets/profile.ts';
import { checkFiles } from './check.ts';
import { compileFiles } from './compile.ts';
import { explain, listRules, listTargets } from './describe.ts';
import { disassembleFile } from './disassemble.ts';
import { addLoweringFlags, addSourceFlags, collect, collectList, targetFlag } from './flags.ts';
import { locate } from './locate.ts';
import { listPasses } from './passes.ts';
import { parseSize, runShader } from './run.ts';
import { isWrongCall, plain, say, showDiagnostics } from './terminal.ts';
import { runTests } from './test.ts';

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  lowbeam ${line}\n`).join('')}`;

/** An action says whether all went well. */
const succeeding =
  <Arguments extends unknown[]>(action: (...args: Arguments) => boolean) =>
  (...args: Arguments): void => {
    process.exitCode = action(...args) ? 0 : 1;
  };

const program = new Command('lowbeam')
  .description('Compiles GLSL, WGSL, TGSI and ARB assembly, and lowers what a GPU lacks into what it has.')
  .version(version)
  .exitOverride()
  .showHelpAfterError('(add --help to see how it is called)')
  .addHelpText(
    'after',
    examples(
      'compile hash.frag --target webgl2',
      'run mandelbrot.frag -o picture.png',
      'explain findMSB --target webgl2',
    ),
  );

addSourceFlags(program.command('compile').addOption(targetFlag().makeOptionMandatory()))
  .description('compile shaders for a target')
  .argument('<files...>', 'shaders; - is standard input')
  .option('-o, --output <path>', 'a file, or a folder for several; standard output if left out')
  .option('--link', 'link the files into one program, rather than compiling each by itself')
  .option('--exports <names>', 'make a library of these functions; it needs no main', splitList)
  .option('--prefix <text>', "put this before a library's other global names, so that two can share a shader")
  .option('--flip-y', 'WGSL: store the bottom row first, as OpenGL does')
  .option('--minify', 'shorten names and drop blanks')
  .option('--binary', 'r300, r500: link the files, and write the packets that load them in place of the listings')
  .option('--source-map', 'write a source map beside each output')
  .option('--types', "write FILE.d.ts, which declares the shader's uniforms, beside the output or else the source")
  .option('--stats', 'report the size, and what was lowered at what cost')
  .option('--print-after <passes>', 'show the IR after these passes, or after all, on standard error', collectList)
  .option('--json', 'give the code, the reflection and the warnings as JSON')
  .option('--watch', 'compile again whenever a file or an include changes')
  .addHelpText(
    'after',
    examples(
      'compile hash.frag --target webgl2',
      'compile scene.vert scene.frag --link --target webgpu --json -o scene.json',
      'compile shaders/*.frag --target webgl1 -o build --watch',
      'compile orbit.wgsl --target webgpu --override steps=64 --minify',
      'compile sprite.wgsl --target webgl2 --entry-point vs,fs -o build/',
      'compile old.tgsi --target tgsi --lower LRP,DP3,TXP:RECT',
    ),
  )
  .action(succeeding(compileFiles));

addSourceFlags(program.command('check').addOption(targetFlag()))
  .description('report errors and warnings, and write nothing')
  .argument('<files...>', 'shaders, which need no main; - is standard input')
  .option('--json', 'give the messages as JSON')
  .addHelpText('after', examples('check shaders/*.frag', 'check hash.frag --target webgl1'))
  .action(succeeding(checkFiles));

addSourceFlags(program.command('run').addOption(targetFlag()))
  .description('render a fragment shader on the CPU: as written, or as it is compiled for a target')
  .argument('<file>', 'a fragment shader; - is standard input')
  .requiredOption('-o, --output <path>', 'the PNG file to write')
  .addOption(new Option('--size <WxH>', 'in pixels').argParser(parseSize).default([256, 256], '256x256'))
  .option('--uniform <name=values>', 'set a uniform, with commas between its values', collect)
  .option('--texture <name=file>', 'give a sampler a PNG', collect)
  .addHelpText(
    'after',
    examples(
      'run hash.frag --uniform seed=0x1234567890abcdef --size 640x480 -o hash.png',
      'run toy.glsl --preset shadertoy --uniform iTime=2.5 --texture iChannel0=noise.png -o toy.png',
    ),
  )
  .action(succeeding(runShader));

addSourceFlags(program.command('test').addOption(targetFlag()))
  .description("run tests in piglit's format on the CPU: as written, or as they are compiled for a target")
  .argument('<files...>', '.shader_test files, or folders of them')
  .addHelpText('after', examples('test divide.shader_test', 'test test/cases --target r500'))
  .action(succeeding(runTests));

program
  .command('disassemble')
  .description("turn a Radeon's packets back into a listing, and check them against the chip's rules")
  .argument('<file>', 'a command stream of little-endian words, as compile --binary writes; - is standard input')
  .addOption(new Option('-t, --target <chip>', 'refuse packets for the other chip').choices(encodings))
  .option('-o, --output <path>', 'a file; standard output if left out')
  .addHelpText('after', examples('compile a.vert a.frag --target r500 --binary -o a.bin', 'disassemble a.bin'))
  .action(succeeding(disassembleFile));

program
  .command('locate')
  .description('find the source line behind a line of the output')
  .argument('<file>', 'an output compiled with --source-map, or its .map')
  .argument('<place>', 'LINE or LINE:COLUMN, as the browser reports it')
  .addHelpText('after', examples('locate build/hash.frag.glsl 42'))
  .action(succeeding(locate));

program
  .command('targets')
  .description('list the targets')
  .argument('[name]', "print this target's profile as JSON, to start one of your own from")
  .option('--json', 'print every profile')
  .addHelpText('after', examples('targets', 'targets r500 > my-gpu.json'))
  .action(succeeding(listTargets));

program
  .command('rules')
  .description('list the rules, each with its operation and its accuracy')
  .addOption(targetFlag())
  .addHelpText('after', examples('rules', 'rules --target r300'))
  .action(succeeding(listRules));

addSourceFlags(program.command('passes').addOption(targetFlag().makeOptionMandatory()))
  .description("list a target's passes in the order that they run, for compile --print-after")
  .addHelpText('after', examples('passes --target webgpu'))
  .action(succeeding(listPasses));

addLoweringFlags(program.command('explain').addOption(targetFlag().makeOptionMandatory()))
  .description('show how a target computes an operation: the chain of rules, its cost and accuracy, and the code')
  .argument('<operation>', 'its name in GLSL or in `lowbeam rules`, or an opcode; add a type as in divide.uint64')
  .addOption(new Option('--stage <stage>').choices(['vertex', 'fragment']).default('fragment'))
  .addHelpText(
    'after',
    examples('explain findMSB --target webgl2', 'explain divide.double --target webgpu', 'explain LIT --target r300'),
  )
  .action(succeeding(explain));

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop before the output ends. Every later write fails too, and one message is enough.
  if (error.code === 'EPIPE' || process.exitCode === 2) return;
  say(`lowbeam: cannot write standard output: ${error.message}`);
  process.exitCode = 2;
});
// There is nowhere to report that a message was lost, and the exit status still tells how the work went.
process.stderr.on('error', () => {});

try {
  program.parse();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else if (error instanceof CompileError) {
    showDiagnostics(error.diagnostics);
    process.exitCode = 1;
  } else if (error instanceof ExecutionError) {
    say(`lowbeam: ${plain(error.message)}`);
    process.exitCode = 1;
  } else if (isWrongCall(error)) {
    say(`lowbeam: ${plain(error.message)}`);
    process.exitCode = 2;
  } else {
    // Left to Node, the report would quote a whole line of minified code.
    say(`lowbeam: internal error: ${plain(`${error instanceof Error ? error.stack : error}`)}`);
    process.exitCode = 3;
  }
}
