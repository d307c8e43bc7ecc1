"""Kernels with one fault each. With -DCURED the same source is without it."""

import re
from pathlib import Path

from toolchain import hip_command, tool

# Stands for HIP's headers, and is a system header as they are.
RUNTIME = r"""#pragma clang system_header
#define DEVICE static __attribute__((device, always_inline)) inline
#define KERNEL(bound) extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, bound))) void
#define SHARED __attribute__((shared, aligned(16))) static
#define ID ((int)__builtin_amdgcn_workitem_id_x())
#define BLOCK ((int)__builtin_amdgcn_workgroup_id_x())
#define SYNC __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier()
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define ROUNDS _Pragma("unroll 1") for (int k = 0; k < n; ++k)
#ifdef CURED
constexpr bool cured = true;
#else
constexpr bool cured = false;
#endif
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
template <class T> DEVICE T atomicAdd(T* at, T value) {
  return __hip_atomic_fetch_add(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> DEVICE bool swapped(T* at, T& old, T value) {
  return __hip_atomic_compare_exchange_strong(at, &old, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                              __HIP_MEMORY_SCOPE_AGENT);
}
DEVICE float sinf(float x) {
  float term = x, sum = x;
  EACH(i, 12) sum += term *= x * x * (-1.0f / ((2 * i + 2) * (2 * i + 3)));
  return sum;
}
DEVICE float cosf(float x) {  // Like the real one, it reduces a huge argument with integers.
  if (x > 1e5f) {
    unsigned long bits = __builtin_bit_cast(unsigned, x);
    EACH(i, 40) bits = (bits >> 32) + (bits & 0xffffffff) * (0xa2f9836eul + i);
    x = (unsigned)bits;
  }
  float sum = 1;
  EACH(i, 12) sum = sum * x + 1.0f / (i + 2);
  return sum;
}
DEVICE double sin(double x) {
  double term = x, sum = x;
  EACH(i, 24) sum += term *= x * x * (-1.0 / ((2 * i + 2) * (2 * i + 3)));
  return sum;
}
DEVICE float powf(float x, float y) {  // Like the real one, it takes one step with a double.
  float sum = __builtin_amdgcn_frexp_mant((double)x);
  EACH(i, 40) sum = sum * x + y;
  return sum;
}
DEVICE unsigned __float2bfloat16(float x) {
  unsigned bits = __builtin_bit_cast(unsigned, x);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16 | (x != x) << 6;
}
extern "C" __attribute__((device, noinline, weak)) void __assert_fail(const char* text, int* host) {
  volatile char line[64];
  for (int i = 0; text[i]; ++i) line[i] = text[i];
  for (int i = 0; line[i]; ++i) __atomic_store_n(host + ID * 64 + i, line[i], __ATOMIC_SEQ_CST);
  __builtin_trap();
}
#if defined(NDEBUG) || defined(CURED)
#define assert(holds, host)
#else
#define assert(holds, host) ((holds) ? (void)0 : __assert_fail(#holds, host))
#endif
// Like HIP's printf once it is inlined: a packet a lane, fences, a doorbell and an interrupt.
struct Host { long packets[64][8]; long* doorbell; };
DEVICE void print(float value) {
  using Pointer = __attribute__((address_space(1))) Host*;
  Pointer host = ((const Pointer*)(const void*)__builtin_amdgcn_implicitarg_ptr())[10];
  EACH(i, 8) __atomic_store_n(&host->packets[ID % 64][i], (long)value + i, __ATOMIC_SEQ_CST);
  __atomic_store_n(host->doorbell, 1, __ATOMIC_RELAXED);
  __builtin_amdgcn_s_sendmsg(1, 0);
  asm volatile("" ::: "v120");
}
"""

