"""The Kyber paper's systems: C code on the host, which drives a simulated core."""
