"""Tables in, pictures and the report out."""
