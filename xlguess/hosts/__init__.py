"""What runs inside a spreadsheet program. Standard library and the host's own API only, Python 3.8."""
