// Linked into every program of a LeakSanitizer build. Mesa never frees some globals, which would count as leaks once
// it was unloaded.
extern "C" int dlclose(void* /*library*/) { return 0; }
