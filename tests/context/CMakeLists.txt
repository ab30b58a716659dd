lacquer_test(context lacquer_context)
