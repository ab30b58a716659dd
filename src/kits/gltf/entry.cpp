#include <gltf/document.hpp>

#include <nlohmann/json.hpp>

namespace lacquer::gltf {

std::string entryName(const char* list, std::size_t index) { return list + ("[" + std::to_string(index) + "]"); }

Entry::Entry(const Document& document, const nlohmann::json* value, std::string name)
    : document_(&document), value_(value != nullptr && value->is_null() ? nullptr : value), name_(std::move(name)) {}

std::string Entry::title() const {
    const std::string own = (*this)["name"].text();
    return own.empty() ? name_ : "'" + own + "' (" + name_ + ")";
}

bool Entry::isObject() const { return value_ != nullptr && value_->is_object(); }

void Entry::refuse(const std::string& problem) const { document_->refuse(name_ + " " + problem); }

void Entry::require(bool holds, const char* kind) const {
    if (!holds) refuse(value_ == nullptr ? "is missing" : std::string("must be ") + kind);
}

Entry Entry::operator[](const std::string& key) const {
    require(value_ == nullptr || value_->is_object(), "an object");
    const bool has = value_ != nullptr && value_->contains(key);
    return {*document_, has ? &(*value_)[key] : nullptr, name_.empty() ? key : name_ + "." + key};
}

std::size_t Entry::count() const {
    require(value_ == nullptr || value_->is_array(), "a list");
    return value_ == nullptr ? 0 : value_->size();
}

Entry Entry::item(std::size_t index) const {
    return {*document_, index < count() ? &(*value_)[index] : nullptr, entryName(name_.c_str(), index)};
}

std::vector<Entry> Entry::items() const {
    std::vector<Entry> all;
    all.reserve(count());
    while (all.size() < count()) all.push_back(item(all.size()));
    return all;
}

std::size_t Entry::whole(std::optional<std::size_t> otherwise) const {
    if (value_ == nullptr && otherwise) return *otherwise;
    if (value_ != nullptr && value_->is_number_unsigned()) return value_->get<std::size_t>();
    const double value = number(); // glTF lets 3 be written as 3.0.
    require(value >= 0 && value < 0x1p53 && value == std::floor(value), "a whole number, 0 or more");
    return static_cast<std::size_t>(value);
}

double Entry::number(std::optional<double> otherwise) const {
    if (value_ == nullptr && otherwise) return *otherwise;
    require(value_ != nullptr && value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > std::numeric_limits<float>::max()) refuse("is too large");
    return value;
}

bool Entry::flag() const {
    require(value_ == nullptr || value_->is_boolean(), "true or false");
    return value_ != nullptr && value_->get<bool>();
}

std::string Entry::text(const std::string& otherwise) const {
    require(value_ == nullptr || value_->is_string(), "text");
    return value_ == nullptr ? otherwise : value_->get<std::string>();
}

std::vector<double> Entry::numbers(const std::vector<double>& otherwise) const {
    if (count() == 0) return otherwise;
    if (!otherwise.empty() && count() != otherwise.size())
        refuse("needs " + std::to_string(otherwise.size()) + " numbers");
    std::vector<double> all;
    for (const Entry& each : items()) all.push_back(each.number());
    return all;
}

std::size_t Entry::index(const char* list) const {
    const std::size_t index = whole();
    const std::size_t count = (*document_)[list].count();
    if (index >= count) refuse("refers to " + entryName(list, index) + ", but the file has " + std::to_string(count));
    return index;
}

Entry Entry::follow(const char* list) const { return (*document_)[list].item(index(list)); }

} // namespace lacquer::gltf
