"""The parts of `./dev bench`: reading a folder, building its contenders, timing them, and the table."""
