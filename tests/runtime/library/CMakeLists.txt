lacquer_test(library lacquer_context ${CMAKE_DL_LIBS})
