#pragma once

#include <cstdlib> // For __GLIBC__.

// Compiles a function for each width of vector, and picks one at load. That needs glibc's indirect functions, which
// are resolved before ThreadSanitizer has started.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define LACQUER_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define LACQUER_VECTORIZED
#endif
