"""Rules files: their models, their keys, and the formats that they are read from."""
