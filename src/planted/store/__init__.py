"""Every trial computed so far, and the code that it came from."""
