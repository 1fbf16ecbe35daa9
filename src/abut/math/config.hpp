// Compiler annotations shared by every header.
#pragma once

// GCC and every kind of clang have these. MSVC has its own words for some, and the rest are hints.
// ABUT_STANDARD_CXX does without either, which tests what stands in for them.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(ABUT_STANDARD_CXX)
#define ABUT_GNU_EXTENSIONS
#define ABUT_ALWAYS_INLINE __attribute__((always_inline))
#define ABUT_ALWAYS_INLINE_LAMBDA __attribute__((always_inline))
#define ABUT_NEVER_INLINE __attribute__((noinline))
#define ABUT_RARELY(condition) __builtin_expect(condition, 0)
#define ABUT_UNREACHABLE() __builtin_unreachable()
#elif defined(_MSC_VER) && !defined(ABUT_STANDARD_CXX)
#define ABUT_ALWAYS_INLINE __forceinline
#define ABUT_ALWAYS_INLINE_LAMBDA [[msvc::forceinline]]
#define ABUT_NEVER_INLINE __declspec(noinline)
#define ABUT_RARELY(condition) (condition)
#define ABUT_UNREACHABLE() __assume(false)
#else
#include <cstdlib>
#define ABUT_ALWAYS_INLINE
#define ABUT_ALWAYS_INLINE_LAMBDA
#define ABUT_NEVER_INLINE
#define ABUT_RARELY(condition) (condition)
#define ABUT_UNREACHABLE() std::abort()
#endif

#ifdef __CUDACC__
/// Marks a function that device code may call.
#define ABUT_HOST_DEVICE __host__ __device__
#define ABUT_UNROLL _Pragma("unroll")
/// Goes before a template that is also used, on the host, with types that only live there.
#define ABUT_CALLS_HOST _Pragma("nv_exec_check_disable")
#else
#define ABUT_HOST_DEVICE
#define ABUT_CALLS_HOST
#ifdef ABUT_GNU_EXTENSIONS
#define ABUT_UNROLL _Pragma("GCC unroll 16")
#else
#define ABUT_UNROLL
#endif
#endif

// For a long step that a GPU must keep to itself, or it runs out of registers.
#ifdef __CUDA_ARCH__
#define ABUT_UNROLL_ON_HOST _Pragma("unroll 1")
#define ABUT_INLINE_ON_HOST ABUT_OUTLINE
#else
#define ABUT_UNROLL_ON_HOST ABUT_UNROLL
#define ABUT_INLINE_ON_HOST ABUT_INLINE
#endif

// ABUT_PLAIN_KERNELS selects the kernels of a GPU. Its pipeline is also built for the host with
// that defined, and is then linked with the library. So whatever calls the kernels lives in the
// inline namespace ABUT_BACKEND, which gives each of the two builds its own symbols. The two passes
// of nvcc share one name, since host code and device code are never linked together.
#ifdef ABUT_PLAIN_KERNELS
#define ABUT_BACKEND plain_backend
#else
#define ABUT_BACKEND compiled_backend
#endif
#if defined(__CUDA_ARCH__) && !defined(ABUT_PLAIN_KERNELS)
#define ABUT_PLAIN_KERNELS
#endif

// Under a sanitizer, or where lanes are plain arrays on a CPU, forced inlining makes builds crawl.
#if defined(ABUT_SANITIZED) || (defined(ABUT_PLAIN_KERNELS) && !defined(__CUDACC__)) || \
    (defined(ABUT_SIMD_baseline) && (defined(__x86_64__) || defined(_M_X64)))
#define ABUT_FORCED
#define ABUT_LAMBDA
#else
#define ABUT_FORCED ABUT_ALWAYS_INLINE
/// `ABUT_INLINE` for a lambda. It goes after the parameter list.
#define ABUT_LAMBDA ABUT_ALWAYS_INLINE_LAMBDA
#endif

/// A small step of a kernel. Forcing it inline keeps its SIMD values in registers.
#define ABUT_INLINE ABUT_HOST_DEVICE inline ABUT_FORCED

/// A rare path, kept out of the loop that calls it.
#define ABUT_OUTLINE ABUT_HOST_DEVICE ABUT_NEVER_INLINE
