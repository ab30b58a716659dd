lacquer_test(compiler)
