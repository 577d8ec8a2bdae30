"""The parts of `sitegen add`: gathering files, guessing their mapping and method, and writing the draft."""
