// What the names in a compositor stand for: the manual's "Params", "Images" and "Expressions", and subscripts.

#include "reference/expression.hpp"
#include "reference/instance.hpp"
#include "reference/sampling.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/image.hpp>

namespace lacquer::reference {
namespace {

glm::dvec4 numbersOf(const Value& value, const std::vector<std::string>& enumValues = {}) {
    if (value.isText()) return {std::ranges::find(enumValues, value.text()) - enumValues.begin(), 0, 0, 1};
    glm::dvec4 numbers{0, 0, 0, 1};
    std::ranges::copy(value.numbers(), &numbers.x);
    return numbers;
}

Picture pictureFromFile(const Files& files, const std::string& path) {
    const Image image = decodeImage(files[path], path);
    Picture picture{{image.size, image.format}, image.space};
    forEachPixel(picture.surface.area(), [&](int x, int y) { picture.surface.at(x, y) = glm::dvec4(image.at(x, y)); });
    return picture;
}

// The layer and the level that subscripts choose.
std::pair<int, int> subscriptsOf(const Instance& self, const std::string& name, const Shape& shape, int index) {
    std::vector<int> numbers;
    for (std::size_t at = name.find('['); at != std::string::npos; at = name.find('[', at + 1))
        numbers.push_back(static_cast<int>(self.number(name.substr(at + 1, name.find(']', at) - at - 1), index)));
    if (shape.kind == TextureKind::Flat) numbers.insert(numbers.begin(), 0);
    numbers.resize(2);
    return {std::clamp(numbers[0], 0, shape.layers - 1), std::clamp(numbers[1], 0, shape.levels - 1)};
}

} // namespace

double Instance::number(const Expr& expression, int index) const {
    return evaluate(expression.text, [&](const std::string& name) -> double {
        if (params.contains(name)) return params.at(name).x;
        if (const int let = indexOf(file.lets, name); let >= 0) return number(file.lets[let].value, index);
        if (name == "time") return view.frame.timeSeconds;
        if (name == "index") return index;
        if (name == "width" || name == "height") return name == "width" ? size.width : size.height;
        const std::string whole = name.substr(0, name.find('.'));
        const std::string part = name.substr(whole.size() + 1);
        if (const int param = indexOf(file.params, whole); param >= 0)
            return file.params[param].type == ParamType::Enum
                       ? numbersOf(part, file.params[param].values).x
                       : params.at(whole)[static_cast<int>(std::string("xyzw").find(part))];
        const Extent extent = (images.contains(whole) ? images.at(whole) : *targets.at(whole)).buffer.shape.size;
        return part == "width" ? extent.width : extent.height;
    });
}

glm::dvec4 Instance::numbers(const std::vector<Expr>& components, int index) const {
    if (components.size() == 1 && params.contains(components[0].text)) return params.at(components[0].text);
    glm::dvec4 result{0, 0, 0, 1};
    for (std::size_t c = 0; c < components.size(); ++c) result[static_cast<int>(c)] = number(components[c], index);
    return result;
}

Target& Instance::named(const Text& name) {
    const std::string whole = withoutSubscripts(name.text);
    if (view.scene.contains(whole)) return view.scene.at(whole);
    // A compositor that this one uses may have started the view's copy since this one began.
    if (file.target(whole) && file.target(whole)->scope == Scope::Global && view.globalCopies.contains(whole))
        return view.globalCopies.at(whole);
    return images.contains(whole) ? images.at(whole) : *targets.at(whole);
}

std::vector<Surface*> Instance::parts(const Text& name, int index) {
    Buffer& buffer = named(name).buffer;
    if (name.text.ends_with("]")) {
        const auto [layer, level] = subscriptsOf(*this, name.text, buffer.shape, index);
        return {&buffer.part(layer, level)};
    }
    std::vector<Surface*> layers(buffer.shape.layers);
    for (int layer = 0; layer < buffer.shape.layers; ++layer) layers[layer] = &buffer.part(layer);
    return layers;
}

Buffer Instance::contents(const InputDesc& input, int index) {
    const Target& target = named(input.from);
    const Buffer& buffer = input.age == 0 ? target.buffer : target.earlier.at(input.age - 1);
    if (!input.from.text.ends_with("]")) return buffer;
    const auto [layer, level] = subscriptsOf(*this, input.from.text, buffer.shape, index);
    return Buffer(buffer.part(layer, level));
}

Space Instance::spaceOf(const Text& name) {
    return named(name).data ? Space::Data : name.text == "output" ? file.outputSpace : file.inputSpace;
}

void Instance::bind(const std::vector<NamedValue>& values) {
    const auto given = [&](const Text& name, const Value& otherwise) {
        const int at = indexOf(values, name.text);
        return at < 0 ? otherwise : values[at].value;
    };
    for (const ParamDesc& param : file.params) {
        const Value value = given(param.name, param.initial);
        params[param.name.text] = numbersOf(value, param.values);
        origins[param.name.text].add(Value(glm::vec4(params[param.name.text])).toString());
    }
    for (const ImageDesc& image : file.images) {
        const std::string source = given(image.name, image.file.text).text();
        Origin origin;
        origin.add(source);
        if (view.textures.contains(source)) {
            origin.fleeting = true;
            setImage(image.name.text, view.textures.at(source), origin);
        } else if (source.empty()) {
            Picture texel{{{1, 1}, Format::Rgba16F}, Space::Srgb};
            texel.surface.at(0, 0) = stored(numbersOf(image.color), Format::Rgba16F);
            origin.add(image.color.toString());
            setImage(image.name.text, texel, origin);
        } else {
            origin.add(view.world.files[source]);
            setImage(image.name.text, pictureFromFile(view.world.files, source), origin);
        }
    }
}

void Instance::setImage(const std::string& name, const Picture& picture, const Origin& origin) {
    const bool data = file.images.at(indexOf(file.images, name)).data || picture.space == Space::Data;
    Surface surface = resolved(picture.surface);
    if (!data && picture.space != file.inputSpace) {
        // The sampler itself may decode bytes. Anything else is kept in half floats at least.
        const bool decodable = surface.format == Format::Rgba8 && picture.space == Space::Srgb;
        surface = Surface(surface.size, decodable ? Format::Srgb8Alpha8 : Format::Rgba16F);
        fill(surface, file.inputSpace, picture);
        for (Color& texel : surface.texels) texel = stored(texel, Format::Rgba16F);
    }
    images[name] = {Buffer(surface), data};
    origins[name] = origin;
    origins[name].add(data ? "data" : file.inputSpace == Space::Srgb ? "srgb" : "linear");
}

} // namespace lacquer::reference
