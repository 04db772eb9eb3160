"""Arc-eager dependency parsing with a BiLSTM and attention over the parser state."""
