"""Filling the history of commodities' prices: from each sync, and from UEX's earlier reports."""
