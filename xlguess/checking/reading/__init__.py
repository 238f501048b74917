"""A stranger's file: its cells and formulas as stored, and a copy that is safe to calculate."""
