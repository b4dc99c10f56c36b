"""The best tour that buys a list, which is known as the travelling purchaser problem."""
