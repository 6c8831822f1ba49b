"""Plants canary documents in throwaway organizations, and probes the real search for them."""
