# The interpreter is built with optimising, since it shades every pixel of thousands of cases on the CPU.
lacquer_sources(sources)
add_library(lacquer_reference STATIC ${sources})
lacquer_target(lacquer_reference)
target_compile_options(lacquer_reference PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)
target_include_directories(lacquer_reference PUBLIC ${lacquer_SOURCE_DIR}/tests)
target_link_libraries(lacquer_reference PUBLIC lacquer::lacquer)

add_subdirectory(random)
