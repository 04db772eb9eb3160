"""What all components share: the Thinc-torch bridge, saving, precision and batching."""
