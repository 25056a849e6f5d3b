// Types for imported shaders. Add "lowbeam/client" to `types` in tsconfig.json.

declare module 'lowbeam:shader' {
  import type { Reflection } from 'lowbeam';

  export const code: string;
  export const reflection: Reflection;
  const shader: { code: string; reflection: Reflection };
  export default shader;
}

declare module 'lowbeam:program' {
  export * from 'lowbeam:shader';
  export const vertex: { code: string };
  export const fragment: { code: string };
  const program: typeof import('lowbeam:shader').default & Record<'vertex' | 'fragment', { code: string }>;
  export default program;
}

// A WGSL file has the stages that it has entry points for. The plugin's `types` option says which those are.
declare module 'lowbeam:module' {
  export * from 'lowbeam:program';
  export const compute: { code: string };
  const module: typeof import('lowbeam:program').default & { compute: { code: string } };
  export default module;
}

// Of two patterns that fit, TypeScript takes the first.
declare module '*.wgsl' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.WGSL' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.wgsl?target=webgl2' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.wgsl?target=webgl1' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.wgsl?target=webgpu' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.wgsl?target=glsl330' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}
declare module '*.wgsl?target=essl310' {
  export * from 'lowbeam:module';
  export { default } from 'lowbeam:module';
}

declare module '*.vert' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.frag' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.comp' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.vs' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.fs' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.vsh' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.fsh' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.glsl' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.tgsi' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.vp' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.fp' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.VERT' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.FRAG' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.COMP' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.VS' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.FS' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.VSH' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.FSH' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.GLSL' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.TGSI' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.VP' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*.FP' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?target=webgl2' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?target=webgl1' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?target=webgpu' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?target=glsl330' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?target=essl310' {
  export * from 'lowbeam:shader';
  export { default } from 'lowbeam:shader';
}
declare module '*?link' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?link&target=webgl2' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?link&target=webgl1' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?link&target=webgpu' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?link&target=glsl330' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?link&target=essl310' {
  export * from 'lowbeam:program';
  export { default } from 'lowbeam:program';
}
declare module '*?chunk' {
  export const code: string;
  export default code;
}
