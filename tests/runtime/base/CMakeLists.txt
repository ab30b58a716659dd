lacquer_test(base)
