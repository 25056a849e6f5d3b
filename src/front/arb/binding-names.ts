// The bindings of ARB programs, such as `vertex.color` and `state.light[0].half`: their grammar, their full names,
// and the GLSL built-ins that they are.

import type { Stage } from '../../ir/module.ts';
import { range } from '../../ir/types.ts';
import { MOST_REGISTERS, type Scanner } from '../assembly/scanner.ts';

/**
 * A pattern, and the `parts` that its bindings are made of if GLSL has them. In a pattern `[8]` takes a number below 8,
 * `a|b` takes either word, and a step that ends in `?` can be left out for its first choice. In the parts `$n` is the
 * nth number or choice, and `^n` is that choice with a capital.
 */
type Row = readonly [pattern: string, parts?: string];

const COLORS = 'ambient|diffuse|specular';
const SIDE = 'front|back?';
const ORDER = 'primary|secondary?';
const MATRIX_ROW = 'plain|inverse|transpose|invtrans? row [4]';

const fields = (path: string, names: string): string => names.replace(/[a-z]\w*/g, `${path}.$&`);

const SHARED: Row[] = [
  [`program env [${MOST_REGISTERS}]`],
  [`program local [${MOST_REGISTERS}]`],
  [`state material ${SIDE} ${COLORS}|emission`, '^1Material.$2'],
  [`state material ${SIDE} shininess`, '^1Material.shininess 0 0 1'],
  [`state light [8] ${COLORS}|position`, 'LightSource[$1].$2'],
  [
    'state light [8] attenuation',
    fields('LightSource[$1]', 'constantAttenuation linearAttenuation quadraticAttenuation spotExponent'),
  ],
  ['state light [8] spot direction', fields('LightSource[$1]', 'spotDirection spotCosCutoff')],
  ['state light [8] half', 'LightSource[$1].halfVector'],
  ['state lightmodel ambient', 'LightModel.ambient'],
  [`state lightmodel ${SIDE} scenecolor`, '^1LightModelProduct.sceneColor'],
  [`state lightprod [8] ${SIDE} ${COLORS}`, '^2LightProduct[$1].$3'],
  ['state fog color', 'Fog.color'],
  ['state fog params', fields('Fog', 'density start end scale')],
  [`state matrix modelview [1]? ${MATRIX_ROW}`, 'ModelViewMatrix^2.row[$3]'],
  [`state matrix projection ${MATRIX_ROW}`, 'ProjectionMatrix^1.row[$2]'],
  [`state matrix mvp ${MATRIX_ROW}`, 'ModelViewProjectionMatrix^1.row[$2]'],
  [`state matrix texture [8]? ${MATRIX_ROW}`, 'TextureMatrix^2[$1].row[$3]'],
  [`state matrix modelview|palette|program [32] ${MATRIX_ROW}`],
];

const ROWS: Record<string, Row[]> = {
  vertex: [
    ['vertex position', 'Vertex'],
    ['vertex normal', 'Normal 1'],
    [`vertex color ${ORDER}`, '^1Color'],
    ['vertex fogcoord', 'FogCoord 0 0 1'],
    ['vertex texcoord [8]?', 'MultiTexCoord$1'],
    ['vertex attrib [1]', 'Vertex'],
    ['vertex attrib [16]'],
    ['vertex weight [1]?'],
    ['vertex matrixindex [1]?'],
    ['result position', 'Position'],
    [`result color ${SIDE} ${ORDER}`, '^1^2Color'],
    ['result fogcoord', 'FogFragCoord _ _ _'],
    ['result pointsize', 'PointSize _ _ _'],
    ['result texcoord [8]?', 'TexCoord[$1]'],
    ['state texgen [8]? eye|object s|t|r|q', '^2Plane^3[$1]'],
    ['state clip [8] plane', 'ClipPlane[$1]'],
    ['state point size', fields('Point', 'size sizeMin sizeMax fadeThresholdSize')],
    [
      'state point attenuation',
      fields('Point', 'distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation 1'),
    ],
    ...SHARED,
  ],
  fragment: [
    ['fragment position', 'FragCoord'],
    [`fragment color ${ORDER}`, '^1Color'],
    ['fragment fogcoord', 'FogFragCoord 0 0 1'],
    ['fragment texcoord [8]?', 'TexCoord[$1]'],
    ['result color [8]?', 'FragData[$1]'],
    ['result depth', '_ _ FragDepth _'],
    ['state texenv [8]? color', 'TextureEnvColor[$1]'],
    ['state depth range', fields('DepthRange', 'near far diff 1')],
    ...SHARED,
  ],
};

const CAPITALS = new Map([
  ['plain', ''],
  ['primary', ''],
  ['invtrans', 'InverseTranspose'],
]);

