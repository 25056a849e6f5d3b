// The build turns an imported `.glsl` file into its text.

declare module '*.glsl' {
  const text: string;
  export default text;
}
