// Checks that an r300 or r500 listing is legal for its chip. It reads only the text and imports nothing, so that it
// shares no mistake with the back end. `checkListing` gives one message for each rule that is broken.

const CHIPS = {
  'r300 VERT': { slots: 256, temporaries: 32, constants: 256, inputs: 16, loops: 0, branches: 0 },
  'r500 VERT': { slots: 1024, temporaries: 32, constants: 256, inputs: 16, loops: 8, branches: Infinity },
  'r300 FRAG': { alu: 64, tex: 32, nodes: 4, temporaries: 32, constants: 32, inputs: 10, loops: 0, branches: 0 },
  'r500 FRAG': { slots: 512, temporaries: 128, constants: 256, inputs: 10, loops: Infinity, branches: 32 },
};

/** Opcodes by their number of operands. */
const byOperands = (...lists) => new Map(lists.flatMap((list, count) => list.split(' ').map((name) => [name, count])));

const VERTEX = byOperands(
  '',
  'FRC ARL ARR EX2 LG2 EXP LOG LIT RCP RSQ SIN COS',
  'ADD MUL DP4 DST MIN MAX SGE SLT POW SEQ SNE',
  'MAD MAD2',
);
const RGB = byOperands('SOP', 'FRC', 'DP3 DP4 MIN MAX DDX DDY', 'MAD CMP CND D2A');
const ALPHA = byOperands('DP', 'FRC EX2 LG2 RCP RSQ SIN COS', 'MIN MAX DDX DDY', 'MAD CMP CND');
const ONLY_R500 = /^(SEQ|SNE|SIN|COS|DDX|DDY|TXL|TXD)$/;
const R300_SWIZZLES = ['xyz', 'xxx', 'yyy', 'zzz', 'www', 'yzx', 'zxy', 'wzy'];
const COORDINATES = { '1D': 1, '2D': 2, RECT: 2, '3D': 3, CUBE: 3 };
const INLINE_LITERALS = new Set(
  Array.from({ length: 128 }, (_, bits) => (1 + (bits % 8) / 8) * 2 ** ((bits >> 3) - 7)),
);

const fitsPattern = (swizzle, pattern) => [...swizzle].every((letter, at) => letter === '_' || letter === pattern[at]);

class Checker {
  problems = [];
  where = 'header';

  constructor(text) {
    const lines = text.split('\n').map((line) => line.trim());
    this.chip = /^LISTING (r[35]00)$/.exec(lines[0])?.[1];
    this.isR500 = this.chip === 'r500';
    this.isVertex = lines[1] === 'VERT';
    this.limits = CHIPS[`${this.chip} ${lines[1]}`];
    this.declared = new Set();
    this.slots = [];
    this.arrivals = [];
    let startsNode = false;
    for (const line of lines.slice(2)) {
      const [, number, first] = /^(\d+): *(.*)/.exec(line) ?? [];
      const [, file, from, to = from] = /^DCL (\w+)\[(\d+)(?:\.\.(\d+))?\]/.exec(line) ?? [];
      if (first) {
        this.require(Number(number) === this.slots.length, 'the slots are not numbered in order');
        this.slots.push({ first, halves: [], startsNode });
      } else if (/^(rgb|alpha) /.test(line)) this.slots.at(-1).halves.push(line);
      else if (file) {
        for (let index = Number(from); index <= Number(to); index++) this.declared.add(`${file}[${index}]`);
        if (file === 'OUT' && line.includes('POSITION')) this.depth = `OUT[${from}]`;
      } else if (line.startsWith('INPUT')) this.arrivals.push(line.slice(6).split(', '));
      else if (line.startsWith('PREDICATE')) this.predicate = line.slice(10);
      else this.require(/^(PROPERTY .*|LITERAL .*|NODE|END|)$/.test(line), `'${line}' means nothing`);
      startsNode = line === 'NODE';
    }
  }

  require(condition, message) {
    if (!condition) this.problems.push(`${this.where}: ${message}`);
    return Boolean(condition);
  }

  within(limit, need) {
    this.require(
      need <= (this.limits[limit] ?? Infinity),
      `${need} ${limit} are over the limit of ${this.limits[limit]}`,
    );
  }

  count(file) {
    return [...this.declared].filter((name) => name.startsWith(`${file}[`)).length;
  }

  highest(file) {
    return Math.max(
      -1,
      ...[...this.declared].filter((name) => name.startsWith(`${file}[`)).map((name) => Number(/\d+/.exec(name))),
    );
  }

