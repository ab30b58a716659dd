#include "gl/system_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace lacquer::gl {

FunctionAddress exportedFunction(const char* name) {
#ifdef _WIN32
    const HMODULE library = GetModuleHandleW(L"opengl32.dll");
    return library ? reinterpret_cast<FunctionAddress>(GetProcAddress(library, name)) : nullptr;
#else
    return reinterpret_cast<FunctionAddress>(dlsym(RTLD_DEFAULT, name));
#endif
}

} // namespace lacquer::gl
