lacquer_test(image)