  register(name, files) {
    this.require(files.includes(/^\w*/.exec(name)[0]), `${name} is not in ${files.join(' or ')}`);
    this.require(this.declared.has(name), `${name} is not declared`);
    this.require(name !== this.predicate, `${name} holds the predicate`);
  }

  opcode(name, table, operands) {
    const isNative = table.has(name) && (this.isR500 || !ONLY_R500.test(name));
    if (this.require(isNative, `${name} is not a native opcode here`)) {
      this.require(operands === table.get(name), `${name} takes ${table.get(name)} operands`);
    }
  }

  run() {
    if (!this.require(this.limits, 'the header names no known chip and stage')) return this.problems;
    this.within('temporaries', this.highest('TEMP') + 1);
    this.within('constants', this.highest('CONST') + 1);
    this.within('inputs', this.count('IN'));
    this.within('slots', this.slots.length);
    this.require(this.highest('SAMP') < (this.isVertex ? 0 : 16), 'a sampler is out of range');
    this.require(this.highest('ADDR') < (this.isVertex ? 1 : 0), 'there is no such address register');
    for (const [temporary] of this.arrivals) this.register(temporary, ['TEMP']);
    this.require(
      new Set(this.arrivals.map(([temporary]) => temporary)).size === this.arrivals.length,
      'two inputs arrive in one temporary',
    );
    const open = [];
    this.slots.forEach((slot, position) => {
      this.where = `slot ${position}`;
      slot.writes = [];
      if (/^(IF|ELSE|ENDIF|BGNLOOP|ENDLOOP|BRK|CONT)\b/.test(slot.first)) this.control(slot, open);
      else if (this.isVertex) this.vertex(slot);
      else if (/^(ALU|OUT)\b/.test(slot.first)) this.pair(slot, this.slots[position - 1]);
      else this.texture(slot);
    });
    this.where = 'program';
    this.require(open.length === 0, `${open.at(-1)} is not closed`);
    if (this.isVertex) return this.problems;
    if (this.isR500) this.require(/^OUT\b/.test(this.slots.at(-1)?.first), 'the last slot is not of the output type');
    else this.nodes();
    return this.problems;
  }

  control({ first }, open) {
    const [opcode, operand] = first.split(' ');
    if (opcode === 'IF' || opcode === 'BGNLOOP') open.push(opcode);
    if (opcode === 'ELSE') this.require(open.splice(-1, 1, 'ELSE')[0] === 'IF', 'ELSE has no IF');
    if (opcode === 'ENDIF') this.require(/IF|ELSE/.test(open.pop()), 'ENDIF has no IF');
    if (opcode === 'ENDLOOP') this.require(open.pop() === 'BGNLOOP', 'ENDLOOP has no BGNLOOP');
    if (opcode === 'BRK' || opcode === 'CONT') this.require(open.includes('BGNLOOP'), `${opcode} is outside a loop`);
    const loops = open.filter((each) => each === 'BGNLOOP').length;
    this.within('loops', loops);
    this.within('branches', open.length - loops);
    if (this.isVertex) {
      this.require(opcode !== 'CONT', 'the vertex unit has no CONT');
      this.require(this.declared.has(this.predicate), 'flow control has no temporary for its predicate');
      if (opcode === 'IF') this.vertexOperand(operand);
    } else if (opcode === 'IF') this.require(this.tested, 'no slot has set the bit that IF tests');
    this.tested = false;
  }

  vertexOperand(operand) {
    const [, bar, name] = /^(\|?)(\w+\[(?:\d+|ADDR\[0\]\.x(?:[-+]\d+)?)\])\1\.(?:-?[xyzw01_]){4}$/.exec(operand) ?? [];
    if (!this.require(name, `'${operand}' is not a vertex operand`)) return '';
    this.require(!bar || this.isR500, 'this chip has no absolute modifier');
    if (name.includes('ADDR')) {
      this.require(name.startsWith('CONST'), 'only constants can be indexed');
      this.require(!name.includes('-'), 'the offset of an index is negative');
    } else this.register(name, ['TEMP', 'IN', 'CONST']);
    return name;
  }

