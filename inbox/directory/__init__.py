"""What operators do with contacts: find, edit and merge them, and write to them first."""
