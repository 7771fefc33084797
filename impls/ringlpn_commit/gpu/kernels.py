from .batched import Commit, CommitByChaCha20, Multiply, Verify
from .published import Coalesced, LopezDahab, Uncoalesced

KERNELS = [Commit, CommitByChaCha20, Verify, Multiply, LopezDahab, Coalesced, Uncoalesced]
