"""The experiments that studies share, and the lab in which they are played."""
