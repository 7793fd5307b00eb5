"""One game at a time: playing it, writing it down, reading it back and showing it."""
