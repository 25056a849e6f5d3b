// Generates compute shaders whose invocations jump past barriers in every way. They have no data race once those that
// have jumped wait for the others, so each has one right result: that of the executor, which runs them in lockstep.

import { Random, times } from './random.ts';

export const WIDTH = 8;

const HEAD = `layout(local_size_x = ${WIDTH}) in;
layout(std430, binding = 0) buffer Out { uint given; uint results[]; };
uniform uint n;
shared uint ring[${WIDTH}], agreed;
uint trail;
#define ID gl_GlobalInvocationID.x
#define LANE gl_LocalInvocationIndex
#define NOTE(x) trail = trail * 31u + (x); results[ID] = trail;
#define TRADE ring[LANE] = trail; barrier(); NOTE(ring[(LANE + 1u) % ${WIDTH}u]) barrier();
`;

class Kernel {
  random;
  functions = [];
  names = 0;

  constructor(seed) {
    this.random = new Random(seed);
  }

  uniform() {
    return this.random.pick(['n', '3u', 'given', 'agreed', 'gl_WorkGroupID.x']);
  }

  varying({ locals }) {
    return this.random.pick(['ID', '(trail >> 3)', ...locals]);
  }

  test(value) {
    const { random } = this;
    return `${value} % ${2 + random.below(5)}u == ${random.below(2)}u`;
  }

  block(place, depth) {
    const own = { ...place, locals: [...place.locals] };
    return times(1 + this.random.below(4), () => this.statement(own, depth)).join('\n');
  }

  jump(place) {
    const value = this.random.oneIn(4) ? this.uniform() : this.varying(place);
    return `if (${this.test(value)}) { NOTE(${this.names++}u) ${this.random.pick(place.jumps)}; }`;
  }

  loop(place, depth) {
    const { random } = this;
    const i = `i${this.names++}`;
    const isEven = !random.oneIn(5);
    const bound = `${isEven ? this.uniform() : this.varying(place)} % 3u + 1u`;
    const inner = { ...place, locals: [...place.locals, i], jumps: [place.jumps[0], 'break', 'continue'] };
    const body = this.block(inner, depth - 1);
    return random.pick([
      `for (uint ${i} = 0u; ${i} < ${bound} && ${i} < 3u; ${i}++) {\n${body}\n}`,
      `uint ${i}End = ${bound};\nfor (uint ${i} = 0u; ${i} < ${i}End; ${i}++) {\n${body}\n}`,
      `for (uint ${i} = 0u; ${i} < 2u; ${i}++) {\nif (${i} > 0u) { TRADE }\n${body}\n}`,
      `uint ${i} = 0u;\ndo {\n${body}\n} while (++${i} < ${bound});\nNOTE(${i})`,
      `uint ${i} = 0u;\nwhile (true) {\nif (${i}++ >= ${bound}) break;\n${body}\n}\nNOTE(${i})`,
    ]);
  }

  switch(place, depth) {
    const inner = { ...place, jumps: [...place.jumps, 'break'] };
    const labels = ['case 0u', this.random.pick(['default', 'case 3u']), 'case 1u: case 2u'];
    const cases = labels.map(
      (label) => `${label}: {\n${this.block(inner, depth - 1)}\n} ${this.random.pick(['break;', ''])}`,
    );
    return `switch (${this.uniform()} % 5u) {\n${cases.join('\n')}\n}`;
  }

  local(place) {
    const name = `v${this.names++}`;
    const callee = this.functions.length && !this.random.oneIn(3) && this.random.pick(this.functions);
    const value = `${this.varying(place)} + ${this.uniform()}`;
    const text = callee ? `uint ${name} = 7u; NOTE(trail + ${callee}(${value}, ${name}))` : `uint ${name} = ${value};`;
    place.locals.push(name);
    return text;
  }

  statement(place, depth) {
    const { random } = this;
    const nested = () => this.block(place, depth - 1);
    const simple = [
      () => 'TRADE',
      () => 'TRADE',
      () => `NOTE(${this.varying(place)})`,
      () => this.jump(place),
      () => this.local(place),
    ];
    const compound = [
      () => this.loop(place, depth),
      () => this.loop(place, depth),
      () => this.switch(place, depth),
      () => `if (${this.test(this.uniform())}) {\n${nested()}\n} else {\n${nested()}\n}`,
      () => `if (${this.test(this.varying(place))}) { ${random.pick(place.jumps)}; } else {\n${nested()}\n}`,
    ];
    return random.pick(depth > 0 ? [...simple, ...compound] : simple)();
  }

  text() {
    const helpers = times(this.random.below(3), (index) => {
      const body = this.block({ locals: ['x'], jumps: ['return x + y'] }, 2);
      this.functions.push(`f${index}`);
      return `uint f${index}(uint x, ${index ? 'inout' : 'out'} uint y) {\ny = x;\n${body}\ny++;\nreturn trail;\n}\n`;
    });
    const place = { locals: [], jumps: ['return'] };
    return `${HEAD}${helpers.join('')}void main() {
trail = ID; ring[LANE] = ID;
if (LANE == 0u) agreed = n + gl_WorkGroupID.x;
barrier();
${this.random.pick(['if (ID >= n) return;', ''])}
${this.block(place, 3)}
TRADE
}`;
  }
}

/** The text after the `#version`. It takes the uniform `n` and the block `Out`, with a word for each invocation. */
export const generateKernel = (seed) => new Kernel(seed).text();
