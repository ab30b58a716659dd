lacquer_test(library lacquer_context)
