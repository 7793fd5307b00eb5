"""Games written one at a time, with ordinary `if`, and the wrapper that lifts them to a block."""
