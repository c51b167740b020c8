"""What the library and the commands read besides files: data frames, records and ir_datasets.

Reading a dataset may download it, so the server never imports this package.
"""