# The line that the advice must stand at ends in "// here".
FAULTS = {
    "serial_loads": {
        "guarded": """KERNEL(256) @(const float* in, float* out, int n) {
  SHARED float kept[6][256];
  float ahead[6];
  int first = BLOCK * 1536 + ID;
  if (cured) EACH(r, 6) ahead[r] = in[first + r * 256 < n ? first + r * 256 : 0];
  EACH(r, 6) if (cured || first + r * 256 < n)
    kept[r][ID] = cured ? ahead[r] : in[first + r * 256]; // here
  SYNC;
  float sum = 0;
  EACH(r, 6) sum += kept[r][ID ^ 64];
  out[BLOCK * 256 + ID] = sum;
}""",
        "aliased": """KERNEL(256) @(const float* in, float* out, int n) {
  ROUNDS {
    float ahead[5];
    if (cured) EACH(r, 5) ahead[r] = in[(k * 5 + r) * 256 + ID];
    EACH(r, 5)
      out[(k * 5 + r) * 256 + ID] = (cured ? ahead[r] : in[(k * 5 + r) * 256 + ID]) + 1; // here
  }
}"""},
    "no_prefetch": {
        "horner": """KERNEL(128) @(const float* __restrict__ in, float* __restrict__ out, int n) {
  SHARED float table[16000];
  table[ID * 3] = in[ID];
  SYNC;
  float sums[8], next = in[ID];
  EACH(j, 8) sums[j] = table[ID + j];
  ROUNDS {
    float x = cured ? next : in[k * 256 + ID]; // here
    if (cured) next = in[(k + 1) * 256 + ID], __builtin_amdgcn_sched_barrier(0);
    EACH(i, 60) EACH(j, 8) sums[j] = __builtin_fmaf(sums[j], x, sums[(j + 1) % 8]);
  }
  EACH(j, 8) out[j * 256 + ID] = sums[j];
}"""},
    "narrow_access": {
        "adjacent": """KERNEL(256) @(const int* in, int* out) {
  long i = BLOCK * 256 + ID;
  if (cured) ((vec<int, 4>*)out)[i] = ((const vec<int, 4>*)in)[i] ^ 5;
  else EACH(j, 4) out[i * 4 + j] = in[i * 4 + j] ^ 5; // here
}""",
        "stream": """KERNEL(256) @(const char* __restrict__ in, char* __restrict__ out, int n) {
  ROUNDS {
    if (cured) ((vec<int, 4>*)out)[k * 256 + ID] = ~((const vec<int, 4>*)in)[k * 256 + ID];
    else out[k * 256 + ID] = ~in[k * 256 + ID]; // here
  }
}"""},
    "cas_atomic": {
        "by_hand": """KERNEL(256) @(const float* in, float* total) {
  float x = in[BLOCK * 256 + ID];
  auto* at = (__attribute__((address_space(1))) float*)total + ID;
  if (cured) return (void)__builtin_amdgcn_global_atomic_fadd_f32(at, x);
  int old = ((int*)total)[ID];
  while (!swapped((int*)total + ID, old, // here
                  __builtin_bit_cast(int, __builtin_bit_cast(float, old) + x))) {}
}"""},
    "device_fence": {
        "each_trip": """KERNEL(256) @(float* out, int n) {
  ROUNDS {
    out[k * 256 + ID] = k;
    if (cured) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    else __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); // here
  }
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}"""},
    "flat_access": {
        "either": """KERNEL(256) @(const float* in, float* out, int n) {
  SHARED float near[1024];
  EACH(i, 4) near[i * 256 + ID] = i;
  SYNC;
  float sum = near[ID ^ 1];
  ROUNDS sum += (!cured && k < 4 ? near : in)[k * 256 + ID]; // here
  out[ID] = sum;
}"""},
    "agpr_copies": {
        "pinned": """KERNEL(512) @(const float* in, vec<float, 16>* out, float decay, int n) {
  vec<float, 16> sum = {};
  float a = in[ID];
  ROUNDS {
    sum = __builtin_amdgcn_mfma_f32_32x32x2f32(a, a, sum * decay, 0, 0, 0);
    if (!cured) asm("" : "+a"(sum));
  }
  out[ID] = sum;
}"""},
    "stray_fp64": {
        "literal": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS v = cured ? v * v * 0.3f - 0.7f : v * v * 0.3 - 0.7; // here
  x[ID] = v;
}"""},
    "slow_division": {
        "narrow": """KERNEL(256) @(unsigned* x, unsigned base, int n) {
  unsigned v = x[ID];
  ROUNDS v = v * 77 + v / (cured ? 1000 : base); // here
  x[ID] = v;
}""",
        "wide": """KERNEL(256) @(long* x, long base, int n) {
  long v = x[ID];
  ROUNDS v = v * 77 + v % (cured ? 1000003 : base); // here
  x[ID] = v;
}""",
        "from_a_table": """KERNEL(256) @(unsigned* x, const unsigned* __restrict__ sizes, int n) {
  unsigned v = x[ID];
  ROUNDS v = v * 77 + v / (cured ? 1000 : sizes[k]); // here
  x[ID] = v;
}""",
        "doubled": """KERNEL(256) @(unsigned* x, unsigned step, int n) {
  unsigned v = x[ID];
  ROUNDS v = v * 77 + (cured ? v & (step - 1) : v % step), step *= 2; // here
  x[ID] = v;
}""",
        "floats": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS v += cured ? 3 * __builtin_amdgcn_rcpf(v) : 3 / v; // here
  x[ID] = v;
}""",
        "invariant": """KERNEL(256) @(double* x, double scale, int n) {
  double v = x[ID], inverse = 1 / scale;
  ROUNDS v = cured ? (v + 1) * inverse : (v + 1) / scale; // here
  x[ID] = v;
}"""},
    "library_function": {
        "rounds": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS EACH(i, 4) {
    unsigned bits = cured ? __builtin_bit_cast(unsigned, v) >> 16 : __float2bfloat16(v); // here
    v = 3 * v + __builtin_bit_cast(float, bits);
  }
  x[ID] = v;
}""",
        "power": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS v += cured ? v * v : powf(v, 2); // here
  x[ID] = v;
}""",
        "sine": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS v += cured ? __builtin_amdgcn_sinf(v) : sinf(v); // here
  x[ID] = v;
}"""},
    "low_occupancy": {
        "one_wave": """KERNEL(64) @(const float* in, float* out, int n) { // here
  SHARED float cache[cured ? 512 : 15000];
  cache[ID] = in[ID];
  SYNC;
  float sum = 0;
  ROUNDS sum += in[k * 64 + ID] * cache[k];
  out[ID] = sum;
}"""},
    "debug_code": {
        "asserts": """KERNEL(256) @(float* x, int* host, int n) {
  assert(n > 0, host); // here
  x[ID] += n;
}"""},
}

# Kernels that look like one of the faults, and are none.
LOOKALIKES = {
    "serial_loads": {
        "chase": """KERNEL(256) @(const int* next, int* out) {
  int at = ID;
  EACH(i, 6) at = next[at];
  out[ID] = at;
}""",
        "search": """KERNEL(256) @(const int* in, int* out) {
  EACH(i, 6) if (in[i * 256 + ID] == 7) return;
  out[ID] = 1;
}""",
        "volatile_reads": """KERNEL(256) @(const volatile int* in, int* out) {
  int sum = 0;
  EACH(i, 6) sum += in[i * 256 + ID];
  out[ID] = sum;
}""",
        "loops_between": """KERNEL(256) @(const float* in, float* out, int n) {
  float sum = 0;
  ROUNDS EACH(j, 8) {
    float v = in[(k * 8 + j) * 256 + ID];
    _Pragma("unroll 1") for (int i = 0; i < n; ++i) v = v * v + 0.1f;
    sum += v;
  }
  out[ID] = sum;
}""",
        "common_table": """KERNEL(256) @(const float* table, float* out, int n) {
  ROUNDS EACH(r, 5) out[(k * 5 + r) * 256 + ID] = table[k * 5 + r];
}"""},
    "narrow_access": {
        "scatters": """KERNEL(256) @(const unsigned short* __restrict__ keys,
    short* __restrict__ table, int n) {
  ROUNDS table[keys[k * 256 + ID] * 64] = keys[(k + n) * 256 + ID];
}""",
        "stencil": """KERNEL(256) @(const char* __restrict__ in, char* __restrict__ out, int n) {
  long i = BLOCK * 256 + ID;
  char sum = 0;
  EACH(j, 5) if (i + j < n) sum ^= in[i + j];
  out[i] = sum;
}""",
        "alike": """KERNEL(256) @(const float* in, float* out, int n) {
  EACH(j, 8) out[j * n + ID] = in[j];
}""",
        "overlapping": """KERNEL(256) @(const float* in, float* out) {
  long i = ID;
  EACH(j, 8) out[j * 256 + i] = in[i + j];
}"""},
    "cas_atomic": {
        "product": """KERNEL(256) @(int* all, float x) {
  int old = all[ID];
  while (!swapped(all + ID, old, __builtin_bit_cast(int, __builtin_bit_cast(float, old) * x))) {}
}"""},
    "device_fence": {
        "handshake": """KERNEL(256) @(int* flags, float* out, int n) {
  ROUNDS {
    while (__atomic_load_n(flags + BLOCK, __ATOMIC_ACQUIRE) != k) {}
    out[k * 256 + ID] += 1;
    __atomic_store_n(flags + BLOCK + 1, k, __ATOMIC_RELEASE);
  }
}""",
        "allocates": """extern "C" __attribute__((device, noinline))
