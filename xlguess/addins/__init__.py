"""Build, install and diagnose the cell functions for each spreadsheet program."""
