#pragma once

// The two ways across the border between C and C++: calls from the host, and calls back to it. No exception takes
// either.

#include <lacquer/c/types.h>
#include <lacquer/diagnostic.hpp>

namespace lacquer::c {

/// Ends a call with a status for which Error has no cause. As it is no Error, the renderer lets it pass.
struct Failure {
    lacquer_status status;
    std::string message;
};

/// A wrong argument. Its message gets the name of the function that was called.
struct BadArgument {
    std::string message;
};

/// Makes these the thread's message and diagnostics.
void report(Diagnostics diagnostics);
/// Only in a `catch` block. Reports what was caught, and gives its status.
lacquer_status reportCaught(const char* function) noexcept;

/// The body of every function of the C API runs in here.
template <class Body>
lacquer_status guarded(const char* function, const Body& body) noexcept {
    try {
        body();
        return LACQUER_OK;
    } catch (...) {
        return reportCaught(function);
    }
}

/// How many times this thread has reported.
std::uint64_t reportCount();
/// `reportsBefore` is the count from before the callback ran. If the callback is passing on a failure of the library's,
/// that one's message is kept.
[[noreturn]] void callbackReturned(std::string_view what, lacquer_status status, std::uint64_t reportsBefore);
/// Only in a `catch` block.
[[noreturn]] void callbackThrew(std::string_view what);

/// Every callback of the host's runs in here. Throws Failure if it fails. `what` is as in "a view's listener".
template <class Callback, class... Arguments>
void callHost(std::string_view what, Callback callback, Arguments... arguments) {
    const std::uint64_t reportsBefore = reportCount();
    lacquer_status status = LACQUER_OK;
    try {
        status = callback(arguments...);
    } catch (...) {
        callbackThrew(what);
    }
    if (status != LACQUER_OK) callbackReturned(what, status, reportsBefore);
}

} // namespace lacquer::c
