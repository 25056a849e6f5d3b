// Without `#version`, desktop OpenGL reads a shader as GLSL 1.10 and WebGL reads it as GLSL ES 1.00.

const PRECISION_STATEMENT = /\bprecision\s+(low|medium|high)p\b/;

/** A shader that tests GL_ES is written for both, and one with the fixed-function built-ins only for the desktop. */
const NOT_ONLY_FOR_WEBGL =
  /#\s*version\b|\bGL_ES\b|#\s*define\s+precision\b|\b(ftransform|gl_(Vertex|Normal|\w*TexCoord|(Front)?Color|\w*Matrix))/;

/** Whether the source has no version, and a precision statement that GLSL 1.10 would reject. */
export function isForWebGl(text: string): boolean {
  if (text.startsWith('#version') || !PRECISION_STATEMENT.test(text)) return false;
  const code = text.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, ' ');
  return PRECISION_STATEMENT.test(code) && !NOT_ONLY_FOR_WEBGL.test(code);
}
