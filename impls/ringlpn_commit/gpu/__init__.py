"""The commitment on a GPU: the three products of the paper, and our batches."""
