"""The answers of `whatif` and `sandbox`, in words and tables."""
