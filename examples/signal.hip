// Three kernels, each held back by something else. They are compiled for their resource use and
// have never been run.
#include "hip_lite.h"

#ifndef TAPS
#define TAPS 48  // Samples that each thread of `smooth` keeps in registers.
#endif
#ifndef WAVES
#define WAVES 1  // Waves per SIMD that the compiler must leave room for.
#endif
#ifndef PAD
#define PAD 1  // Floats added to each row of the tile, against bank conflicts.
#endif

__global__ __launch_bounds__(256, 1) void scale(float* data, float factor) {
  data[BLOCK * 256 + THREAD] *= factor;
}

template <int Size>
__global__ __launch_bounds__(256, 1) void transpose(const float* in, float* out) {
  __shared__ float tile[Size][Size + PAD];
  const unsigned first = BLOCK * Size * Size;
#pragma unroll 2
  for (unsigned i = THREAD; i < Size * Size; i += 256) tile[i / Size][i % Size] = in[first + i];
  __syncthreads();
#pragma unroll 2
  for (unsigned i = THREAD; i < Size * Size; i += 256) out[first + i] = tile[i % Size][i / Size];
}
template __global__ void transpose<64>(const float*, float*);

__global__ __launch_bounds__(256, WAVES) void smooth(float* data, float rate, int rounds) {
  float* samples = data + (BLOCK * 256 + THREAD) * TAPS;
  float window[TAPS];
#pragma unroll
  for (int i = 0; i < TAPS; ++i) window[i] = samples[i];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int i = 0; i < TAPS; ++i) window[i] += rate * (window[(i + 1) % TAPS] - window[i]);
#pragma unroll
  for (int i = 0; i < TAPS; ++i) samples[i] = window[i];
}
