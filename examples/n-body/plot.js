export const COLORS = { f32: '#d9480f', f64: '#1864ab' };

const MARGIN = 48;
/** The chart runs from 10^-16 at the bottom to 10^-4 at the top. */
const [LOWEST, HIGHEST] = [-16, -4];

export function plotBodies(canvas, bodies) {
  const context = canvas.getContext('2d');
  const scale = canvas.width / 5;
  context.fillStyle = COLORS.f64;
  for (const { position, mass } of bodies) {
    context.beginPath();
    const [x, y] = [canvas.width / 2 + position[0] * scale, canvas.height / 2 - position[1] * scale];
    context.arc(x, y, mass > 0.5 ? 6 : 1.5, 0, 2 * Math.PI);
    context.fill();
  }
}

/** `drifts` has a list of relative errors for each type, which will grow to `length`. */
export function plotDrifts(canvas, drifts, length) {
  const context = canvas.getContext('2d');
  const { width, height } = canvas;
  const heightOf = (power) => MARGIN + ((HIGHEST - power) / (HIGHEST - LOWEST)) * (height - 1.5 * MARGIN);
  context.reset();
  context.font = '13px system-ui, sans-serif';
  context.fillText('Relative drift in energy, over time', MARGIN, MARGIN / 2);
  for (let power = LOWEST; power <= HIGHEST; power += 2) {
    context.fillStyle = '#e3e6ec';
    context.fillRect(MARGIN, heightOf(power), width - 2 * MARGIN, 1);
    context.fillStyle = '#5a6273';
    context.fillText(`1e${power}`, 6, heightOf(power) + 4);
  }
  for (const [real, errors] of Object.entries(drifts)) {
    const points = errors.map((error, index) => [
      MARGIN + (index / (length - 1)) * (width - 2 * MARGIN),
      heightOf(Math.max(LOWEST, Math.log10(error))),
    ]);
    context.fillStyle = COLORS[real];
    context.strokeStyle = COLORS[real];
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
    const [x, y] = points.at(-1);
    context.fillText(real, x + 6, y + 4);
  }
}
