"""Reports that the worker computes and stores, so that pages only read them."""
