"""A whole encapsulation of Kyber-768 or ML-KEM-768."""
