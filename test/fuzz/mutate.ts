// Damages shaders at random, and checks that the compiler answers each with code or with a located error.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CompileError, check, link } from '../../src/compiler/index.ts';
import { parseShaderTest } from '../../src/execute/shader-test/parse.ts';
import { Random, times } from './random.ts';
import { shrink } from './shrink.ts';

export const TARGETS = ['webgl2', 'webgl1', 'webgpu', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'];

const LONGEST_SAMPLE = 6000;
const NUMBERS =
  '0 1 -1 2 3 4 5 31 32 64 255 4096 65536 2147483647 2147483648 4294967295u 0.0 1e39 1e-46 1.0lf 1ul 0x 08'.split(' ');
const WGSL_NUMBERS = '1i 1f 1h 1li 1lu 0x1p-149f 9223372036854775807'.split(' ');
const ODDITIES = [
  '\0',
  '\\\n',
  '/*',
  '*/',
  '//',
  '"',
  '#',
  '##',
  '\n#if 1\n',
  '\n#endif\n',
  '\u{1F600}',
  '\r',
  '__proto__',
  'constructor',
];

/** Words that can often stand for one another, so that many mutants get past the front end. */
const FAMILIES = [
  'float int uint bool double int64_t uint64_t',
  'vec2 ivec2 uvec2 bvec2 dvec2 i64vec2',
  'vec3 ivec3 uvec3 bvec3 dvec3 u64vec3',
  'vec4 ivec4 uvec4 bvec4 dvec4 mat2',
  'mat2 mat3 mat4 mat2x3 mat4x2 dmat2 dmat3x4',
  'uniform in out inout const varying attribute flat shared buffer invariant precise highp lowp',
  'sampler1D sampler2D sampler3D samplerCube sampler2DRect sampler2DShadow sampler2DArray isampler2D image2D',
  'break continue return discard',
  'if while switch',
  '+ - * / % & | ^ << >> ,',
  '= += -= *= /= %= <<= ^=',
  '< > <= >= == != && || ^^',
  'x y z w xy yx xx xyz zzz xyzw wzyx',
  'abs sign floor fract round sqrt normalize length sin exp2 dFdx findMSB bitCount isnan transpose inverse',
  'min max mod pow step dot cross distance reflect atan ldexp frexp modf equal outerProduct',
  'MOV ABS FLR FRC RCP RSQ EX2 LG2 LIT LOG EXP SIN SCS ARL KIL I2F F2I DDX SSG',
  'ADD SUB MUL MIN MAX DP3 DP4 DPH DST XPD SLT SGE POW UADD UDIV SHL',
  'MAD LRP CMP TEX TXP TXB TXL UCMP',
  'IF UIF ELSE ENDIF BGNLOOP ENDLOOP BRK CONT RET END',
  'IN OUT TEMP CONST IMM ADDR SAMP SV',
  '1D 2D 3D CUBE RECT SHADOW2D',
  'f32 i32 u32 f16 f64 i64 u64',
  'vec2f vec2i vec2u vec3f vec3i vec3u vec4f vec4i vec4u mat2x2f mat3x3f mat4x4f',
  'var let override',
  'function private workgroup storage read write read_write',
  'vertex fragment compute',
  'location builtin binding group id size align',
  'texture_1d texture_2d texture_3d texture_cube texture_2d_array texture_depth_2d texture_multisampled_2d',
  'textureSample textureSampleLevel textureSampleCompare textureLoad textureGather textureDimensions',
  'saturate dpdx fwidth countOneBits firstLeadingBit quantizeToF16 determinant arrayLength atomicLoad',
].map((family) => family.split(' '));

const tokensOf = (text: string): string[] => text.match(/\d[\w.]*|\w+|\s+|[-+*/%&|^<>=!]+|./gsu) ?? [];

/** One source for each stage of a pipeline that the module can make, or the module alone. */
function stagesOfWgsl(source: string, fileName: string) {
  const stages = ['vertex', 'fragment'].filter((stage) => source.includes(`@${stage}`));
  return stages.length ? stages.map((stage) => ({ source, fileName, stage })) : [{ source, fileName }];
}

export const SAMPLE_FOLDERS = ['examples', 'test/cases', 'test/fuzz/samples'];

/** The programs in the `.shader_test` files and the shaders under the folders, each as its list of sources. */
export function readSamples(folders: readonly string[]) {
  const paths = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)));
  return paths
    .filter((path) => /\.(shader_test|vert|frag|comp|tgsi|vp|fp|wgsl)$/.test(path))
    .sort()
    .map((fileName) => {
      const source = readFileSync(fileName, 'utf8');
      if (fileName.endsWith('.wgsl')) return stagesOfWgsl(source, fileName);
      return fileName.endsWith('.shader_test') ? parseShaderTest(source).sources : [{ source, fileName }];
    })
    .filter((sources) => sources.length && sources.every(({ source }) => source.length < LONGEST_SAMPLE));
}

