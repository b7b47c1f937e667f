"""Every kind of value in Redis: its shape, and its codec. Times are in milliseconds since 1970."""
