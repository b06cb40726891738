"""Parts of speech: which column holds them, those that are missing or are not a model's, and lexicons of them."""