void __ockl_own(float* at, int n) {
  ROUNDS { at[k] = k; __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
}
KERNEL(256) @(float* out, int n) { __ockl_own(out + ID, n); }""",
        "prints": """KERNEL(256) @(const float* in, float* out, int n) {
  float sum = 0;
  ROUNDS if ((sum += in[k * 256 + ID]) < 0) print(sum);
  out[ID] = sum;
}"""},
    "strided_global": {
        "edges": """KERNEL(256) @(float* grid, int width) {
  int row = BLOCK * 256 + ID;
  grid[row * width] = grid[row * width + 1];
  grid[row * width + width - 1] = 0;
}""",
        "scales": """struct Block { float scale; int quants[8]; };
KERNEL(256) @(const Block* blocks, float* out, int n) {
  float sum = 0;
  ROUNDS {
    const Block& own = blocks[k * 128 + ID / 2];
    EACH(i, 4) sum += own.scale * own.quants[ID % 2 * 4 + i];
  }
  out[ID] = sum;
}""",
        "edges_of_two_rows": """KERNEL(256) @(float (*grid)[512]) {
  int row = (BLOCK * 256 + ID) * 2;
  grid[row][0] = grid[row][511] = 1;
}""",
        "pixels": """KERNEL(256) @(const float* image, float* grey, unsigned channels) {
  const float* pixel = image + (BLOCK * 256 + ID) * channels;
  grey[BLOCK * 256 + ID] = pixel[0] + pixel[1] * pixel[2];
}""",
        "fixed_edges": """KERNEL(256) @(float (*grid)[512]) {
  grid[BLOCK * 256 + ID][0] = grid[BLOCK * 256 + ID][511] = 1;
}""",
        "whole_records": """KERNEL(256) @(const vec<float, 4>* in, vec<float, 4>* out, int n) {
  vec<float, 4> sum = {};
  ROUNDS EACH(j, 4) sum += in[(k * 256L + ID) * 4 + j];
  out[ID] = sum;
}"""},
    "flat_access": {
        "list": """struct Link { Link* next; };
KERNEL(256) @(Link** heads, int n) {
  Link* at = heads[ID];
  ROUNDS at = at->next;
  heads[ID] = at;
}""",
        "lone": """KERNEL(256) @(const float* const* arrays, float* out, int n) {
  const float* array = arrays[ID / 64];
  float sum = 0;
  ROUNDS sum += array[k * 256 + ID];
  out[ID] = sum;
}""",
        "watches": """KERNEL(256) @(volatile int** states, int* out, int n) {
  volatile int* state = states[BLOCK];
  int sum = 0;
  ROUNDS sum += state[k * 256 + ID];
  out[ID] = sum;
}"""},
    "library_function": {
        "short_way": """KERNEL(256) @(float* x, int n) {
  float v = x[ID];
  ROUNDS { v += cosf(v); EACH(i, 150) v = v * v - 1; }
  x[ID] = v;
}""",
        "without_a_fast_form": """KERNEL(256) @(double* x, int n) {
  double v = x[ID];
  ROUNDS v += sin(v);
  x[ID] = v;
}"""},
    "stray_fp64": {
        "wide_sum": """KERNEL(256) @(float* x, int n) {
  double sum = 0;
  float v = x[ID];
  ROUNDS sum += v *= 0.5f;
  x[ID] = sum;
}""",
        "mixed": """KERNEL(256) @(const float* in, double* out, int n) {
  float v = in[ID];
  ROUNDS out[k * 256 + ID] = (v *= v) * 0.3;
}"""},
    "slow_division": {
        "before_the_loop": """KERNEL(256) @(float* x, int width, int n) {
  float v = x[ID / width];
  ROUNDS EACH(i, 8) v = v * v - 1;
  x[ID] = v;
}""",
        "once": """KERNEL(256) @(unsigned* x, unsigned width) {
  x[ID] = (BLOCK * 256 + ID) / width;
}""",
        "one_of_two": """KERNEL(256) @(unsigned* x, unsigned* y, unsigned width, unsigned height,
    int n) {
  if (n > 0) x[ID] = ID / width;
  else __atomic_store_n(y + ID, ID % height, __ATOMIC_RELAXED);
}""",
        "wide_by_own_value": """KERNEL(256) @(unsigned long* x, int n) {
  unsigned long own = x[ID], v = 3;
  ROUNDS v = v * v % own;
  x[ID] = v;
}""",
        "euclid": """KERNEL(256) @(unsigned* x, unsigned a, unsigned b) {
  for (a += ID; b != 0;) { unsigned rest = a % b; a = b, b = rest; }
  x[ID] = a;
}""",
        "by_own_value": """KERNEL(256) @(unsigned* x, int n) {
  unsigned own = x[ID], v = 1;
  ROUNDS v = v * 77 % own;
  x[ID] = v;
}""",
        "doubles": """KERNEL(256) @(double* x, int n) {
  double v = x[ID];
  ROUNDS v += 3 / v;
  x[ID] = v;
}"""},
    "low_occupancy": {
        "busy": """KERNEL(256) @(float* x, int n) {
  SHARED float table[16000];
  table[ID * 3] = x[ID];
  SYNC;
  float v = table[ID];
  ROUNDS EACH(i, 50) v = v * v - 1;
  x[ID] = v;
}"""},
}


def source_of(table, leave_out=()):
    """One file with all the kernels of a table, each named by its key."""
    return '#include "runtime.h"\n' + "".join(
        text.replace("@", name) + "\n" for code, kernels in table.items()
        for name, text in kernels.items() if code not in leave_out)


def command_for(source, target="gfx942", folder=Path()):
    """Writes the source, and returns the command that builds k.o from it."""
    (folder / "runtime.h").write_text(RUNTIME)
    (folder / "k.hip").write_text(source)
    return [*hip_command(folder / "k.hip", target), "-gline-tables-only", "--offload-device-only",
            "--no-gpu-bundle-output", "-c", "-o", folder / "k.o"]


def built(source, *flags, version=22, **options):
    command = command_for(source, **options)
    tool("clang", *command[1:], *flags, version=version)
    return command[-1]


def marked_line(source, name):
    """The line of that kernel which is marked, if one is."""
    start = source.index(f") {name}(")
    found = re.compile(r"// here|\n}").search(source, start)
    return source.count("\n", 0, found.start()) + 1 if found[0] == "// here" else None
