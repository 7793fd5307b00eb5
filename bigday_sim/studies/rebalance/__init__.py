"""The smallest change to the rules that meets a designer's aims."""
