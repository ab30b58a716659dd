// Reading and adding accessors.

#include "components.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lacquer::gltf {

struct ComponentType {
    Component code;
    std::size_t bytes;
    double (*read)(const char* bytes, bool normalized);
    std::string (*write)(double number, bool normalized);
};

namespace {

template <class Number>
constexpr ComponentType componentType(Component code) {
    constexpr bool whole = std::is_integral_v<Number>;
    constexpr double most = std::numeric_limits<Number>::max();
    return {code, sizeof(Number),
            [](const char* bytes, bool normalized) {
                const double number = numberAt<Number>(bytes);
                return whole && normalized ? std::max(number / most, -1.0) : number;
            },
            [](double number, bool normalized) {
                if (whole) number = std::round(normalized ? number * most : number);
                return bytesOf(
                    static_cast<Number>(std::clamp<double>(number, std::numeric_limits<Number>::lowest(), +most)));
            }};
}

constexpr std::array componentTypes{
    componentType<std::int8_t>(Component::Byte),          componentType<std::uint8_t>(Component::UnsignedByte),
    componentType<std::int16_t>(Component::Short),        componentType<std::uint16_t>(Component::UnsignedShort),
    componentType<std::uint32_t>(Component::UnsignedInt), componentType<float>(Component::Float)};

struct Shape {
    std::string_view type;
    std::size_t width;
};
constexpr std::array<Shape, 7> shapes{
    {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}}};

const ComponentType& componentTypeOf(const Entry& owner) {
    const std::size_t code = owner["componentType"].whole();
    for (const ComponentType& type : componentTypes)
        if (static_cast<std::size_t>(type.code) == code) return type;
    owner.refuse("has the unknown componentType " + std::to_string(code));
}

std::size_t widthOf(const Entry& accessor) {
    const auto shape = std::ranges::find(shapes, accessor["type"].text(), &Shape::type);
    if (shape == shapes.end()) accessor.refuse("has an unknown type");
    return shape->width;
}

} // namespace

/// Elements that lie one after another in a bufferView.
struct Document::Run {
    std::size_t count;
    std::size_t width;
    const ComponentType* type;
    bool normalized;
};

std::vector<double> Document::read(const Entry& place, const Run& run) const {
    const Entry view = place["bufferView"].follow("bufferViews");
    const std::string_view bytes = viewBytes(view);
    const std::size_t offset = place["byteOffset"].whole(0);
    const std::size_t element = run.width * run.type->bytes;
    const std::size_t stride = std::max(element, view["byteStride"].whole(0));
    if (offset > bytes.size() || element > bytes.size() - offset ||
        run.count - 1 > (bytes.size() - offset - element) / stride)
        place.refuse("reaches past the end of " + view.name());

    std::vector<double> all(run.count * run.width);
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] =
            run.type->read(&bytes[offset + i / run.width * stride + i % run.width * run.type->bytes], run.normalized);
        if (!std::isfinite(all[i])) place.refuse("holds a NaN or an infinity");
    }
    return all;
}

std::vector<double> Document::numbers(const Entry& accessor, std::size_t width, const std::string& user) const {
    if (widthOf(accessor) != width)
        refuse(user + " needs " + std::to_string(width) + " numbers an element, which " + accessor.name() +
               " does not have");
    const std::size_t count = accessor["count"].whole();
    if (count == 0) accessor.refuse("is empty");
    spend(count, width * sizeof(double));

    Run run{count, width, &componentTypeOf(accessor), accessor["normalized"].flag()};
    std::vector<double> all = accessor["bufferView"] ? read(accessor, run) : std::vector<double>(count * width);
    const Entry sparse = accessor["sparse"];
    if (!sparse) return all;

    run.count = sparse["count"].whole();
    if (run.count > count) accessor.refuse("has more sparse elements than elements");
    const std::vector<double> values = read(sparse["values"], run);
    const std::vector<double> places =
        read(sparse["indices"], {run.count, 1, &componentTypeOf(sparse["indices"]), false});
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] < 0 || places[i] >= static_cast<double>(count))
            accessor.refuse("has a sparse index past its end");
        std::copy_n(&values[i * width], width, &all[static_cast<std::size_t>(places[i]) * width]);
    }
    return all;
}

std::vector<double> Document::numbersAt(const Entry& reference, std::size_t width) const {
    return numbers(reference.follow("accessors"), width, reference.name());
}

std::size_t Document::storedBytes(const Entry& accessor) const {
    const std::size_t element = widthOf(accessor) * componentTypeOf(accessor).bytes;
    const Entry sparse = accessor["sparse"];
    return (accessor["bufferView"] ? accessor["count"].whole() * element : 0) +
           (sparse ? sparse["count"].whole() * (element + componentTypeOf(sparse["indices"]).bytes) : 0);
}

std::size_t spannedBytes(const Entry& accessor) {
    std::size_t element = widthOf(accessor) * componentTypeOf(accessor).bytes;
    if (const std::string type = accessor["type"].text(); type.starts_with("MAT")) {
        const auto columns = static_cast<std::size_t>(type.back() - '0');
        element = columns * aligned(element / columns);
    }
    const std::size_t stride = accessor["bufferView"].follow("bufferViews")["byteStride"].whole(0);
    return (accessor["count"].whole() - 1) * std::max(element, stride) + element;
}

std::size_t Document::addAccessor(std::span<const double> numbers, const AccessorDesc& desc) {
    const auto shape = std::ranges::find(shapes, desc.width, &Shape::width);
    const ComponentType& type = *std::ranges::find(componentTypes, desc.component, &ComponentType::code);
    assert(shape != shapes.end() && !numbers.empty() && numbers.size() % desc.width == 0);
    const std::size_t element = desc.width * type.bytes;
    const std::size_t stride = desc.usage == Usage::Vertices ? aligned(element) : element;

    std::string bytes;
    std::vector<double> low(desc.width, HUGE_VAL);
    std::vector<double> high(desc.width, -HUGE_VAL);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::size_t component = i % desc.width;
        const std::string stored = type.write(numbers[i], desc.normalized);
        low[component] = std::min(low[component], type.read(stored.data(), false));
        high[component] = std::max(high[component], type.read(stored.data(), false));
        bytes += stored;
        if (component + 1 == desc.width) bytes.append(stride - element, '\0');
    }

    nlohmann::json accessor{{"componentType", static_cast<unsigned>(desc.component)},
                            {"type", shape->type},
                            {"count", numbers.size() / desc.width}};
    if (desc.normalized) accessor["normalized"] = true;
    if (desc.bounds) accessor.update({{"min", low}, {"max", high}});

    // Accessors that the GPU does not read share a bufferView, which spares a clip hundreds of them.
    const bool shares = desc.usage == Usage::Other && sharedView_;
    const std::size_t view = shares ? *sharedView_ : addView(bytes);
    nlohmann::json& range = json()["bufferViews"][view];
    if (shares) {
        const std::size_t offset = store(bytes) - range["byteOffset"].get<std::size_t>();
        accessor["byteOffset"] = offset;
        range["byteLength"] = offset + bytes.size();
    }
    if (desc.usage == Usage::Other) sharedView_ = view;
    if (desc.usage != Usage::Other) range["target"] = static_cast<unsigned>(desc.usage);
    if (stride != element) range["byteStride"] = stride;
    accessor["bufferView"] = view;
    return append("accessors", std::move(accessor));
}

} // namespace lacquer::gltf
