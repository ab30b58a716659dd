#include "c/boundary.hpp"

#include "c/arguments.hpp"

#include <lacquer/c/status.h>

#include <system_error>

namespace lacquer::c {
namespace {

struct Reported {
    Diagnostics diagnostics{};
    std::string message{};
    bool outOfMemory = false; // There was no memory to keep the last report.
    std::uint64_t count = 0;
};

// It belongs to the thread, as errno does, because a call with a null handle has no renderer to keep it.
thread_local Reported reported;

lacquer_status statusOf(Error::Cause cause) {
    switch (cause) {
    case Error::Cause::InvalidFile: return LACQUER_INVALID_FILE;
    case Error::Cause::BadRequest: return LACQUER_BAD_REQUEST;
    case Error::Cause::System: return LACQUER_SYSTEM_ERROR;
    }
    return LACQUER_INTERNAL_ERROR;
}

lacquer_status reportAs(lacquer_status status, std::string message) {
    report({{.message = std::move(message)}});
    return status;
}

// Throws std::bad_alloc, whether that is what was caught or the report itself runs out of memory.
lacquer_status reportByKind(const std::string& function) {
    try {
        throw;
    } catch (const Error& error) {
        report(error.diagnostics());
        return statusOf(error.cause());
    } catch (const BadArgument& bad) {
        return reportAs(LACQUER_BAD_REQUEST, function + ": " + bad.message);
    } catch (const Failure& failure) {
        return reportAs(failure.status, failure.message);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::length_error&) {
        return reportAs(LACQUER_BAD_REQUEST, function + ": a size or a count is too large");
    } catch (const std::system_error& error) {
        return reportAs(LACQUER_SYSTEM_ERROR, function + ": " + error.what());
    } catch (const std::exception& error) {
        return reportAs(LACQUER_INTERNAL_ERROR, function + ": " + error.what());
    } catch (...) {
        return reportAs(LACQUER_INTERNAL_ERROR, function + ": an unknown exception");
    }
}

} // namespace

void report(Diagnostics diagnostics) {
    std::string message;
    for (const Diagnostic& each : diagnostics) message += (message.empty() ? "" : "\n") + each.text();
    reported = {.diagnostics = std::move(diagnostics), .message = std::move(message), .count = reported.count + 1};
}

lacquer_status reportCaught(const char* function) noexcept {
    try {
        return reportByKind(function);
    } catch (...) {
        reported = {.outOfMemory = true, .count = reported.count + 1};
        return LACQUER_SYSTEM_ERROR;
    }
}

std::uint64_t reportCount() { return reported.count; }

void callbackReturned(std::string_view what, lacquer_status status, std::uint64_t reportsBefore) {
    std::string message = std::string(what) + " returned " + std::to_string(status);
    if (reported.count != reportsBefore) message += ", after " + std::string(lacquer_message());
    throw Failure{LACQUER_CALLBACK_FAILED, message};
}

void callbackThrew(std::string_view what) {
    try {
        throw;
    } catch (const std::exception& error) {
        throw Failure{LACQUER_CALLBACK_FAILED, std::string(what) + " threw an exception: " + error.what()};
    } catch (...) {
        throw Failure{LACQUER_CALLBACK_FAILED, std::string(what) + " threw an exception"};
    }
}

} // namespace lacquer::c

using namespace lacquer::c;

const char* lacquer_message() { return reported.outOfMemory ? "error: out of memory" : reported.message.c_str(); }

size_t lacquer_diagnostic_count() { return reported.diagnostics.size(); }

lacquer_status lacquer_diagnostic_at(size_t position, lacquer_diagnostic* diagnostic) {
    return guarded(__func__, [&] {
        const StructOut out(diagnostic, "diagnostic");
        const lacquer::Diagnostic& found = itemAt(reported.diagnostics, position, "diagnostic");
        out.fill({.message = found.message.c_str(),
                  .file = found.where.file.c_str(),
                  .line = static_cast<size_t>(found.where.line),
                  .column = found.where.column,
                  .is_warning = found.severity == lacquer::Severity::Warning});
    });
}

const char* lacquer_version() { return LACQUER_VERSION; }
