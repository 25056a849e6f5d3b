// The build compiles an imported `.glsl` file, with the plugin in `scripts/routines/`.

declare module '*.glsl' {
  const library: import('../../pipeline/routines.ts').RoutineLibrary;
  export default library;
}
