#pragma once

// What went wrong. Each thread has its own message and diagnostics. They stay as they are until a call on that thread
// fails, or checks or reloads files.

#include <lacquer/c/types.h>

/// Every problem, one a line, as `file:line:column: error: message` less what is unknown. Never NULL.
LACQUER_API const char* lacquer_message(void);

/// One line of the message, in parts.
typedef struct lacquer_diagnostic {
    size_t struct_size;
    const char* message;
    const char* file; ///< Empty if the problem is in no file.
    size_t line;      ///< From 1, or 0 if it is unknown.
    int column;       ///< The same.
    int is_warning;
} lacquer_diagnostic;

LACQUER_API size_t lacquer_diagnostic_count(void);
LACQUER_API lacquer_status lacquer_diagnostic_at(size_t position, lacquer_diagnostic* diagnostic);

/// The library's version, as "0.1.0". The text lives for ever.
LACQUER_API const char* lacquer_version(void);
