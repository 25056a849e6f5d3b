// Preprocesses Vulkan's GLSL, and drops the hints that change no result, so that the parser needs no grammar for them.

import type { Report, SourceFile } from '../../../ir/diagnostics.ts';
import type { Stage } from '../../../ir/module.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import { END } from '../preprocess/lexemes.ts';
import type { Preprocessor } from '../preprocess/preprocessor.ts';
import { TokenList } from '../preprocess/tokens.ts';

const ATTRIBUTES = `unroll dont_unroll loop flatten dont_flatten branch dependency_infinite dependency_length
  min_iterations max_iterations iteration_multiple peel_count partial_count subgroup_uniform_control_flow
  maximally_reconverges`;

/** Each extension's words that mean the same as one of OpenGL's. No target tells the scopes of `coherent` apart. */
const SYNONYMS: [extension: string, words: RegExp, meaning: string][] = [
  ['KHR_memory_scope_semantics', /^((device|queuefamily|workgroup|subgroup)coherent|nonprivate)$/, 'coherent'],
  ['EXT_terminate_invocation', /^terminateInvocation$/, 'discard'],
];

const opensAttributes = ({ lexemes }: TokenList, position: number): boolean =>
  lexemes[position].text === '[' && lexemes[position + 1].text === '[';

/** Takes the position of `[[`, and gives that of the last bracket of its `]]`. */
function skipAttributes(tokens: TokenList, start: number, report: Report): number {
  const { lexemes } = tokens;
  let depth = 0;
  for (let position = start + 2; lexemes[position] !== END; position++) {
    const { text } = lexemes[position];
    if (depth === 0 && text === ']' && lexemes[position + 1].text === ']') return position + 1;
    if (text === ';' || text === '{') break;
    if (text === '(' || text === ')') depth += text === '(' ? 1 : -1;
    else if (depth === 0 && text !== ',' && !splitWords(ATTRIBUTES).includes(text))
      report.warn(tokens.token(position), `there is no attribute '${text}', so it is ignored; remove it`);
  }
  return report.fail(tokens.token(start), "these attributes never end; add ']]'");
}

export function preprocessVulkan(preprocessor: Preprocessor, file: SourceFile, stage: Stage): TokenList {
  const { dialect, report, lexicon } = preprocessor;
  // libretro's slang files hold both stages.
  preprocessor.stage = stage;
  preprocessor.define('VULKAN', '100');
  const tokens = preprocessor.run(file);
  const { lexemes } = tokens;
  const synonyms = SYNONYMS.filter(([extension]) => dialect.has(`- - ${extension}`));
  const result = new TokenList();
  const keep = (position: number, lexeme = lexemes[position]): void =>
    result.push({ ...tokens.token(position), lexeme, gap: tokens.startsLine(position) ? 'line' : 'space' });
  for (let position = 0; position < lexemes.length; position++) {
    const { text } = lexemes[position];
    if (opensAttributes(tokens, position)) position = skipAttributes(tokens, position, report);
    else if (text === 'debugPrintfEXT' && lexemes[position + 1].text === '(') {
      // The checker knows no strings, and still runs the other arguments for their effects.
      keep(position++);
      keep(position);
      while (lexemes[position + 1].kind === 'string') position++;
      if (lexemes[position + 1].text === ',') position++;
    }
    // As a qualifier it says nothing that lowbeam needs, and as a function it leaves an expression in parentheses.
    else if (text !== 'nonuniformEXT') {
      const synonym = synonyms.find(([, words]) => words.test(text));
      keep(position, synonym && lexicon.lexeme('name', synonym[2]));
    }
  }
  return result;
}
