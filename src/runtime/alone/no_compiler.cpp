// What `lacquer::runtime` has in place of the compiler.

#include "model/library.hpp"

namespace lacquer::model {

std::unique_ptr<Library> makeLibrary(const RendererDesc& /*desc*/) { return nullptr; }

} // namespace lacquer::model
