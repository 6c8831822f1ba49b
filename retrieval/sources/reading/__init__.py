"""What a fetched page or sitemap says. Nothing here touches the database or the network."""
