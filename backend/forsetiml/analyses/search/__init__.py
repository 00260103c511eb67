"""Finding the most accurate model whose gap stays within a limit."""
