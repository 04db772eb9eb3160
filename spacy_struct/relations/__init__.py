"""Document-level relations with a dual-tier heterogeneous graph (DHG)."""
