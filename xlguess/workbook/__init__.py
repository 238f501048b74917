"""From a recipe to the bytes of an .xlsx: plans, theme, charts and stored values."""
