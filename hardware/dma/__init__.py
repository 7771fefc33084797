"""The DMA units, and the systems of the Firekite paper's Figure 5."""