  vertex({ first }) {
    const [, opcode, saturate, rest = ''] = /^([A-Z\d]*)(_SAT)? ?(.*)/.exec(first);
    const [destination, ...operands] = rest.split(', ');
    this.opcode(opcode, VERTEX, operands.length);
    this.require(!saturate || this.isR500, 'this chip cannot saturate');
    this.register(destination.replace(/\.x?y?z?w?$/, ''), /^AR[LR]$/.test(opcode) ? ['ADDR'] : ['TEMP', 'OUT']);
    const names = operands.map((operand) => this.vertexOperand(operand));
    const distinct = (file) =>
      new Set(names.filter((name) => name.startsWith(file)).map((name, at) => (name.includes('ADDR') ? at : name)))
        .size;
    this.require(distinct('CONST') <= 1, 'two constants are read through one port');
    this.require(distinct('IN') <= 1, 'two inputs are read through one port');
    this.require(distinct('TEMP') < 3 || opcode === 'MAD2', 'three temporaries need the two-clock MAD');
  }

  texture(slot) {
    const [opcode, ...operands] = slot.first.split(/,? /);
    if (
      !this.require(
        /^(TEX|TXB|TXP|TXL|TXD|KIL)$/.test(opcode) && (this.isR500 || !ONLY_R500.test(opcode)),
        `${opcode} is not a native opcode here`,
      )
    )
      return;
    const kills = opcode === 'KIL';
    const [sampler, target] = kills ? [] : operands.splice(-2);
    const swizzles = this.isR500 && !kills;
    if (!kills) {
      const [, name, mask] = /^([^.]*)(.*)/.exec(operands.shift());
      const [unit, picks] = sampler.split('.');
      this.register(name, ['TEMP']);
      this.register(unit, ['SAMP']);
      this.require(
        target in COORDINATES && (this.isR500 || target !== 'RECT'),
        `${target} is not a texture target here`,
      );
      this.require(
        swizzles ? /^[xyzw_]{4}$/.test(picks) : !mask && picks === 'xyzw',
        'the texture result is masked or swizzled',
      );
      slot.writes = [name];
    }
    this.require(operands.length === (opcode === 'TXD' ? 3 : 1), `${opcode} has the wrong number of operands`);
    slot.reads = operands.map((operand, index) => {
      const [, name, picks] = /^(\w+\[\d+\])\.([xyzw_]{4})$/.exec(operand) ?? [];
      if (!this.require(name, 'a texture operand has a modifier or a constant')) return '';
      this.register(name, ['TEMP']);
      this.require(swizzles || fitsPattern(picks, 'xyzw'), 'a texture operand is swizzled');
      const needed =
        picks.slice(0, kills ? 4 : COORDINATES[target]) + (index === 0 && /TX[BPL]/.test(opcode) ? picks[3] : '');
      this.require(!needed.includes('_'), 'a texture operand lacks a lane');
      return name;
    });
  }

  addresses(slot, previous) {
    const held = new Map();
    for (const word of slot.first.split(' ').slice(1)) {
      if (word === 'nop') continue;
      const [, address, what] = /^((?:s[012]|p)\.(?:rgb|alpha))=(.*)/.exec(word) ?? [];
      if (!this.require(address && !held.has(address), `'${word}' is not a free source address`)) continue;
      held.set(address, what);
      if (address.startsWith('p')) continue;
      if (!/^\d/.test(what)) this.register(what, ['TEMP', 'CONST']);
      else
        this.require(
          this.isR500 && [...INLINE_LITERALS].includes(Math.fround(what)),
          `${what} is not an inline literal`,
        );
    }
    for (const side of ['rgb', 'alpha']) {
      const formula = held.get(`p.${side}`);
      if (
        !formula ||
        !this.require(['1-s0', '1-2*s0', 's1-s0', 's1+s0'].includes(formula), `presubtract cannot do ${formula}`)
      )
        continue;
      const inputs = formula.match(/s\d/g).map((address) => held.get(`${address}.${side}`));
      this.require(inputs.every(Boolean), 'presubtract reads an empty address');
      const isFresh = previous?.halves.length && inputs.some((input) => previous.writes.includes(input));
      this.require(
        !isFresh || previous.first.endsWith(' nop'),
        'the slot before a presubtract of its result lacks its nop',
      );
    }
    return held;
  }

