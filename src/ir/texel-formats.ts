// The formats of an image's texels, by their names in WebGPU. `Qualifiers.format` holds GLSL's name.

export interface TexelFormat {
  readonly webGpuName: string;
  /** As GLSL spells it, or would if it had the format. */
  readonly name: string;
  readonly scalar: 'float' | 'int' | 'uint';
}

const ENCODINGS = {
  unorm: ['', 'float'],
  snorm: ['_snorm', 'float'],
  uint: ['ui', 'uint'],
  sint: ['i', 'int'],
  float: ['f', 'float'],
} as const;

const ENCODINGS_BY_WIDTH = [
  [8, ['unorm', 'snorm', 'uint', 'sint']],
  [16, ['unorm', 'snorm', 'uint', 'sint', 'float']],
  [32, ['uint', 'sint', 'float']],
] as const;

let formats: TexelFormat[] | undefined;

/** Every format that WGSL can name, though a device needs a feature for some. */
export function texelFormats(): readonly TexelFormat[] {
  if (formats) return formats;
  formats = [
    { webGpuName: 'bgra8unorm', name: 'bgra8', scalar: 'float' },
    { webGpuName: 'rgb10a2unorm', name: 'rgb10_a2', scalar: 'float' },
    { webGpuName: 'rgb10a2uint', name: 'rgb10_a2ui', scalar: 'uint' },
    { webGpuName: 'rg11b10ufloat', name: 'r11f_g11f_b10f', scalar: 'float' },
  ];
  for (const channels of ['r', 'rg', 'rgba']) {
    for (const [width, encodings] of ENCODINGS_BY_WIDTH) {
      for (const encoding of encodings) {
        const [suffix, scalar] = ENCODINGS[encoding];
        formats.push({ webGpuName: channels + width + encoding, name: channels + width + suffix, scalar });
      }
    }
  }
  return formats;
}
