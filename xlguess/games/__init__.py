"""The rules and the solvers. Standard library only, Python 3.8, and no knowledge of spreadsheets."""
