if(NOT EXISTS ${lacquer_SOURCE_DIR}/src/render/renderer.cpp)
    return()
endif()
lacquer_test(library lacquer_context)