function mutateText(random: Random, text: string, donor: string): string {
  const tokens = tokensOf(text);
  const find = (test) => random.pick([...tokens.keys()].filter((at) => test(tokens[at])));
  const replace = (at, choose) => at !== undefined && tokens.with(at, choose(tokens[at])).join('');
  const familyOf = (token) => FAMILIES.find((family) => family.includes(token));
  const isName = (token) => /^[A-Za-z_]/.test(token) && !familyOf(token);
  const lines = text.split('\n');
  const [line, token] = [random.below(lines.length), random.below(tokens.length || 1)];
  const related = () => replace(find(familyOf), (old) => random.pick(familyOf(old)));
  const relatedEverywhere = () => {
    const old = tokens[find(familyOf)];
    const next = old && random.pick(familyOf(old));
    return old && tokens.map((each) => (each === old ? next : each)).join('');
  };
  const renumbered = () =>
    replace(
      find((each) => /^\d/.test(each)),
      () => random.pick(random.oneIn(8) ? WGSL_NUMBERS : NUMBERS),
    );
  const renamed = () => replace(find(isName), () => tokens[find(isName)]);
  return random.attempt(
    ...[related, related, related, relatedEverywhere, relatedEverywhere, renumbered, renumbered, renamed, renamed],
    () => lines.toSpliced(line, 1).join('\n'),
    () => lines.toSpliced(line, 0, random.pick(lines)).join('\n'),
    () => lines.toSpliced(line, 0, random.pick(donor.split('\n'))).join('\n'),
    () => tokens.toSpliced(token, 1 + random.below(3)).join(''),
    () => tokens.toSpliced(token, 0, random.pick(random.oneIn(2) ? ODDITIES : tokensOf(donor))).join(''),
    () => text.slice(0, random.below(text.length + 1)),
    () => `${text} `,
  );
}

/** One of the samples with a few changes in one source, and options to compile it with. */
export function mutate(seed: number, samples) {
  const random = new Random(seed);
  const sources = [...random.pick(samples)];
  const changed = random.below(sources.length);
  const donors = times(random.pick([1, 1, 1, 2, 4]), () => random.pick(random.pick(samples)).source);
  const source = donors.reduce((text, donor) => mutateText(random, text, donor), sources[changed].source);
  const flags = ['lenient', 'minify', 'sourceMap', 'flipY', 'twoSidedColor', 'forceAlphaOne'].filter(() =>
    random.oneIn(4),
  );
  const options = { ...Object.fromEntries(flags.map((flag) => [flag, true])), doubles: random.pick(['exact', 'fast']) };
  return { sources: sources.with(changed, { ...sources[changed], source }), options };
}

/** Gives what went wrong, if anything but a CompileError with a place was thrown. */
export function faultOf({ sources, options }, targets = TARGETS): string | undefined {
  let target = 'check';
  try {
    const messages = sources.flatMap(({ source, ...rest }) => check(source, { ...options, ...rest }));
    for (target of messages.some(({ severity }) => severity === 'error') ? targets.slice(0, 1) : targets) {
      try {
        link(sources, { ...options, target });
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        messages.push(...error.diagnostics);
      }
    }
    const lost = messages.find(({ line, column, message }) => !(Number.isInteger(line) && column >= 1 && message));
    return lost && `a message has no place: ${JSON.stringify(lost)}`;
  } catch (error) {
    return `${target}: ${error.stack}`;
  }
}

/** Drops lines and then tokens from each source, for as long as the fault stays the same. */
export async function shrinkMutant(mutant) {
  const headline = (candidate) => faultOf(candidate)?.split('\n')[0];
  const wanted = headline(mutant);
  let { sources } = mutant;
  for (const split of [(text) => text.split(/(?<=\n)/), tokensOf]) {
    for (const [at, own] of sources.entries()) {
      const withParts = (parts) => sources.with(at, { ...own, source: parts.join('') });
      sources = withParts(
        await shrink(split(own.source), (parts) => headline({ ...mutant, sources: withParts(parts) }) === wanted),
      );
    }
  }
  return { ...mutant, sources };
}
