"""The values that are stored in Redis, each declared once. Times are in milliseconds since 1970."""
