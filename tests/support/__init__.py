"""The programs that the tests start, and small clients for them."""
