"""What tests and benchmarks both use. It is not part of the installed product."""
