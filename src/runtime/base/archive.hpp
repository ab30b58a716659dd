#pragma once

// Plain data as bytes. One walk over its fields serves the disk cache, packs, the keys of programs and plans, and the
// stamps of kept results. The bytes hold for as long as the fields do, on processors of one kind.

#include "base/fields.hpp"

#include <lacquer/compositor.hpp>
#include <lacquer/detail/text.hpp>

#include <cstring>
#include <map>
#include <memory>
#include <typeindex>
#include <variant>

namespace lacquer {
namespace detail {

template <class Type, template <class...> class Template>
inline constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isA<Template<Arguments...>, Template> = true;

template <class Type>
concept Number =
    std::is_arithmetic_v<Type> || std::is_enum_v<Type> || requires { typename Type::length_type; }; // Or glm's.
template <class Type>
concept NumberList = (isA<Type, std::vector> || isA<Type, std::basic_string>) && Number<typename Type::value_type> &&
                     !std::is_same_v<typename Type::value_type, bool>;

class Packer {
public:
    enum class Purpose : std::uint8_t {
        Saving,
        /// Leaves out where things were written, and lets a shared object's `hash` stand for it.
        Comparing,
    };

    explicit Packer(Purpose purpose) : purpose_(purpose) {}

    std::string bytes;

    template <class... Types>
    void operator()(const Types&... values) {
        (write(values), ...);
    }

private:
    void write(const Location& where) {
        if (purpose_ == Purpose::Saving) (*this)(where.file, where.line, where.column);
    }
    void write(const Text& text) { (*this)(text.text, text.where); }
    void write(const Value& value) { (*this)(value.isText(), value.text(), value.numbers()); }

    template <class Type>
    void write(const std::shared_ptr<const Type>& shared) {
        if (purpose_ == Purpose::Saving) {
            // An object that is shared is written once, and from then on by its number.
            const auto [entry, isNew] = numbers_.try_emplace(shared.get(), numbers_.size());
            write(entry->second);
            if (isNew) write(*shared);
            return;
        }
        write(shared != nullptr);
        if constexpr (requires { shared->hash; }) {
            if (shared) write(shared->hash);
        } else if (shared) {
            write(*shared);
        }
    }

    template <class Type>
    void write(const Type& value) {
        if constexpr (Number<Type>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (NumberList<Type>) {
            write(value.size());
            bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
        } else if constexpr (isA<Type, std::optional>) {
            write(value.has_value());
            if (value) write(*value);
        } else if constexpr (isA<Type, std::variant>) {
            write(value.index());
            std::visit([this](const auto& held) { write(held); }, value);
        } else if constexpr (isA<Type, std::pair> || isA<Type, std::tuple>) {
            std::apply(*this, value);
        } else if constexpr (std::ranges::range<Type>) {
            write(std::size(value));
            for (const auto& item : value) write(item);
        } else {
            withFields(value, [this](const auto&... fields) { (*this)(fields...); });
        }
    }

    Purpose purpose_;
    std::map<const void*, std::size_t> numbers_{{nullptr, 0}};
};

class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

    template <class Type>
    [[nodiscard]] Type next() {
        Type value{};
        read(value);
        return value;
    }

private:
    static void require(bool holds) {
        if (!holds) throw Error(Error::Cause::InvalidFile, "saved data is damaged");
    }

    void take(void* into, std::size_t size) {
        require(size <= bytes_.size());
        if (size > 0) std::memcpy(into, bytes_.data(), size);
        bytes_.remove_prefix(size);
    }

    /// Of a list, whose items take at least a byte each.
    std::size_t count() {
        const auto size = next<std::size_t>();
        require(size <= bytes_.size());
        return size;
    }

    void read(bool& value) { value = next<std::uint8_t>() != 0; }

    void read(Text& text) {
        read(text.text);
        read(text.where);
    }

    void read(Value& value) {
        const auto isText = next<bool>();
        auto text = next<std::string>();
        const auto numbers = next<std::vector<double>>();
        value = isText ? Value(std::move(text)) : Value(numbers);
    }

    template <class Type>
    void read(std::shared_ptr<const Type>& shared) {
        const auto number = next<std::size_t>();
        if (number == objects_.size()) {
            const auto object = std::make_shared<Type>();
            objects_.push_back({nullptr, typeid(void)}); // So that nothing holds itself.
            read(*object);
            objects_[number] = {object, typeid(Type)};
        }
        require(number == 0 || (number < objects_.size() && objects_[number].type == typeid(Type)));
        shared = std::static_pointer_cast<const Type>(objects_[number].pointer);
    }

    template <class Type>
    void read(Type& value) {
        if constexpr (Number<Type>) {
            take(&value, sizeof value);
        } else if constexpr (NumberList<Type>) {
            value.resize(count());
            take(value.data(), value.size() * sizeof value[0]);
        } else if constexpr (isA<Type, std::optional>) {
            value.reset();
            if (next<bool>()) read(value.emplace());
        } else if constexpr (isA<Type, std::vector>) {
            value.clear();
            for (std::size_t left = count(); left > 0; --left) read(value.emplace_back());
        } else if constexpr (isA<Type, std::map>) {
            for (std::size_t left = count(); left > 0; --left) read(value[next<typename Type::key_type>()]);
        } else if constexpr (std::ranges::range<Type>) {
            require(count() == value.size());
            for (auto& item : value) read(item);
        } else {
            require(++depth_ < deepest);
            withFields(value, [this](auto&... fields) { (read(fields), ...); });
            --depth_;
        }
    }

    struct Object {
        std::shared_ptr<const void> pointer;
        std::type_index type;
    };
    static constexpr int deepest = limits::useDepth * limits::jsonDepth;

    std::string_view bytes_;
    std::vector<Object> objects_{{nullptr, typeid(void)}};
    int depth_ = 0;
};

} // namespace detail

template <class Type>
[[nodiscard]] std::string save(const Type& value) {
    detail::Packer packer(detail::Packer::Purpose::Saving);
    packer(value);
    return std::move(packer.bytes);
}

/// `bytes` should be what `save` gave for this type. Any others give Error, or a value that may break its invariants.
template <class Type>
[[nodiscard]] Type load(std::string_view bytes) {
    return detail::Unpacker(bytes).next<Type>();
}

/// Bytes that are equal for equal values, wherever in their files those were written.
template <class... Types>
[[nodiscard]] std::string identity(const Types&... values) {
    detail::Packer packer(detail::Packer::Purpose::Comparing);
    packer(values...);
    return std::move(packer.bytes);
}

template <class... Types>
[[nodiscard]] std::uint64_t fingerprint(const Types&... values) {
    const std::string bytes = identity(values...);
    return hashBytes(bytes.data(), bytes.size());
}

} // namespace lacquer
