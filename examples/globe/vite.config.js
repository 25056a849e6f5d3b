import lowbeam from 'lowbeam/vite';

export default { plugins: [lowbeam({ target: 'webgpu', defaultVersion: 400 })] };
