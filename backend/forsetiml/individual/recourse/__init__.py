"""Small changes that turn a rejection into the favorable decision."""
