"""WhatsApp through Evolution API or WAHA, which take Balcão for Chatwoot."""