/** A word, or a number in brackets. */
type Step = string | number;

interface Resolved {
  /** With what was left out put in, so that one binding has one name. */
  readonly name: string;
  readonly parts?: string;
}

const spell = (steps: readonly Step[]): string =>
  steps.reduce<string>(
    (text, step) => (typeof step === 'number' ? `${text}[${step}]` : `${text}${text && '.'}${step}`),
    '',
  );

function fitRow([pattern, parts]: Row, steps: readonly Step[]): Resolved | undefined {
  const full: Step[] = [];
  const captured: string[] = [];
  let next = 0;
  for (const item of pattern.split(' ')) {
    const choices = item.match(/\w+/g) as string[];
    const step = steps[next];
    const isNumber = item.startsWith('[');
    const fits =
      typeof step === 'number' ? isNumber && step < Number(choices[0]) : step !== 'plain' && choices.includes(step);
    if (!fits && !item.endsWith('?')) return undefined;
    const taken = fits ? steps[next++] : isNumber ? 0 : choices[0];
    // A driver without vertex blending or draw buffers takes no number after these, and none takes `plain`.
    const isImplied =
      taken === 0 ? /modelview|color/.test(String(full.at(-1))) : /plain|primary|front/.test(`${taken}`);
    if (!isImplied) full.push(taken);
    if (isNumber || choices.length > 1) captured.push(String(taken));
  }
  const fill = (_: string, mark: string, place: number): string => {
    const word = captured[place - 1];
    return mark === '$' ? word : (CAPITALS.get(word) ?? word[0].toUpperCase() + word.slice(1));
  };
  return next === steps.length ? { name: spell(full), parts: parts?.replace(/([$^])(\d)/g, fill) } : undefined;
}

/** The rows that start as these steps do. */
const kinOf = (stage: Stage, [root, second]: readonly Step[]): Row[] =>
  ROWS[stage].filter(([pattern]) => `${pattern} `.startsWith(`${root} ${second} `));

const resolve = (stage: Stage, steps: readonly Step[]): Resolved | undefined =>
  kinOf(stage, steps).reduce<Resolved | undefined>((found, row) => found ?? fitRow(row, steps), undefined);

/** Takes a name that `readBindings` has given. */
export function partsOf(stage: Stage, name: string): string | undefined {
  const steps = (name.match(/\w+/g) ?? []).map((step) => (/^\d/.test(step) ? Number(step) : step));
  return resolve(stage, steps)?.parts;
}

const LONGEST_PATH = 8;

/** The next word goes on with the binding unless it could be a swizzle. Only `texgen` ends in such a letter. */
const NEXT_WORD = /\.\s*(?![xyzwrgba]{1,4}\b)[a-z]+\b/y;

/** Gives the names of the vectors that a binding stands for. Only `many` allows a range, or a whole matrix. */
export function readBindings(text: Scanner, stage: Stage, many: boolean): string[] {
  const { span } = text;
  const steps: Step[] = [text.word('a binding')];
  let count = 1;
  while (steps.length < LONGEST_PATH) {
    const word = text.match(/^(eye|object)$/.test(String(steps.at(-1))) ? /\.\s*[strq]\b/y : NEXT_WORD);
    if (word) steps.push(word.slice(1).trim());
    else if (text.accept('[')) {
      const first = text.integer('an index', MOST_REGISTERS - 1);
      if (many && /^(env|local|row)$/.test(String(steps.at(-1))) && text.accept('..')) {
        count = text.integer('an index', MOST_REGISTERS - 1) - first + 1;
        if (count < 1) text.fail('this range is empty; put its lower end first', span);
      }
      steps.push(first);
      text.expect(']');
    } else break;
  }
  const written = spell(steps);
  if (many && steps[1] === 'matrix' && !steps.includes('row')) {
    steps.push('row', 0);
    count = 4;
  }
  const refuse = (): never => {
    const forms = kinOf(stage, steps).map(([pattern]) => describe(pattern));
    const help = forms.length ? `write ${forms.join(' or ')}` : 'see docs/assembly.md';
    return text.fail(`a ${stage} program has no binding '${written}' here; ${help}`, span);
  };
  const stepsAt = (offset: number): Step[] => (offset ? steps.with(-1, Number(steps.at(-1)) + offset) : steps);
  return range(count).map((offset) => resolve(stage, stepsAt(offset))?.name ?? refuse());
}

const describe = (pattern: string): string =>
  pattern
    .replace(/ \[(\d+)\]\??/g, (_, count) => (count > 1 ? `[0..${count - 1}]` : '[0]'))
    .replace(/plain\||\?/g, '')
    .replace(/\w+(\|\w+)+/g, '($&)')
    .replaceAll(' ', '.');
