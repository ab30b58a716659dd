// The tool allocates with mimalloc where that is installed. Linking it replaces malloc, new and delete; but its own new
// ends the process when memory runs out, and the tool must report that as it does any other error.

#ifdef LACQUER_MIMALLOC

#include <mimalloc.h>

#include <new>

void* operator new(std::size_t bytes) {
    if (void* memory = mi_malloc(bytes)) return memory;
    throw std::bad_alloc();
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }

#endif
