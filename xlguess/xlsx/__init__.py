"""The .xlsx container: addresses, values, and reading without the cost of importing openpyxl."""
