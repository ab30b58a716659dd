# CTest runs this before any test, and the tests inherit the variables that it leaves. It takes away what a user's
# settings could change in a result. What chooses a driver stays, as do LACQUER_GL, LACQUER_DEVICE and the seeds.
# It is given `cmake`, the program; `system`, the name of the one that was built for; and `home`, in the build tree.

execute_process(COMMAND ${cmake} -E environment OUTPUT_VARIABLE variables)
string(JOIN "|" personal
    LACQUER_UPDATE "LC_[A-Z]+" LANGUAGE "XDG_[A-Z_]+" "FONTCONFIG_[A-Z]+" "FC_[A-Z]+"
    XENVIRONMENT XMODIFIERS XCOMPOSEFILE "XKB_DEFAULT_[A-Z]+"
    NO_COLOR CLICOLOR CLICOLOR_FORCE FORCE_COLOR COLUMNS LINES EDITRC BASH_ENV ENV ZDOTDIR CDPATH POSIXLY_CORRECT
    "GIT_[A-Z0-9_]+" "GTEST_[A-Z_]+" CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES CMAKE_INSTALL_MODE DESTDIR
    PYTHONOPTIMIZE PYTHONWARNINGS PYTHONSAFEPATH PYTHONIOENCODING OCIO
    "MESA_[A-Z]+_VERSION_OVERRIDE" MESA_EXTENSION_OVERRIDE MESA_NO_ERROR "MESA_(SHADER|GLSL)_CACHE_[A-Z_]+")
string(REGEX MATCHALL "\n(${personal})=" assignments "\n${variables}")
foreach(assignment IN LISTS assignments)
    string(REGEX REPLACE "[\n=]" "" name "${assignment}")
    unset(ENV{${name}})
endforeach()

set(ENV{LACQUER_CACHE} ${home}/programs)
file(REMOVE_RECURSE ${home}/programs)
set(ENV{LANG} C.UTF-8)
set(ENV{TERM} xterm)
set(ENV{TZ} UTC)
set(ENV{PYTHONUTF8} 1)
set(ENV{GIT_CONFIG_NOSYSTEM} 1)
if(system STREQUAL "Linux")
    # Elsewhere, even a context without a window needs the display.
    unset(ENV{DISPLAY})
    unset(ENV{WAYLAND_DISPLAY})
    set(ENV{FONTCONFIG_FILE} ${CMAKE_CURRENT_LIST_DIR}/support/fonts.conf)
    # Packages from `pip install --user` are still found.
    if(NOT DEFINED ENV{PYTHONUSERBASE})
        set(ENV{PYTHONUSERBASE} $ENV{HOME}/.local)
    endif()
    set(ENV{HOME} ${home})
    set(ENV{XDG_RUNTIME_DIR} ${home})
    file(MAKE_DIRECTORY ${home})
endif()
