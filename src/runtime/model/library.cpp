#include "model/library.hpp"

#include "base/paths.hpp"

namespace lacquer::model {

PictureKey PictureRequest::key() const {
    const ReadAs reading = image.table ? ReadAs::Table : image.data ? ReadAs::Data : ReadAs::Color;
    return {file.empty() ? "\n" + image.color.toString() : pathBeside(file),
            reading == ReadAs::Color ? space : Space::Data,
            reading,
            image.mipmaps,
            image.topDown,
            file.empty() ? colorKind : TextureKind::Flat};
}

shader::Translator Library::translator() {
    return [this](const shader::Module& module, shader::Dialect dialect) { return translation(module, dialect); };
}

} // namespace lacquer::model
