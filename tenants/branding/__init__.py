"""An organization's colour and logo, for the pages that its customers see."""
