"""Scripts that run in LibreOffice's own Python. Standard library only, Python 3.8."""
