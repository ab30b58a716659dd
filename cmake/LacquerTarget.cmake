# Gives one of the project's targets its language level and warnings.
function(lacquer_target name)
    target_compile_features(${name} PUBLIC cxx_std_20)
    set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
    get_target_property(type ${name} TYPE)
    if(LACQUER_BUILD_TESTS AND type STREQUAL "EXECUTABLE" AND CMAKE_CXX_FLAGS MATCHES "sanitize=[^ ]*address")
        target_sources(${name} PRIVATE ${lacquer_SOURCE_DIR}/tests/support/keep_drivers.cpp)
    endif()
    if(MSVC)
        target_compile_options(${name} PRIVATE /W4 /utf-8 /bigobj $<$<BOOL:${LACQUER_WERROR}>:/WX>)
    else()
        target_compile_options(${name} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wimplicit-fallthrough
            "$<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast;-Woverloaded-virtual>"
            -Wno-missing-field-initializers $<$<BOOL:${LACQUER_WERROR}>:-Werror> $<$<CONFIG:Release>:-O2>)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # GCC 12 raises these inside std::string and std::optional (its bugs 105329 and 80635).
        target_compile_options(${name} PRIVATE -Wno-restrict -Wno-maybe-uninitialized)
        # GCC 13 and later raise this for any function that takes a temporary and returns a reference (its bug 109642).
        target_compile_options(${name} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>>:-Wno-dangling-reference>)
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
        # Clang 19 raises this inside the std::stable_sort of libstdc++ 12.
        target_compile_options(${name} PRIVATE -Wno-error=deprecated-declarations)
    endif()
endfunction()

# Sets `variable` to the sources in the given folders, or in the current one. In a unity build, each folder is one unit.
function(lacquer_sources variable)
    set(patterns ${ARGN})
    if(NOT patterns)
        set(patterns .)
    endif()
    list(TRANSFORM patterns APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${lacquer_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Generates `output`, which defines the array `embeddedFiles`: the files under `root` that the further arguments match.
function(lacquer_embed output root)
    list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${patterns})
    list(JOIN files "\n" lines)
    file(CONFIGURE OUTPUT ${output}.txt CONTENT "${lines}\n")
    list(TRANSFORM files PREPEND ${root}/)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DLIST=${output}.txt -DOUTPUT=${output}
                -P ${lacquer_SOURCE_DIR}/cmake/EmbedFiles.cmake
        DEPENDS ${files} ${output}.txt ${lacquer_SOURCE_DIR}/cmake/EmbedFiles.cmake
        COMMENT "Embedding files"
        VERBATIM)
endfunction()
