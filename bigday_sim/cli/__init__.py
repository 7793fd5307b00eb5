"""The command line: one module a command, which reads flags and prints."""
