"""The Tibetan script, word segmentation and the completion of partial trees."""
