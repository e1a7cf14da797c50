"""Large arrays made quick: compiled loops, factors, products, and the threads that share them."""
