# The parts of the `lacquer` command.
find_package(nlohmann_json CONFIG REQUIRED)
include_directories(.)
foreach(part context media scene stage suite prompt viewer cli)
    add_subdirectory(${part})
endforeach()
