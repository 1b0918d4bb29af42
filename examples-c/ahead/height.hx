# Hills, and an island's fall to the sea
hills = sum([noise(2^k*x, 2^k*y)/2^k for k in range(4)])
hills*exp(-(x^2 + y^2)/50)
