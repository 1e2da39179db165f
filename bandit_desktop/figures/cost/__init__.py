"""What likes and stars cost against continuous feedback: exact curves, and simulations of them."""
