"""Pictures of trees, arcs and relations: SVG and HTML for pages and notebooks, and plain text."""