  halfOperand(operand, side, held) {
    const [, , address, swizzle] = /^-?(\|?)(?:(s\d|p)\.)?([xyzw01h_]+)\1$/.exec(operand) ?? [];
    if (
      !this.require(swizzle?.length === (side === 'rgb' ? 3 : 1), `'${operand}' is not an operand of the ${side} half`)
    )
      return;
    if (/[xyz]/.test(swizzle)) this.require(held.has(`${address}.rgb`), `${operand} reads an empty RGB address`);
    if (swizzle.includes('w')) this.require(held.has(`${address}.alpha`), `${operand} reads an empty alpha address`);
    if (side === 'alpha' || this.isR500) return;
    const native = [...R300_SWIZZLES.slice(0, address === 'p' ? 5 : 8), '000', '111', 'hhh'];
    this.require(
      native.some((pattern) => fitsPattern(swizzle, pattern)),
      `${operand} is not a native swizzle`,
    );
  }

  pair(slot, previous) {
    const held = this.addresses(slot, previous);
    const opcodes = {};
    let tests = 0;
    for (const line of slot.halves) {
      const [, side, opcode, scale, rest] = /^(\w+) +([A-Z\d]*)(?:_SAT)?(?:\*(\S+))? ?(.*)/.exec(line);
      const [destination, ...operands] = rest.split(', ');
      this.require(!opcodes[side], `the ${side} half has two operations`);
      opcodes[side] = opcode;
      // The alpha half supplies the fourth product of a DP4.
      if (opcode === 'DP' && opcodes.rgb === 'DP4') this.require(operands.length === 2, 'DP4 lacks its alpha operands');
      else this.opcode(opcode, side === 'rgb' ? RGB : ALPHA, operands.length);
      this.require(!scale || [2, 4, 8, 0.5, 0.25, 0.125].includes(Number(scale)), `${scale} is not an output scale`);
      for (const operand of operands) this.halfOperand(operand, side, held);
      if (/^DD[XY]$/.test(opcode)) {
        const isPlain =
          operands[0].startsWith('s0.') && fitsPattern(operands[0].slice(3), side === 'rgb' ? 'xyz' : 'w');
        this.require(isPlain && /^-1+$/.test(operands[1]), 'a derivative takes s0 as it lies, and -1');
      }
      if (destination.startsWith('TEST')) {
        const [, lane] = /^TEST\.(.) (?:==|!=|<|>=) 0$/.exec(destination) ?? [];
        this.require(
          this.isR500 && lane === (side === 'rgb' ? 'x' : 'w') && ++tests === 1,
          'the test is not one of red or alpha',
        );
        this.require(!slot.first.startsWith('OUT'), 'a slot that sets the test is of the output type');
        this.tested = true;
      } else if (destination !== '_') {
        const [name, mask = ''] = destination.split('.');
        this.register(name, slot.first.startsWith('OUT') ? ['TEMP', 'OUT'] : ['TEMP']);
        this.require(
          mask && (side === 'rgb' ? /^x?y?z?$/ : /^w$/).test(mask),
          `the ${side} half cannot write ${destination}`,
        );
        this.require(name !== this.depth || side === 'alpha', 'depth comes only from the alpha half');
        slot.writes.push(name);
      }
    }
    const { rgb, alpha } = opcodes;
    this.require(rgb !== 'SOP' || /^(EX2|LG2|RCP|RSQ|SIN|COS)$/.test(alpha), 'SOP has no scalar result to copy');
    this.require(alpha !== 'DP' || /^(DP3|DP4|D2A)$/.test(rgb), 'DP has no dot product to take');
    this.require(rgb !== 'DP4' || alpha === 'DP', 'DP4 takes both halves');
  }

  nodes() {
    const nodes = [];
    for (const slot of this.slots) {
      if (slot.startsNode || nodes.length === 0) nodes.push([]);
      nodes.at(-1).push(slot);
    }
    this.within('nodes', nodes.length);
    this.within('tex', this.slots.filter(({ reads }) => reads).length);
    this.within('alu', this.slots.filter(({ reads }) => !reads).length);
    nodes.forEach((node, index) => {
      this.where = `node ${index}`;
      const kinds = node.map(({ reads }) => (reads ? 't' : 'a')).join('');
      this.require((index ? /^t+a+$/ : /^t*a+$/).test(kinds), 'a node is texture instructions and then ALU slots');
      node.forEach(({ reads = [] }, at) => {
        const depends = node.slice(0, at).some(({ writes }) => writes.some((name) => reads.includes(name)));
        this.require(!depends, 'a texture instruction reads what its own node wrote');
      });
    });
  }
}

export const checkListing = (text: string): string[] => new Checker(text).run();
