#pragma once

// Checks what a C host passes in. Everything here throws BadArgument, which names the argument as the header does.

#include "c/boundary.hpp"

#include <initializer_list>

namespace lacquer::c {

[[noreturn]] void refuse(std::string_view name, std::string_view why);

template <class Pointer>
Pointer notNull(Pointer pointer, std::string_view name) {
    if (pointer == nullptr) refuse(name, "is NULL");
    return pointer;
}

/// Where a new handle goes. It is null until the call has succeeded.
template <class Handle>
Handle*& handleOut(Handle** out, std::string_view name) {
    return *notNull(out, name) = nullptr;
}

inline const char* textOr(const char* text, const char* otherwise = "") { return text != nullptr ? text : otherwise; }

/// The pointer may be null if there are no items.
template <class Item>
std::span<const Item> arrayIn(const Item* items, std::size_t count, std::string_view name) {
    if (count > static_cast<std::size_t>(PTRDIFF_MAX) / sizeof(Item)) refuse(name, "cannot be that long");
    return {count > 0 ? notNull(items, name) : nullptr, count};
}

double finite(double number, std::string_view name);
void requireFinite(std::span<const float> numbers, std::string_view name);
void requireReserved(int reserved);

/// For a field whose 0 stands for a default. Refuses what is negative, NaN or infinite.
template <class Number>
Number positiveOr(Number number, Number otherwise, std::string_view name) {
    if (finite(number, name) < 0) refuse(name, "is negative");
    return number > 0 ? number : otherwise;
}

/// What one of the header's constants stands for. `meanings` are in the order of the constants, which count from 0.
template <class Meaning>
Meaning choice(int constant, std::initializer_list<Meaning> meanings, std::string_view name) {
    if (constant < 0 || constant >= std::ssize(meanings))
        refuse(name, "is " + std::to_string(constant) + ", which is none of its constants");
    return meanings.begin()[constant];
}

void requirePosition(std::size_t position, std::size_t count, std::string_view noun);

template <class Item>
const Item& itemAt(const std::vector<Item>& items, std::size_t position, std::string_view noun) {
    requirePosition(position, items.size(), noun);
    return items[position];
}

// A host may have been built with an older or a newer header, so its structs may be shorter or longer than ours.
// To add a field: put it at the end, let 0 mean what the library did before, and leave no padding, since an older
// host's padding could hold anything. A test compiles the header with -Wpadded.

/// The `struct_size` with which such a struct begins.
std::size_t structSize(const void* theirs, std::string_view name);
void copyStructIn(const void* theirs, void* ours, std::size_t ourSize, std::string_view name);
void copyStructOut(const void* ours, std::size_t ourSize, void* theirs, std::size_t theirSize);

/// A copy of the host's struct, with 0 in the fields that it lacks. Refuses one that sets a field which we lack.
template <class Struct>
Struct structIn(const Struct* theirs, std::string_view name) {
    Struct ours{};
    copyStructIn(theirs, &ours, sizeof ours, name);
    return ours;
}

template <class Struct>
Struct optionalStructIn(const Struct* theirs, std::string_view name) {
    return theirs != nullptr ? structIn(theirs, name) : Struct{};
}

/// A struct of the host's that a call fills. Make this before the call changes anything, since it may refuse.
template <class Struct>
class StructOut {
public:
    StructOut(Struct* theirs, std::string_view name) : theirs_(theirs), size_(structSize(theirs, name)) {}
    /// Writes the fields that the host's struct has, and 0 to those that we lack. Its `struct_size` stays.
    void fill(const Struct& ours) const { copyStructOut(&ours, sizeof ours, theirs_, size_); }

private:
    Struct* theirs_;
    std::size_t size_;
};

} // namespace lacquer::c
